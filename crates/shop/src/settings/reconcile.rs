//! The keys of `[reconcile]`.

use halfwheel_sim::scenario::{Part, Scenario, Setting};
use halfwheel_sim::time::Millis;

use super::shop::uses_broker;

/// The job's period. Absent means no reconciliation.
static EVERY: Setting<Option<Millis>> = Setting::period("reconcile.every").when(uses_broker);

pub static OLDER_THAN: Setting<Millis> =
    Setting::duration("reconcile.older_than").or(0).when(|scenario| period(scenario).is_some());

pub(super) static PART: Part = Part { settings: &[&EVERY.spec, &OLDER_THAN.spec], ..Part::EMPTY };

pub fn period(scenario: &Scenario) -> Option<Millis> {
    scenario.get(&EVERY).filter(|_| uses_broker(scenario))
}
