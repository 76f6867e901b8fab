//! The parts of an order's local transaction, for the beans and for the coordinators' branches.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Exception, Scope, Step};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{Insert, Row};

use super::OrderPlan;
use super::tables::{ORDERS, OrderStatus};
use crate::role;
use crate::settings::shop::Local;

pub const ORDERS_DB: NodeId = role::ORDERS_DB.first();

/// The application decided against the order, and says so.
pub const DECLINED: Exception = Exception("exception.declined");
/// The application failed, and does not know how far it got.
pub const BUG: Exception = Exception("exception.bug");

/// A transaction this long is part of the story.
const NOTICEABLE: Millis = SECOND / 4;

pub fn order_row(scope: &Scope) -> Row {
    Row {
        entity: Some(scope.entity()),
        values: [OrderStatus::Unpaid as i64, scope.var::<OrderPlan>().due as i64, 0],
    }
}

/// Inserts the order's row, which opens the transaction.
pub fn insert_order(scope: &mut Scope) {
    let insert = Insert(&ORDERS, scope.entity().key(), order_row(scope));
    database::execute(scope, ORDERS_DB, insert);
}

/// Takes the order's `takes`.
pub fn begin_work(scope: &mut Scope) {
    let takes = scope.var::<OrderPlan>().takes;
    if takes >= NOTICEABLE {
        scope.tell("local.open").toward(ORDERS_DB).with("takes", Arg::duration(takes));
    }
    scope.sleep(takes);
}

/// Throws if the order is to fail.
pub fn end_work(scope: &mut Scope) {
    match scope.var::<OrderPlan>().local {
        Local::Rollback => scope.throw(DECLINED),
        Local::Throw => scope.throw(BUG),
        Local::Commit | Local::CommitThenThrow => {}
    }
}

pub fn commit(scope: &mut Scope) {
    database::commit(scope, ORDERS_DB);
}

pub fn tell_commit(scope: &mut Scope) {
    scope.tell("local.committed").toward(ORDERS_DB);
}

pub fn tell_rollback(scope: &mut Scope, was_open: bool, why: Exception) {
    if was_open {
        scope.tell("local.rolled-back").toward(ORDERS_DB).with("why", Arg::Word(why.0));
    } else if why == Exception::DISCONNECTED {
        scope.tell("local.disconnected");
    }
}

pub const INSERT_ORDER: Step = Step::new("insert-order", insert_order);
pub const WORK: Step = Step::plain("work", begin_work).then(end_work);

pub const AFTER_COMMIT: Step = Step::plain("after-commit", |scope| {
    if scope.var::<OrderPlan>().local == Local::CommitThenThrow {
        scope.tell("local.threw-late");
        scope.throw(BUG);
    }
});

/// The step that the others name in their `catch`. It does nothing if the transaction is over.
pub const ROLL_BACK: Step = Step::plain("roll-back", |scope| {
    let (why, was_open) = (scope.caught().unwrap_or(DECLINED), scope.hang_up());
    tell_rollback(scope, was_open, why);
});
