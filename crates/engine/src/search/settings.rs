//! The keys of `[search]`, and the bounds that they set.

use crate::kernel::Blow;
use crate::scenario::fault::FaultKind;
use crate::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use crate::shop::inputs;
use crate::time::{LONGEST, Millis, SECOND};

/// More would not end in anyone's lifetime, on any scenario that has a place for them.
pub const MOST_FAULTS: u32 = 8;
pub const MOST_DURATIONS: usize = 8;

/// With no `search.durations`, one fault is tried at any length up to this.
pub const ANY_UP_TO: Millis = 90 * SECOND;

const USUAL_KINDS: [FaultKind; 8] = [
    FaultKind::Drop,
    FaultKind::Delay,
    FaultKind::Duplicate,
    FaultKind::Throw,
    FaultKind::Slow,
    FaultKind::Crash,
    FaultKind::Pause,
    FaultKind::Partition,
];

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
    /// A run with one fault also gets every length up to this that changes the order of events.
    pub any_up_to: Option<Millis>,
    /// Whether it may add a payment, and whether one more order. Neither counts as a fault.
    pub payment: bool,
    pub second_order: bool,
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
        Self {
            faults: faults.min(MOST_FAULTS),
            kinds,
            durations,
            any_up_to: scenario.keys.given(&DURATIONS.spec).is_none().then_some(ANY_UP_TO),
            payment: inputs::takes_payments(scenario),
            second_order: inputs::has_room_for_an_order(scenario),
            events: scenario.get(&EVENTS),
        }
    }

    /// The longest that an added fault lasts.
    pub fn longest(&self) -> Millis {
        self.durations.last().copied().max(self.any_up_to).unwrap_or(0)
    }

    /// The faults with no length, and then every other kind at each of `durations`, shortest first.
    pub(super) fn blows(&self) -> Vec<Blow> {
        let usual = || self.kinds.iter().copied().map(Blow::new);
        let is_instant = |blow: &Blow| !blow.has_length() || blow.kind == FaultKind::Duplicate;
        let mut blows: Vec<Blow> = usual().filter(is_instant).collect();
        for &duration in &self.durations {
            for blow in usual().filter(|blow| blow.has_length()) {
                blows.push(blow.lasting(duration as i64));
                if blow.kind == FaultKind::Clock {
                    blows.push(blow.lasting(-(duration as i64)));
                }
            }
        }
        blows
    }
}
