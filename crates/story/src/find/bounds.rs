//! The reader's choice of bounds, as an address holds it: `1`, or `2_any.5s.20m_drop.crash`. The
//! parts are the most faults, the lengths and the kinds. One that is empty, or makes no sense, is
//! left to the scenario.

use halfwheel_shop::settings::search::{ANY_UP_TO, MAX_DURATIONS};
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::scenario::{Scenario, duration};
use halfwheel_sim::search::Bounds;
use halfwheel_sim::time::{MAX_DURATION, Millis};

const DEFAULT_FAULTS: u32 = 2;
pub const MAX_FAULTS: u32 = 3;
const ANY_LENGTH: &str = "any";

pub fn own(scenario: &Scenario) -> Bounds {
    halfwheel_shop::search::bounds(scenario, DEFAULT_FAULTS)
}

pub fn read(scenario: &Scenario, written: &str) -> Bounds {
    let mut bounds = own(scenario);
    let mut parts = written.split('_');
    let [faults, lengths, kinds] = [(); 3].map(|()| parts.next().unwrap_or_default());
    if let Some(faults) = faults.parse().ok().filter(|faults| (1..=MAX_FAULTS).contains(faults)) {
        bounds.faults = faults;
    }
    let listed: Vec<_> = lengths.split('.').filter_map(read_length).take(MAX_DURATIONS).collect();
    if !listed.is_empty() {
        bounds.any_up_to = lengths.split('.').any(|part| part == ANY_LENGTH).then_some(ANY_UP_TO);
        bounds.durations.clear();
        for length in listed {
            bounds.add_duration(length);
        }
    }
    let is_named = |kind: &FaultKind| kinds.split('.').any(|name| name == kind.name());
    let named: Vec<_> = FaultKind::ALL.iter().copied().filter(is_named).collect();
    if !named.is_empty() {
        bounds.kinds = named;
    }
    bounds
}

fn read_length(text: &str) -> Option<Millis> {
    let millis = Millis::try_from(duration::parse(text).ok()?).ok()?;
    (1..=MAX_DURATION).contains(&millis).then_some(millis)
}

/// Writes the parts in which `bounds` differ from `own`, the scenario's.
pub fn write(own: &Bounds, bounds: &Bounds) -> String {
    let changed = parts(bounds).into_iter().zip(parts(own));
    let changed = changed.map(|(part, default)| if part == default { String::new() } else { part });
    changed.collect::<Vec<_>>().join("_").trim_end_matches('_').into()
}

fn parts(bounds: &Bounds) -> [String; 3] {
    let any = bounds.any_up_to.map(|_| ANY_LENGTH.into());
    let listed = bounds.durations.iter().map(|length| duration::print(*length as i64));
    let lengths: Vec<String> = any.into_iter().chain(listed).collect();
    let kinds: Vec<_> = bounds.kinds.iter().map(|kind| kind.name()).collect();
    [bounds.faults.to_string(), lengths.join("."), kinds.join(".")]
}
