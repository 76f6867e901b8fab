//! The work that every dedupe policy guards: preparing an order, and deducting its stock.

use std::sync::Arc;

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{QueryResult, Read, TransactionEnd};

use super::SOLD_OUT;
use crate::checker::ShopChecker;
use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::local::ORDERS_DB;
use crate::model::tables::{MoveStock, ORDERS, STOCK_DB};
use crate::settings::stock::{EMAIL, LOOK_UP, TAKES, UNITS};

const NO_SUCH_ORDER: Exception = Exception("exception.no-such-order");

pub(super) const WORK: Step = Step::plain("work", |scope| scope.run(&PREPARE));

static PREPARE: Routine = Routine {
    name: "prepare-order",
    steps: &[
        Step::plain("look-up", |scope| {
            if scope.get(&LOOK_UP) {
                scope.run(&LOOK_UP_ORDER);
            }
        }),
        Step::plain("email", |scope| {
            if scope.get(&EMAIL) {
                scope.run(&SEND_EMAIL);
            }
        }),
        Step::plain("work", |scope| scope.sleep(scope.get(&TAKES))),
    ],
};

pub(super) static LOOK_UP_ORDER: Routine = Routine {
    name: "look-up-order",
    steps: &[Step::new("look-up", |scope| {
        let read = Read(&ORDERS, scope.entity().key());
        database::query(scope, ORDERS_DB, read);
    })
    .then(|scope| {
        if scope.reply::<QueryResult>().row().is_none() {
            scope.tell("stock.no-such-order").toward(ORDERS_DB);
            scope.throw(NO_SUCH_ORDER);
        }
    })],
};

pub(super) static SEND_EMAIL: Routine = Routine {
    name: "send-email",
    steps: &[Step::new("email", |scope| {
        let is_repeat = scope
            .checker::<ShopChecker>()
            .is_some_and(|checker| checker.history().of(scope.entity()).emails > 0);
        scope.tell(if is_repeat { "stock.emailed-again" } else { "stock.emailed" });
        Fact::Emailed.of(scope.entity(), scope);
    })],
};

/// With no stock left the transaction rolls back, or its dedupe row would hide the failure from the
/// retry.
pub(super) const DEDUCT: Step = Step::new("deduct", |scope| {
    let deduct =
        MoveStock { order: scope.entity(), sold: 1, reserved: 0, units: scope.get(&UNITS) };
    database::submit(scope, STOCK_DB, Arc::new(deduct), TransactionEnd::CommitIfChanged);
})
.then(|scope| {
    let Some(log) = scope.reply::<QueryResult>().row() else {
        scope.tell("stock.sold-out").toward(STOCK_DB);
        return scope.throw(SOLD_OUT);
    };
    if MoveStock::was_skipped(log) {
        scope.tell("release.skips-deduction").toward(STOCK_DB);
        return AttemptOutcome::Skipped.log(scope);
    }
    let times = log.values[0];
    let key = if times == 1 { "stock.deducted" } else { "stock.deducted-again" };
    scope.tell(key).toward(STOCK_DB).with("times", times);
    AttemptOutcome::Deducted.log(scope);
});
