//! Placing an order with a half message.

use super::check::TRANSACTION_LOG;
use super::{CHECK, Check, ON_EXCEPTION, OnException};
use crate::cast::Role;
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

const GIVE_UP: Step = Step::plain("give-up", |scope| _ = scope.tell("half.unanswered"));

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
        let order = scope.order();
        let row = Row::of(order, Verdict::Commit as i64);
        database::execute(scope, ORDERS_DB, Insert(&TRANSACTION_LOG, order.key(), row));
    })
    .then(|scope| {
        if scope.reply::<Answer>().count == 0 {
            scope.throw(FENCED);
        }
    })],
};

pub(super) static AFTER_COMMIT: Routine = Routine {
    name: "half-message",
    role: Role::Orders,
    steps: &[
        SEND_HALF,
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
    ],
};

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
