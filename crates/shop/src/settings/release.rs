//! The key `timeouts.release`: how the stock of a cancelled order is given back.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting};
use halfwheel_spring::{EntryKind, Use};

use super::code;
use super::shop::{has_stock, uses_delay};

choices! {
    /// How the timeout service tells the stock service of a cancellation.
    pub enum Release { Retried = "retried", Once = "once", Never = "never" }
}

pub static RELEASE: Setting<Release> =
    Setting::choice("timeouts.release", Release::NAMES).when(cancels_stock).or_else(|scenario| {
        let gives_back_itself =
            code::uses(scenario, Use::GiveBack) && !code::defines(scenario, &EntryKind::Release);
        if gives_back_itself { Release::Never } else { Release::Retried }.into()
    });

pub(super) static PART: Part = Part { settings: &[&RELEASE.spec], ..Part::EMPTY };

pub fn policy(scenario: &Scenario) -> Release {
    if cancels_stock(scenario) { scenario.get(&RELEASE) } else { Release::Never }
}

/// Whether a deduction leaves out an order that has been released. That is the built-in release's
/// own rule, so a reader's must make its own.
pub fn skips_released(scenario: &Scenario) -> bool {
    !code::defines(scenario, &EntryKind::Release) && policy(scenario) != Release::Never
}

/// Whether an order that holds stock can be cancelled.
fn cancels_stock(scenario: &Scenario) -> bool {
    has_stock(scenario) && uses_delay(scenario)
}
