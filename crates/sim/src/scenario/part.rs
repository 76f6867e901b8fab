//! A group of settings that belong together, with the rules that span several of them.

use super::{List, Refusal, Scenario, Spec};

/// An application's table of settings is a list of parts.
pub struct Part {
    pub settings: &'static [&'static Spec],
    pub lists: &'static [&'static List],
    /// Refuses what no single key can: pairings that the real products lack, and limits on totals.
    pub check: fn(&Scenario) -> Result<(), Refusal>,
}

impl Part {
    pub const EMPTY: Self = Self { settings: &[], lists: &[], check: |_| Ok(()) };
}
