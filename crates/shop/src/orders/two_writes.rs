//! The three designs that write to the database and to the broker, with nothing to bind the two.

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::trace::Arg;

use crate::model::{FaultNames, local};
use crate::settings::two_writes::SEND_RETRIES;
use crate::{brokers, role};

#[derive(Clone, Copy, Hash)]
struct Retries(u32);

static SEND_WITH_RETRIES: Routine = Routine {
    name: "send-with-retries",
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

pub(crate) static SEND_THEN_WRITE: Routine = Routine {
    name: "send-then-write",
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

pub(crate) static WRITE_THEN_SEND: Routine = Routine {
    name: "write-then-send",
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

pub(crate) static SEND_INSIDE_TRANSACTION: Routine = Routine {
    name: "send-inside-transaction",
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

pub static NAMES: FaultNames = FaultNames {
    routines: &[
        (role::ORDERS, &SEND_THEN_WRITE),
        (role::ORDERS, &WRITE_THEN_SEND),
        (role::ORDERS, &SEND_INSIDE_TRANSACTION),
        (role::ORDERS, &SEND_WITH_RETRIES),
    ],
    ..FaultNames::NONE
};
