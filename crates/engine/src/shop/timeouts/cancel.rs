//! What the service does when a timer fires, under each `guard`.

use super::service::{Firing, Service};
use super::settings::{GUARD, Guard};
use crate::Scenario;
use crate::cast::{OrderId, Role};
use crate::database::{self, Answer, Read};
use crate::kernel::{Ctx, Locals, Routine, Scope, Step};
use crate::shop::judge::Fact;
use crate::shop::local::ORDERS_DB;
use crate::shop::orders::Plan;
use crate::shop::release::{Cancel, START_RELEASE};
use crate::shop::tables::{ORDERS, Status};
use crate::trace::Arg;

/// The listener for a timer that has fired. It needs only the order in hand, and throws if the cancellation fails.
pub fn handler(scenario: &Scenario) -> &'static Routine {
    match scenario.get(&GUARD) {
        Guard::ConditionalUpdate => &CONDITIONAL,
        Guard::LookThenWrite => &LOOK_THEN_WRITE,
        Guard::None => &UNGUARDED,
    }
}

/// Runs the listener for a mechanism that will not deliver the order again.
pub fn fire(order: OrderId, ctx: &mut Ctx) {
    ctx.about(order).start(&ONCE, Locals::default());
}

pub(super) fn run_handler(scope: &mut Scope) {
    scope.run(handler(scope.scenario()));
}

pub(super) static ONCE: Routine = Routine {
    name: "cancel-once",
    role: Role::Timeouts,
    steps: &[
        Step::plain("run", run_handler).then(|scope| scope.finish()).catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("timeouts.failed-for-good")),
    ],
};

const FIRED: Step = Step::plain("fired", |scope| {
    let order = scope.order();
    let firing = Firing { order, due: Plan::within(order, scope).due, at: scope.now() };
    scope.node::<Service>().firings.push(firing);
    scope.set(firing);
    Fact::Fired.of(order, scope);
});

fn cancel(scope: &mut Scope, from: Option<Status>) {
    let statement = Cancel::new(scope.order(), from, scope);
    database::execute_and_commit(scope, ORDERS_DB, statement);
}

fn tell_outcome(scope: &mut Scope) {
    let (answer, firing) = (scope.reply::<Answer>(), scope.var::<Firing>());
    let before = Status::of(answer.row());
    let key = match (before, firing.lateness()) {
        (Status::Unpaid, ..0) => "timeouts.cancelled-early",
        (Status::Unpaid, 0) => "timeouts.cancelled",
        (Status::Unpaid, _) => "timeouts.cancelled-late",
        (Status::Paid, _) if answer.count > 0 => "timeouts.cancelled-paid",
        (Status::Cancelled, _) if answer.count > 0 => "timeouts.cancelled-again",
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
    role: Role::Timeouts,
    steps: &[
        FIRED,
        Step::new("cancel-order", |scope| cancel(scope, Some(Status::Unpaid))).then(tell_outcome),
        START_RELEASE,
    ],
};

const CANCEL_BY_ID: Step = Step::new("cancel-order", |scope| cancel(scope, None)).then(tell_outcome);

pub(super) static LOOK_THEN_WRITE: Routine = Routine {
    name: "look-then-cancel",
    role: Role::Timeouts,
    steps: &[
        FIRED,
        Step::new("read-status", |scope| _ = database::query(scope, ORDERS_DB, Read(&ORDERS, scope.order().key())))
            .then(|scope| {
                let status = Status::of(scope.reply::<Answer>().row());
                let key = if status == Status::Unpaid { "timeouts.sees-unpaid" } else { "timeouts.sees-settled" };
                scope.tell(key).toward(ORDERS_DB).with("status", status.word());
                if status != Status::Unpaid {
                    scope.finish();
                }
            }),
        CANCEL_BY_ID,
        START_RELEASE,
    ],
};

pub(super) static UNGUARDED: Routine =
    Routine { name: "cancel-regardless", role: Role::Timeouts, steps: &[FIRED, CANCEL_BY_ID, START_RELEASE] };
