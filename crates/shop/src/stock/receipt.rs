//! The receipt that an outbox with `confirm` asks of the stock service.

use halfwheel_sim::kernel::{Envelope, Routine, Step};

use crate::role;

pub const RECEIPT: &str = "receipt";

/// The stock service's listener, followed by its report to the relay.
pub static WITH_RECEIPT: Routine = Routine {
    name: "with-receipt",
    steps: &[
        Step::plain("handle", |scope| scope.run(&super::ON_MESSAGE)),
        Step::plain("report", |scope| {
            let relay = scope.first_up(role::RELAY).unwrap_or(role::RELAY.first());
            scope.send(Envelope::new(RECEIPT, relay, ())).tell("outbox.receipt");
        }),
    ],
};
