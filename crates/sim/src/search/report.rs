//! What a search found.

use super::{AddedInput, Bounds};
use crate::choices;
use crate::promise::Promise;
use crate::scenario::fault::FAULTS;
use crate::scenario::{Entry, Scenario};

#[derive(Clone, Debug, PartialEq)]
pub struct SearchReport {
    /// The combinations of faults that the search covered, the empty one included.
    pub runs: u64,
    pub bounds: Bounds,
    pub limit: Option<Limit>,
    pub promises: Vec<(Promise, Verdict)>,
    /// The scenario's own faults that never fire when nothing is added. Empty until that run has
    /// ended.
    pub unused_faults: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Broken(Failure),
    /// The promise holds within the bounds.
    Holds,
    Open,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// How many faults were added. They are the last of the scenario's.
    pub faults: u32,
    /// The inputs that were added, which `scenario` has too.
    pub inputs: Vec<AddedInput>,
    pub scenario: Scenario,
}

choices! {
    /// Why a search could not cover everything within its bounds.
    pub enum Limit {
        Stopped = "stopped",
        /// `until`, or the most events of a run, ended a run with work left.
        Unfinished = "unfinished",
        /// A run went on after the last event at which faults are added.
        Events = "events",
    }
}

impl Failure {
    pub fn added(&self) -> &[Entry] {
        let all = self.scenario.entries(&FAULTS);
        &all[all.len() - self.faults as usize..]
    }
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Broken(_) => "broken",
            Self::Holds => "holds",
            Self::Open => "open",
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Self::Broken(failure) = self { Some(failure) } else { None }
    }
}

impl SearchReport {
    /// `None` if the scenario does not make this promise.
    pub fn verdict(&self, promise: Promise) -> Option<&Verdict> {
        self.promises.iter().find(|(made, _)| *made == promise).map(|(_, verdict)| verdict)
    }
}
