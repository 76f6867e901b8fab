//! The steps of an order's local transaction. Each design sets its own steps among them.

use super::orders::Plan;
use super::settings::Local;
use super::tables::{ORDERS, Status};
use crate::cast::{NodeId, Role};
use crate::database::{self, Insert, Row};
use crate::kernel::{Exception, Scope, Step};
use crate::time::{Millis, SECOND};
use crate::trace::Arg;

pub const ORDERS_DB: NodeId = Role::OrdersDb.first();

/// The application decided against the order, and says so.
pub const DECLINED: Exception = Exception("exception.declined");
/// The application failed, and does not know how far it got.
pub const BUG: Exception = Exception("exception.bug");

/// A transaction this long is part of the story.
const NOTICEABLE: Millis = SECOND / 4;

pub fn order_row(scope: &Scope) -> Row {
    Row { order: Some(scope.order()), values: [Status::Unpaid as i64, scope.var::<Plan>().due as i64, 0] }
}

/// Opens the transaction.
pub const INSERT_ORDER: Step = Step::new("insert-order", |scope| {
    let insert = Insert(&ORDERS, scope.order().key(), order_row(scope));
    database::execute(scope, ORDERS_DB, insert);
});

/// Takes the order's `takes`, and then throws if the order is to fail.
pub const WORK: Step = Step::plain("work", |scope| {
    let takes = scope.var::<Plan>().takes;
    if takes >= NOTICEABLE {
        scope.tell("local.open").toward(ORDERS_DB).with("takes", Arg::duration(takes));
    }
    scope.sleep(takes);
})
.then(|scope| match scope.var::<Plan>().local {
    Local::Rollback => scope.throw(DECLINED),
    Local::Throw => scope.throw(BUG),
    Local::Commit | Local::CommitThenThrow => {}
});

pub const COMMIT: Step = Step::new("local-commit", |scope| _ = database::commit(scope, ORDERS_DB))
    .then(|scope| _ = scope.tell("local.committed").toward(ORDERS_DB));

pub const AFTER_COMMIT: Step = Step::plain("after-commit", |scope| {
    if scope.var::<Plan>().local == Local::CommitThenThrow {
        scope.tell("local.threw-late");
        scope.throw(BUG);
    }
});

/// For the other steps to catch with. It does nothing if the transaction is over.
pub const ROLL_BACK: Step = Step::plain("roll-back", |scope| {
    let why = scope.caught().unwrap_or(DECLINED);
    if scope.hang_up() {
        scope.tell("local.rolled-back").toward(ORDERS_DB).with("why", Arg::Word(why.0));
    } else if why == Exception::DISCONNECTED {
        scope.tell("local.disconnected");
    }
});
