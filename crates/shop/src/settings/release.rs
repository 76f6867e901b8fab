//! The key `timeouts.release`: how the stock of a cancelled order is given back.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting};

use super::shop::{has_stock, uses_delay};

choices! {
    /// How the timeout service tells the stock service of a cancellation.
    pub enum Release { Retried = "retried", Once = "once", Never = "never" }
}

pub static RELEASE: Setting<Release> =
    Setting::choice("timeouts.release", Release::NAMES).when(cancels_stock);

pub(super) static PART: Part = Part { settings: &[&RELEASE.spec], ..Part::EMPTY };

pub fn policy(scenario: &Scenario) -> Release {
    if cancels_stock(scenario) { scenario.get(&RELEASE) } else { Release::Never }
}

/// Whether an order that holds stock can be cancelled.
fn cancels_stock(scenario: &Scenario) -> bool {
    has_stock(scenario) && uses_delay(scenario)
}
