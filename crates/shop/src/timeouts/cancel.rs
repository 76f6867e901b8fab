//! What the service does when a timer fires: it runs `onTimeout`, and releases what that cancels.

use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::trace::Arg;
use halfwheel_spring::EntryKind;

use super::release::start_release;
use super::service::{Firing, TimeoutService};
use crate::model::facts::Fact;
use crate::model::local::ORDERS_DB;
use crate::model::tables::OrderStatus;
use crate::{OrderPlan, java};

/// The listener for a timer that has fired. It needs only the current order, and throws if the
/// code does.
pub static ON_TIMEOUT: Routine = Routine {
    name: "on-timeout",
    steps: &[
        Step::plain("onTimeout", |scope| {
            let order = scope.entity();
            let firing =
                Firing { order, due: OrderPlan::within(order, scope).due, at: scope.now() };
            scope.node::<TimeoutService>().firings.push(firing);
            scope.set(firing);
            Fact::Fired.of(order, scope);
            java::enter(scope, &EntryKind::Timeout);
        })
        .catch("fail"),
        Step::plain("release", release_if_cancelled).then(|scope| scope.finish()),
        Step::plain("fail", |scope| {
            release_if_cancelled(scope);
            scope.rethrow(scope.caught().expect("only a failure leads here"));
        }),
    ],
};

fn release_if_cancelled(scope: &mut Scope) {
    if java::take_outcome(scope).has_cancelled {
        start_release(scope);
    }
}

pub(super) fn run_handler(scope: &mut Scope) {
    scope.run(&ON_TIMEOUT);
}

pub(super) static ONCE: Routine = Routine {
    name: "cancel-once",
    steps: &[
        Step::plain("run", run_handler).then(|scope| scope.finish()).catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("timeouts.failed-for-good")),
    ],
};

pub fn tell_status_seen(scope: &mut Scope, status: OrderStatus) {
    let key = if status == OrderStatus::Unpaid {
        "timeouts.sees-unpaid"
    } else {
        "timeouts.sees-settled"
    };
    scope.tell(key).toward(ORDERS_DB).with("status", status.word());
}

pub fn tell_cancellation(scope: &mut Scope, before: OrderStatus, is_changed: bool) {
    let firing = scope.var::<Firing>();
    let key = match (before, firing.lateness()) {
        (OrderStatus::Unpaid, ..0) => "timeouts.cancelled-early",
        (OrderStatus::Unpaid, 0) => "timeouts.cancelled",
        (OrderStatus::Unpaid, _) => "timeouts.cancelled-late",
        (OrderStatus::Paid, _) if is_changed => "timeouts.cancelled-paid",
        (OrderStatus::Cancelled, _) if is_changed => "timeouts.cancelled-again",
        _ => "timeouts.no-row-changed",
    };
    let told = scope.tell(key).toward(ORDERS_DB).with("status", before.word());
    told.with("due", Arg::instant(firing.due)).with("by", Arg::Duration(firing.lateness().abs()));
}
