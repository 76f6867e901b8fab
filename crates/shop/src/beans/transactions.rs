//! The beginning and the end of a Spring transaction.

use halfwheel_sim::kernel::Exception;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;

use super::sql;
use crate::java::tables::{TRANSACTION_LOG, own_database};
use crate::java::{Call, Native, Start, Transaction, TransactionFailure, nothing};
use crate::model::facts::AttemptOutcome;
use crate::model::local::{self, BUG, ORDERS_DB};
use crate::model::{OrderPlan, Payment};
use crate::role;
use crate::settings::shop::Local;

const FENCED: Exception = Exception("exception.fenced");

pub(super) static NATIVES: &[Native] = &[
    Native::new("$Shop.begin", |call| {
        call.state.transaction = Some(Transaction::default());
        Start::done()
    })
    .observed(|observer, _| {
        observer.is_in_transaction = true;
        Some(nothing())
    }),
    Native::new("$Shop.finishWork", start_work)
        .act(|call| match current(call).placed {
            Some(_) => local::begin_work(call.scope),
            None => {
                let Payment { takes } = call.scope.var();
                call.scope.tell("payment.open").on(ORDERS_DB).with("takes", Arg::duration(takes));
                call.scope.sleep(takes);
            }
        })
        .then(|call| {
            if current(call).placed.is_some() {
                local::end_work(call.scope);
            }
            nothing()
        })
        .failed(sql::failed)
        .harmless(),
    Native::new("$Shop.commit", start_commit)
        .act(|call| {
            // A cancellation that waits for a payment's lock takes effect before the answer is back,
            // so the payment's commit is told as it is sent.
            if call.is_built_in() && current(call).has_paid {
                call.scope.tell("payment.commits").on(ORDERS_DB);
            }
            database::commit(call.scope, own_database(call.scope.me.role));
        })
        .then(|call| {
            let Transaction { has_cancelled, has_deducted, .. } = current(call);
            call.state.has_cancelled |= has_cancelled;
            if has_deducted {
                call.log_attempt(AttemptOutcome::Deducted);
            }
            call.tell(call.key(true, ["java.committed"; 2]), own_database(call.scope.me.role));
            nothing()
        })
        .failed(sql::failed)
        .harmless(),
    Native::new("$Shop.afterCommit", |call| {
        *call.state.ended_at = call.line;
        let placed = call.state.transaction.take().and_then(|transaction| transaction.placed);
        if placed.is_some_and(|order| {
            OrderPlan::within(order, call.scope).local == Local::CommitThenThrow
        }) {
            call.scope.tell("local.threw-late");
            return Start::Reply(call.throw("RuntimeException", BUG));
        }
        Start::done()
    })
    .observed(|observer, _| {
        observer.is_in_transaction = false;
        Some(nothing())
    }),
    Native::new("$Shop.rollBack", roll_back).observed(|observer, _| {
        observer.is_in_transaction = false;
        Some(nothing())
    }),
];

fn current(call: &Call) -> Transaction {
    call.state.transaction.unwrap_or_default()
}

/// An order's `takes` and a payment's `pay_takes` pass just before the commit.
fn start_work(call: &mut Call) -> Start {
    let is_slow_payment = call.scope.locals().find().is_some_and(|Payment { takes }| *takes > 0);
    let Some(transaction) = &mut call.state.transaction else { return Start::done() };
    let has_work = transaction.placed.is_some() || (transaction.has_paid && is_slow_payment);
    if !has_work
        || transaction.failure.is_some()
        || std::mem::replace(&mut transaction.has_waited, true)
    {
        return Start::done();
    }
    if let Some(order) = transaction.placed {
        call.turn_to(Some(order));
        let plan = OrderPlan::within(order, call.scope);
        call.scope.set(plan);
    }
    Start::Wait
}

/// A transaction that has written nothing has nothing to lose, so nobody waits for its end.
fn start_commit(call: &mut Call) -> Start {
    call.state.is_statement_open = false;
    let transaction = current(call);
    match transaction.failure {
        _ if transaction.is_committed => return Start::done(),
        Some(TransactionFailure::Disconnected) => {
            return Start::Reply(
                call.throw("DataAccessResourceFailureException", Exception::DISCONNECTED),
            );
        }
        Some(TransactionFailure::Aborted) if transaction.has_writes && !call.is_built_in() => {
            let database = own_database(call.scope.me.role);
            call.tell_here("java.commit-aborted").toward(database);
        }
        None if transaction.has_writes => {
            return Start::Call(if transaction.placed.is_some() { &["local-commit"] } else { &[] });
        }
        _ => {}
    }
    call.state.transaction = Some(Transaction::default());
    call.scope.hang_up();
    Start::done()
}

fn roll_back(call: &mut Call) -> Start {
    *call.state.ended_at = call.line;
    let transaction = call.state.transaction.take().unwrap_or_default();
    let was_open = call.scope.hang_up();
    let database = own_database(call.scope.me.role);
    if !call.is_built_in() {
        if was_open && transaction.has_writes {
            call.tell_here("java.rolled-back").toward(database);
        }
    } else if call.scope.me.role == role::ORDERS {
        let is_fenced = call.text(0) == Some(TRANSACTION_LOG);
        local::tell_rollback(
            call.scope,
            was_open,
            call.state.exception.filter(|_| !is_fenced).unwrap_or(FENCED),
        );
    }
    Start::done()
}
