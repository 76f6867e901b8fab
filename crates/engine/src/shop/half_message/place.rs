//! Placing an order with a half message.

use super::check::TRANSACTION_LOG;
use super::{CHECK, Check, Log, ON_EXCEPTION, OnException, log};
use crate::cast::{OrderId, Role};
use crate::database::{self, Answer, Insert, Row};
use crate::kernel::{Exception, Routine, Step};
use crate::rocketmq::{self, Verdict};
use crate::shop::brokers::Letter;
use crate::shop::local::{self, DECLINED, ORDERS_DB};

const FENCED: Exception = Exception("exception.fenced");

const SEND_HALF: Step = Step::plain("send-half", |scope| {
    let letter = Letter::new(scope.order(), scope);
    rocketmq::send_half(scope, letter).tell("half.sent");
})
.then(rocketmq::keep_receipt)
.catch("give-up");

const GIVE_UP: Step = Step::plain("give-up", |scope| match scope.caught() {
    Some(rocketmq::NO_SLAVE) => _ = rocketmq::end(scope, Verdict::Rollback).tell("replica.half-rolled-back"),
    _ => _ = scope.tell("half.unanswered"),
});

fn log_row(order: OrderId) -> Insert {
    Insert(&TRANSACTION_LOG, order.key(), Row::of(order, Verdict::Commit as i64))
}

/// Only the race-free check-back needs this row.
const RECORD: Step = Step::plain("record", |scope| {
    if scope.get(&CHECK) == Check::FenceRow {
        scope.run(&RECORD_TRANSACTION);
    }
})
.catch("roll-back");

static RECORD_TRANSACTION: Routine = Routine {
    name: "record-transaction",
    role: Role::Orders,
    steps: &[Step::plain("record", |scope| {
        let insert = log_row(scope.order());
        database::execute(scope, ORDERS_DB, insert);
    })
    .then(|scope| {
        if scope.reply::<Answer>().count == 0 {
            scope.throw(FENCED);
        }
    })],
};

const WRITE_LOG: Step = Step::plain("write-log", |scope| {
    let insert = log_row(scope.order());
    match log(scope.scenario()) {
        Log::None => {}
        Log::SameTransaction => _ = database::execute(scope, ORDERS_DB, insert),
        Log::NoTransaction => _ = database::execute_and_commit(scope, ORDERS_DB, insert),
    }
})
.then(|scope| {
    if log(scope.scenario()) == Log::NoTransaction {
        scope.tell("half.log-committed").toward(ORDERS_DB);
    }
})
.catch("roll-back");

// These differ in their listings.
pub(super) static AFTER_COMMIT: Routine = Routine { name: "half-message", role: Role::Orders, steps: ANSWER_LAST };
pub(super) static LOGGED: Routine = Routine { name: "half-message-logged", role: Role::Orders, steps: ANSWER_LAST };
pub(super) static LOGGED_APART: Routine =
    Routine { name: "half-message-logged-apart", role: Role::Orders, steps: ANSWER_LAST };

static ANSWER_LAST: &[Step] = &[
    SEND_HALF,
    WRITE_LOG,
    local::INSERT_ORDER.catch("roll-back"),
    RECORD,
    local::WORK.catch("roll-back"),
    local::COMMIT.catch("roll-back"),
    local::AFTER_COMMIT.catch("roll-back"),
    Step::plain("answer-commit", |scope| {
        rocketmq::end(scope, Verdict::Commit).tell("end.commit");
        scope.finish();
    }),
    local::ROLL_BACK,
    Step::plain("answer-failure", |scope| {
        let (verdict, key) = match (scope.caught(), scope.get(&ON_EXCEPTION)) {
            (Some(DECLINED | FENCED), _) => (Verdict::Rollback, "end.rollback"),
            (_, OnException::Rollback) => (Verdict::Rollback, "end.rollback-on-exception"),
            (_, OnException::Unknown) => (Verdict::Unknown, "end.unknown"),
        };
        rocketmq::end(scope, verdict).tell(key);
        scope.finish();
    }),
    GIVE_UP,
];

pub(super) static BEFORE_COMMIT: Routine = Routine {
    name: "half-message-early",
    role: Role::Orders,
    steps: &[
        SEND_HALF,
        Step::plain("answer-commit", |scope| _ = rocketmq::end(scope, Verdict::Commit).tell("end.commit-early")),
        local::INSERT_ORDER.catch("roll-back"),
        RECORD,
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        Step::plain("return", |scope| scope.finish()),
        local::ROLL_BACK.then(|scope| scope.finish()),
        GIVE_UP,
    ],
};
