//! What the service does when a timer fires, under each `guard`.

use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{QueryResult, Read};

use super::release::{Cancel, START_RELEASE};
use super::service::{Firing, TimeoutService};
use crate::OrderPlan;
use crate::model::facts::Fact;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{ORDERS, OrderStatus};
use crate::settings::timeouts::{GUARD, Guard};

/// The listener for a timer that has fired. It needs only the current order, and throws if the
/// cancellation fails.
pub fn handler(scenario: &Scenario) -> &'static Routine {
    match scenario.get(&GUARD) {
        Guard::ConditionalUpdate => &CONDITIONAL,
        Guard::LookThenWrite => &LOOK_THEN_WRITE,
        Guard::None => &UNGUARDED,
    }
}

pub(super) fn run_handler(scope: &mut Scope) {
    scope.run(handler(scope.scenario()));
}

pub(super) static ONCE: Routine = Routine {
    name: "cancel-once",
    steps: &[
        Step::plain("run", run_handler).then(|scope| scope.finish()).catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("timeouts.failed-for-good")),
    ],
};

const FIRED: Step = Step::plain("fired", |scope| {
    let order = scope.entity();
    let firing = Firing { order, due: OrderPlan::within(order, scope).due, at: scope.now() };
    scope.node::<TimeoutService>().firings.push(firing);
    scope.set(firing);
    Fact::Fired.of(order, scope);
});

fn cancel(scope: &mut Scope, from: Option<OrderStatus>) {
    let statement = Cancel::new(scope.entity(), from, scope);
    database::execute_and_commit(scope, ORDERS_DB, statement);
}

fn tell_outcome(scope: &mut Scope) {
    let answer = scope.reply::<QueryResult>();
    let firing = scope.var::<Firing>();
    let before = OrderStatus::of(answer.row());
    let key = match (before, firing.lateness()) {
        (OrderStatus::Unpaid, ..0) => "timeouts.cancelled-early",
        (OrderStatus::Unpaid, 0) => "timeouts.cancelled",
        (OrderStatus::Unpaid, _) => "timeouts.cancelled-late",
        (OrderStatus::Paid, _) if answer.count > 0 => "timeouts.cancelled-paid",
        (OrderStatus::Cancelled, _) if answer.count > 0 => "timeouts.cancelled-again",
        _ => "timeouts.no-row-changed",
    };
    let told = scope.tell(key).toward(ORDERS_DB).with("status", before.word());
    told.with("due", Arg::instant(firing.due)).with("by", Arg::Duration(firing.lateness().abs()));
    if answer.count == 0 {
        scope.finish();
    }
}

pub(super) static CONDITIONAL: Routine = Routine {
    name: "cancel-if-unpaid",
    steps: &[
        FIRED,
        Step::new("cancel-order", |scope| cancel(scope, Some(OrderStatus::Unpaid)))
            .then(tell_outcome),
        START_RELEASE,
    ],
};

const CANCEL_BY_ID: Step =
    Step::new("cancel-order", |scope| cancel(scope, None)).then(tell_outcome);

pub(super) static LOOK_THEN_WRITE: Routine = Routine {
    name: "look-then-cancel",
    steps: &[
        FIRED,
        Step::new("read-status", |scope| {
            _ = database::query(scope, ORDERS_DB, Read(&ORDERS, scope.entity().key()))
        })
        .then(|scope| {
            let status = OrderStatus::of(scope.reply::<QueryResult>().row());
            let key = if status == OrderStatus::Unpaid {
                "timeouts.sees-unpaid"
            } else {
                "timeouts.sees-settled"
            };
            scope.tell(key).toward(ORDERS_DB).with("status", status.word());
            if status != OrderStatus::Unpaid {
                scope.finish();
            }
        }),
        CANCEL_BY_ID,
        START_RELEASE,
    ],
};

pub(super) static UNGUARDED: Routine =
    Routine { name: "cancel-regardless", steps: &[FIRED, CANCEL_BY_ID, START_RELEASE] };
