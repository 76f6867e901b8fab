//! What a search found, and its JSON form.

use serde_json::json;

use super::Bounds;
use crate::choices;
use crate::promise::Promise;
use crate::scenario::fault::FAULTS;
use crate::scenario::{self, Entry, Scenario, duration};
use crate::shop::inputs::AddedInput;

#[derive(Clone, Debug, PartialEq)]
pub struct SearchReport {
    /// The combinations of faults that it covered, the empty one included.
    pub runs: u64,
    pub bounds: Bounds,
    pub limit: Option<Limit>,
    pub promises: Vec<(Promise, Verdict)>,
    /// The scenario's own faults that never strike in it as it is. Empty until that run has ended.
    pub unused_faults: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Broken(Failure),
    /// Within the bounds.
    Holds,
    Open,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// How many were added. They are the last of the scenario's.
    pub faults: u32,
    /// The payment or order that was added, which `scenario` has too.
    pub inputs: Vec<AddedInput>,
    pub scenario: Scenario,
}

choices! {
    /// Why a search could not cover everything within its bounds.
    pub enum Limit {
        Stopped = "stopped",
        /// `until`, or the most events of a run, ended one with work left.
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

    pub fn to_json(&self) -> String {
        let entry = |(promise, verdict): &(Promise, Verdict)| {
            let mut entry = json!({ "promise": promise.name(), "verdict": verdict.name() });
            if let Some(failure) = verdict.failure() {
                entry["faults"] = failure.faults.into();
                entry["scenario"] = scenario::write(&failure.scenario).into();
            }
            entry
        };
        let Bounds { faults, kinds, durations, any_up_to, payment, second_order, events } = &self.bounds;
        let kinds: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        let durations: Vec<_> = durations.iter().map(|&millis| duration::print(millis as i64)).collect();
        let report = json!({
            "format": 1,
            "runs": self.runs,
            "bounds": {
                "faults": faults,
                "kinds": kinds,
                "durations": durations,
                "any_up_to": any_up_to.map(|millis| duration::print(millis as i64)),
                "payment": payment,
                "second_order": second_order,
                "events": events,
            },
            "limit": self.limit.map(Limit::name),
            "promises": self.promises.iter().map(entry).collect::<Vec<_>>(),
        });
        report.to_string()
    }
}
