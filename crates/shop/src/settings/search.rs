//! The keys of `[search]`.

use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use halfwheel_sim::time::{MAX_DURATION, Millis, SECOND};

use super::timers::is_timers;

pub const MAX_DURATIONS: usize = 8;

/// With no `search.durations`, one fault is tried at any length up to this.
pub const ANY_UP_TO: Millis = 90 * SECOND;

const DEFAULT_KINDS: [FaultKind; 8] = [
    FaultKind::Drop,
    FaultKind::Delay,
    FaultKind::Duplicate,
    FaultKind::Throw,
    FaultKind::Slow,
    FaultKind::Crash,
    FaultKind::Pause,
    FaultKind::Partition,
];

pub static KINDS: Setting<Vec<FaultKind>> =
    Setting::new("search.kinds", Shape::List(&Shape::Choice(FaultKind::NAMES)))
        .or_else(|_| Value::List(DEFAULT_KINDS.map(Value::from).into()))
        .when(has_promises);

pub static DURATIONS: Setting<Vec<Millis>> = Setting::new(
    "search.durations",
    Shape::List(&Shape::Duration { min: 1, max: MAX_DURATION as i64 }),
)
.or_else(|_| Value::List([5, 90].map(|seconds| Value::Duration(seconds * SECOND as i64)).into()))
.when(has_promises);

pub(crate) static EVENTS: Setting<u32> =
    Setting::number("search.events", 1, 10_000).or(1_000).when(has_promises);

pub(super) static PART: Part =
    Part { settings: &[&KINDS.spec, &DURATIONS.spec, &EVENTS.spec], check, ..Part::EMPTY };

/// A bare timer makes no promises, so a search of it has nothing to look for.
fn has_promises(scenario: &Scenario) -> bool {
    !is_timers(scenario)
}

/// An empty list would make every promise hold, with nothing tried.
fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if scenario.get(&KINDS).is_empty() {
        return Err(Refusal::new("problem.search-needs-kinds", &KINDS.spec));
    }
    if !(1..=MAX_DURATIONS).contains(&scenario.get(&DURATIONS).len()) {
        return Err(Refusal::new("problem.search-needs-durations", &DURATIONS.spec)
            .with("most", MAX_DURATIONS));
    }
    Ok(())
}
