//! The keys of `[search]`, and the bounds that they set.

use crate::kernel::Blow;
use crate::scenario::fault::FaultKind;
use crate::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use crate::time::{LONGEST, Millis, SECOND};

/// More would not end in anyone's lifetime, on any scenario that has a place for them.
pub const MOST_FAULTS: u32 = 8;
const MOST_DURATIONS: usize = 8;

const USUAL_KINDS: [FaultKind; 5] =
    [FaultKind::Drop, FaultKind::Delay, FaultKind::Throw, FaultKind::Slow, FaultKind::Crash];

/// A bare timer makes no promises, so a search of it has nothing to look for.
fn has_promises(scenario: &Scenario) -> bool {
    !crate::timers::settings::is_timers(scenario)
}

pub static KINDS: Setting<Vec<FaultKind>> = Setting::new("search.kinds", Shape::List(&Shape::Choice(FaultKind::NAMES)))
    .or_else(|_| Value::List(USUAL_KINDS.map(Value::from).into()))
    .when(has_promises);
pub static DURATIONS: Setting<Vec<Millis>> =
    Setting::new("search.durations", Shape::List(&Shape::Duration { min: 1, max: LONGEST as i64 }))
        .or_else(|_| Value::List([5, 90].map(|seconds| Value::Duration(seconds * SECOND as i64)).into()))
        .when(has_promises);
pub static EVENTS: Setting<u32> = Setting::number("search.events", 1, 10_000).or(1_000).when(has_promises);

pub static PART: Part = Part { settings: &[&KINDS.spec, &DURATIONS.spec, &EVENTS.spec], check, ..Part::EMPTY };

/// An empty list would make every promise hold, with nothing tried.
fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if scenario.get(&KINDS).is_empty() {
        return Err(Refusal::new("problem.search-needs-kinds", &KINDS.spec));
    }
    if !(1..=MOST_DURATIONS).contains(&scenario.get(&DURATIONS).len()) {
        return Err(Refusal::new("problem.search-needs-durations", &DURATIONS.spec).with("most", MOST_DURATIONS));
    }
    Ok(())
}

/// What a search tries. "Holds" means nothing without them.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// The most that it adds to one run.
    pub faults: u32,
    /// In the order of [`FaultKind::ALL`].
    pub kinds: Vec<FaultKind>,
    /// Shortest first.
    pub durations: Vec<Millis>,
    /// Faults are added among this many first events of a run, which is what ends the search of an endless retry.
    pub events: u32,
}

impl Bounds {
    pub fn new(scenario: &Scenario, faults: u32) -> Self {
        let asked_for = scenario.get(&KINDS);
        let kinds = FaultKind::ALL.iter().copied().filter(|kind| asked_for.contains(kind)).collect();
        let mut durations: Vec<Millis> = Vec::new();
        for duration in scenario.get(&DURATIONS) {
            if let Err(place) = durations.binary_search(&duration) {
                durations.insert(place, duration);
            }
        }
        Self { faults: faults.min(MOST_FAULTS), kinds, durations, events: scenario.get(&EVENTS) }
    }

    /// Every kind at every length, shortest first.
    pub(super) fn blows(&self) -> Vec<Blow> {
        let is_instant = |kind: &FaultKind| matches!(kind, FaultKind::Drop | FaultKind::Throw);
        let mut blows: Vec<Blow> = self.kinds.iter().copied().filter(is_instant).map(Blow::new).collect();
        for &duration in &self.durations {
            for usual in self.kinds.iter().copied().filter(|kind| !is_instant(kind)).map(Blow::new) {
                let by = duration as i64;
                match usual.kind {
                    FaultKind::Delay | FaultKind::Duplicate | FaultKind::Slow => blows.push(Blow { by, ..usual }),
                    FaultKind::Clock => blows.extend([by, -by].map(|by| Blow { by, ..usual })),
                    _ => blows.push(Blow { lasts: Some(duration), ..usual }),
                }
            }
        }
        blows
    }
}
