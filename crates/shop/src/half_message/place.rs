//! Placing an order with a half message.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Exception, Routine, Scope, Step};
use halfwheel_sim::trace::EventBuilder;
use halfwheel_systems::database::{Insert, QueryResult, Row};
use halfwheel_systems::rocketmq::LocalTransactionState;
use halfwheel_systems::{database, rocketmq};

use super::check::TRANSACTION_LOG;
use crate::brokers::rocketmq::{ORDER_TOPIC, cluster};
use crate::model::local::{DECLINED, ORDERS_DB};
use crate::model::{local, order_message};
use crate::role;
use crate::settings::half_message::{CHECK, Check, ON_EXCEPTION, OnException, TransactionLog, log};

const FENCED: Exception = Exception("exception.fenced");

const SEND_HALF: Step = Step::plain("send-half", |scope| {
    let message = order_message(scope.entity(), scope);
    let cluster = cluster(role::BROKER, scope.scenario());
    rocketmq::send_half(scope, cluster, ORDER_TOPIC, message).tell("half.sent");
})
.then(rocketmq::keep_receipt)
.catch("give-up");

const GIVE_UP: Step = Step::plain("give-up", |scope| match scope.caught() {
    Some(rocketmq::NO_SLAVE) => {
        _ = end(scope, LocalTransactionState::Rollback).tell("replica.half-rolled-back")
    }
    Some(Exception::REFUSED) => _ = scope.tell("half.refused"),
    _ => _ = scope.tell("half.unanswered"),
});

fn end<'s>(scope: &'s mut Scope, state: LocalTransactionState) -> EventBuilder<'s> {
    let cluster = cluster(role::BROKER, scope.scenario());
    rocketmq::end(scope, cluster, state)
}

fn log_row(order: EntityId) -> Insert {
    Insert(&TRANSACTION_LOG, order.key(), Row::of(order, LocalTransactionState::Commit as i64))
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
    steps: &[Step::plain("record", |scope| {
        let insert = log_row(scope.entity());
        database::execute(scope, ORDERS_DB, insert);
    })
    .then(|scope| {
        if scope.reply::<QueryResult>().count == 0 {
            scope.throw(FENCED);
        }
    })],
};

const WRITE_LOG: Step = Step::plain("write-log", |scope| {
    let insert = log_row(scope.entity());
    match log(scope.scenario()) {
        TransactionLog::None => {}
        TransactionLog::SameTransaction => _ = database::execute(scope, ORDERS_DB, insert),
        TransactionLog::NoTransaction => _ = database::execute_and_commit(scope, ORDERS_DB, insert),
    }
})
.then(|scope| {
    if log(scope.scenario()) == TransactionLog::NoTransaction {
        scope.tell("half.log-committed").toward(ORDERS_DB);
    }
})
.catch("roll-back");

// The routines that share `ANSWER_LAST` differ only in name, which selects their code listing.
pub(super) static AFTER_COMMIT: Routine = Routine { name: "half-message", steps: ANSWER_LAST };
pub(super) static LOGGED: Routine = Routine { name: "half-message-logged", steps: ANSWER_LAST };
pub(super) static LOGGED_APART: Routine =
    Routine { name: "half-message-logged-apart", steps: ANSWER_LAST };

static ANSWER_LAST: &[Step] = &[
    SEND_HALF,
    WRITE_LOG,
    local::INSERT_ORDER.catch("roll-back"),
    RECORD,
    local::WORK.catch("roll-back"),
    local::COMMIT.catch("roll-back"),
    local::AFTER_COMMIT.catch("roll-back"),
    Step::plain("answer-commit", |scope| {
        end(scope, LocalTransactionState::Commit).tell("end.commit");
        scope.finish();
    }),
    local::ROLL_BACK,
    Step::plain("answer-failure", |scope| {
        let (verdict, key) = match (scope.caught(), scope.get(&ON_EXCEPTION)) {
            (Some(DECLINED | FENCED), _) => (LocalTransactionState::Rollback, "end.rollback"),
            (_, OnException::Rollback) => {
                (LocalTransactionState::Rollback, "end.rollback-on-exception")
            }
            (_, OnException::Unknown) => (LocalTransactionState::Unknown, "end.unknown"),
        };
        end(scope, verdict).tell(key);
        scope.finish();
    }),
    GIVE_UP,
];

pub(super) static BEFORE_COMMIT: Routine = Routine {
    name: "half-message-early",
    steps: &[
        SEND_HALF,
        Step::plain("answer-commit", |scope| {
            _ = end(scope, LocalTransactionState::Commit).tell("end.commit-early")
        }),
        local::INSERT_ORDER.catch("roll-back"),
        RECORD,
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        Step::plain("return", |scope| scope.finish()),
        local::ROLL_BACK.then(|scope| scope.finish()),
        GIVE_UP,
    ],
};
