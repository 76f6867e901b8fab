//! The key of the designs that write to the database and to the broker separately.

use halfwheel_sim::scenario::{Part, Scenario, Setting};

use super::shop::{Publish, publishes_by};

const DESIGNS: [Publish; 3] =
    [Publish::SendThenWrite, Publish::WriteThenSend, Publish::SendInsideTransaction];

/// The application's own retries of a send, on top of any that the broker's client makes.
pub static SEND_RETRIES: Setting<u32> =
    Setting::number("orders.send_retries", 0, 100).or(0).when(is_used);

pub(super) static PART: Part = Part { settings: &[&SEND_RETRIES.spec], ..Part::EMPTY };

pub fn is_used(scenario: &Scenario) -> bool {
    DESIGNS.iter().any(|design| publishes_by(scenario, *design))
}
