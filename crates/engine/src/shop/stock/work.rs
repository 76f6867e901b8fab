//! The work that every dedupe policy guards: preparing an order, and deducting its stock.

use std::sync::Arc;

use super::{EMAIL, LOOK_UP, Outcome, SOLD_OUT, STOCK_DB, TAKES, UNITS};
use crate::cast::Role;
use crate::database::{self, Answer, End, Read};
use crate::kernel::{Exception, Routine, Step};
use crate::shop::judge::{Fact, ShopJudge};
use crate::shop::local::ORDERS_DB;
use crate::shop::tables::{MoveStock, ORDERS};

const NO_SUCH_ORDER: Exception = Exception("exception.no-such-order");

pub(super) const WORK: Step = Step::plain("work", |scope| scope.run(&PREPARE));

static PREPARE: Routine = Routine {
    name: "prepare-order",
    role: Role::Stock,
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
    role: Role::Stock,
    steps: &[Step::new("look-up", |scope| {
        let read = Read(&ORDERS, scope.order().key());
        database::query(scope, ORDERS_DB, read);
    })
    .then(|scope| {
        if scope.reply::<Answer>().row().is_none() {
            scope.tell("stock.no-such-order").toward(ORDERS_DB);
            scope.throw(NO_SUCH_ORDER);
        }
    })],
};

pub(super) static SEND_EMAIL: Routine = Routine {
    name: "send-email",
    role: Role::Stock,
    steps: &[Step::new("email", |scope| {
        let is_repeat = scope.judge::<ShopJudge>().is_some_and(|judge| judge.history().of(scope.order()).emails > 0);
        scope.tell(if is_repeat { "stock.emailed-again" } else { "stock.emailed" });
        Fact::Emailed.of(scope.order(), scope);
    })],
};

/// With no stock left the transaction rolls back, or its dedupe row would hide the failure from the retry.
pub(super) const DEDUCT: Step = Step::new("deduct", |scope| {
    let deduct = MoveStock { order: scope.order(), sold: 1, reserved: 0, units: scope.get(&UNITS) };
    database::submit(scope, STOCK_DB, Arc::new(deduct), End::CommitIfChanged);
})
.then(|scope| {
    let Some(log) = scope.reply::<Answer>().row() else {
        scope.tell("stock.sold-out").toward(STOCK_DB);
        return scope.throw(SOLD_OUT);
    };
    if MoveStock::was_skipped(log) {
        scope.tell("release.skips-deduction").toward(STOCK_DB);
        return Outcome::Skipped.log(scope);
    }
    let times = log.values[0];
    let key = if times == 1 { "stock.deducted" } else { "stock.deducted-again" };
    scope.tell(key).toward(STOCK_DB).with("times", times);
    Outcome::Deducted.log(scope);
});
