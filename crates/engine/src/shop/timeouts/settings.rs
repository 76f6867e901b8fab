//! The keys of `[timeouts]` that belong to the service and its mechanisms.

use super::{cancel, wheel};
use crate::choices;
use crate::scenario::common::MOST_INSTANCES;
use crate::scenario::{Part, Scenario, Setting};
use crate::shop::settings::{DELAY, Delay, is_shop, uses_delay};

choices! {
    /// What keeps a cancellation from overwriting a payment.
    pub enum Guard { ConditionalUpdate = "conditional-update", LookThenWrite = "look-then-write", None = "none" }
}

pub static INSTANCES: Setting<u32> = Setting::number("timeouts.instances", 1, MOST_INSTANCES).or(1).when(uses_delay);
pub static GUARD: Setting<Guard> = Setting::choice("timeouts.guard", Guard::NAMES).when(uses_delay);

pub static PART: Part = Part {
    settings: &[&INSTANCES.spec, &GUARD.spec],
    routines: &[&cancel::CONDITIONAL, &cancel::LOOK_THEN_WRITE, &cancel::UNGUARDED, &cancel::ONCE, &wheel::ARM],
    ..Part::EMPTY
};

pub fn waits_by(scenario: &Scenario, mechanism: Delay) -> bool {
    is_shop(scenario) && scenario.get(&DELAY) == mechanism
}
