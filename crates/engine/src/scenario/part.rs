//! What each part of the engine adds to the scenario language.

use super::{List, Scenario, Spec};
use crate::kernel::Routine;
use crate::trace::Arg;

/// The names that one system brings. Every part is listed in [`crate::PARTS`].
pub struct Part {
    pub settings: &'static [&'static Spec],
    pub lists: &'static [&'static List],
    /// The messages that a fault can name.
    pub messages: &'static [&'static str],
    /// Its routines, whose steps a fault can name.
    pub routines: &'static [&'static Routine],
    /// The values of `do` in an `[[action]]`.
    pub actions: &'static [&'static str],
    /// Refuses what no single key can: pairings that the real products lack, and limits on totals.
    pub check: fn(&Scenario) -> Result<(), Refusal>,
}

impl Part {
    pub const EMPTY: Self =
        Self { settings: &[], lists: &[], messages: &[], routines: &[], actions: &[], check: |_| Ok(()) };
}

/// Why a well-formed scenario cannot run, and which key to point at.
pub struct Refusal {
    /// A text key.
    pub reason: &'static str,
    pub args: Vec<(&'static str, Arg)>,
    pub spec: &'static Spec,
    /// Which entry, when the key belongs to a list.
    pub entry: Option<usize>,
}

impl Refusal {
    pub fn new(reason: &'static str, spec: &'static Spec) -> Self {
        Self { reason, args: Vec::new(), spec, entry: None }
    }

    pub fn in_entry(mut self, index: usize) -> Self {
        self.entry = Some(index);
        self
    }

    pub fn with(mut self, name: &'static str, arg: impl Into<Arg>) -> Self {
        self.args.push((name, arg.into()));
        self
    }
}

impl Scenario {
    /// Refuses the first entry of a list that lacks a key.
    pub fn require(&self, list: &List, spec: &'static Spec) -> Result<(), Refusal> {
        let Some(index) = self.entries(list).iter().position(|entry| entry.given(spec).is_none()) else {
            return Ok(());
        };
        Err(Refusal::new("problem.missing-key", spec).in_entry(index).with("list", list.name).with("key", spec.name()))
    }
}

pub fn settings() -> impl Iterator<Item = &'static Spec> {
    crate::PARTS.iter().flat_map(|part| part.settings).copied()
}

pub fn lists() -> impl Iterator<Item = &'static List> {
    crate::PARTS.iter().flat_map(|part| part.lists).copied()
}

pub fn messages() -> impl Iterator<Item = &'static str> {
    crate::PARTS.iter().flat_map(|part| part.messages).copied()
}

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    crate::PARTS.iter().flat_map(|part| part.routines).copied()
}

/// The steps that a fault can name. A name may come more than once.
pub fn steps() -> impl Iterator<Item = &'static str> {
    routines().flat_map(Routine::fault_points)
}

pub fn actions() -> impl Iterator<Item = &'static str> {
    crate::PARTS.iter().flat_map(|part| part.actions).copied()
}

/// Asks every part whether the scenario can run.
pub fn check(scenario: &Scenario) -> Result<(), Refusal> {
    crate::PARTS.iter().try_for_each(|part| (part.check)(scenario))
}
