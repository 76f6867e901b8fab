//! The three designs that write to the database and to the broker, with nothing to bind the two.

use super::settings::{Publish, publishes_by};
use super::{brokers, local};
use crate::cast::Role;
use crate::kernel::{Exception, Routine, Step};
use crate::scenario::{Part, Scenario, Setting};
use crate::trace::Arg;

const DESIGNS: [Publish; 3] = [Publish::SendThenWrite, Publish::WriteThenSend, Publish::SendInsideTransaction];

fn is_used(scenario: &Scenario) -> bool {
    DESIGNS.iter().any(|design| publishes_by(scenario, *design))
}

/// The application's own, on top of any that the broker's client makes.
pub static SEND_RETRIES: Setting<u32> = Setting::number("orders.send_retries", 0, 100).or(0).when(is_used);

pub static PART: Part = Part {
    settings: &[&SEND_RETRIES.spec],
    routines: &[&SEND_THEN_WRITE, &WRITE_THEN_SEND, &SEND_INSIDE_TRANSACTION, &SEND_WITH_RETRIES],
    ..Part::EMPTY
};

#[derive(Clone, Copy, Hash)]
struct Retries(u32);

static SEND_WITH_RETRIES: Routine = Routine {
    name: "send-with-retries",
    role: Role::Orders,
    steps: &[
        Step::plain("attempt", brokers::send).then(|scope| scope.finish()).catch("retry"),
        Step::plain("retry", |scope| {
            let nth = scope.locals().find().map_or(1, |Retries(made)| made + 1);
            if nth > scope.get(&SEND_RETRIES) {
                return scope.throw(scope.caught().unwrap_or(Exception::TIMEOUT));
            }
            scope.set(Retries(nth));
            scope.tell("two-writes.retries").with("nth", nth);
            scope.goto("attempt");
        }),
    ],
};

const PUBLISH: Step = Step::new("publish", |scope| scope.run(&SEND_WITH_RETRIES));
const RETURN: Step = Step::plain("return", |scope| scope.finish());

pub(super) static SEND_THEN_WRITE: Routine = Routine {
    name: "send-then-write",
    role: Role::Orders,
    steps: &[
        PUBLISH.catch("give-up"),
        local::INSERT_ORDER.catch("roll-back"),
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        local::AFTER_COMMIT,
        RETURN,
        local::ROLL_BACK.then(|scope| scope.finish()),
        Step::plain("give-up", |scope| _ = scope.tell("two-writes.not-written")),
    ],
};

pub(super) static WRITE_THEN_SEND: Routine = Routine {
    name: "write-then-send",
    role: Role::Orders,
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        local::AFTER_COMMIT,
        PUBLISH.catch("give-up"),
        RETURN,
        local::ROLL_BACK.then(|scope| scope.finish()),
        Step::plain("give-up", |scope| {
            let why = scope.caught().unwrap_or(Exception::TIMEOUT);
            scope.tell("two-writes.not-sent").with("why", Arg::Word(why.0));
        }),
    ],
};

pub(super) static SEND_INSIDE_TRANSACTION: Routine = Routine {
    name: "send-inside-transaction",
    role: Role::Orders,
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        PUBLISH.then(|scope| _ = scope.tell("two-writes.out-early")).catch("roll-back"),
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        local::AFTER_COMMIT,
        RETURN,
        local::ROLL_BACK,
    ],
};
