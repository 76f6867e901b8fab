//! Fault-free shops for the sweep: every pairing, with the settings that decide which faults it
//! survives.

use halfwheel_shop::settings::code::CODE;
use halfwheel_shop::settings::common::{KIND, LATENCY, SETTLE, UNTIL};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::search::KINDS;
use halfwheel_shop::settings::shop::TIMEOUT_AFTER;
use halfwheel_shop::settings::stock::{DEDUPE, Dedupe};
use halfwheel_sim::scenario::{Scenario, Value};
use halfwheel_sim::time::{MINUTE, SECOND};

use crate::edit::try_edit;
use crate::generate::pairings;
use crate::rng::Rng;

/// Seeds take the pairings in turn. The first pass has the defaults and a unique key, and later
/// passes random settings.
pub fn design(seed: u64) -> Scenario {
    static PAIRINGS: std::sync::LazyLock<Vec<Scenario>> = std::sync::LazyLock::new(pairings);
    let rng = &mut Rng::new(seed);
    let mut design = PAIRINGS[seed as usize % PAIRINGS.len()].clone();
    let is_first_pass = (seed as usize) < PAIRINGS.len();
    // A shop with no dedupe fails so easily that it would hide every subtler miss.
    if (DEDUPE.spec.applies)(&design) {
        let dedupe =
            if is_first_pass || rng.one_in(2) { Dedupe::UniqueKey } else { *rng.pick(Dedupe::ALL) };
        design.keys.set(&DEDUPE.spec, dedupe.into());
    }
    if is_first_pass {
        return design;
    }
    design.keys.set(&SETTLE.spec, Value::Duration(5 * MINUTE as i64));
    if (TIMEOUT_AFTER.spec.applies)(&design) && rng.one_in(2) {
        design.keys.set(
            &TIMEOUT_AFTER.spec,
            Value::Duration((*rng.pick(&[1, 5, 30, 45]) * SECOND) as i64),
        );
    }
    let is_fixed = |key: &str| {
        key.starts_with("search.")
            || [CODE.spec.key, KIND.spec.key, UNTIL.spec.key, LATENCY.spec.key].contains(&key)
    };
    for spec in part::settings().filter(|spec| part::lists().all(|list| list.name != spec.table()))
    {
        if (spec.applies)(&design)
            && !is_fixed(spec.key)
            && design.keys.given(spec).is_none()
            && rng.one_in(8)
        {
            let value = rng.value(spec.shape);
            try_edit(&mut design, |design| design.keys.set(spec, value));
        }
    }
    // With one kind alone, no easier failure stands in for the one that the search might miss.
    if rng.one_in(2) {
        let kind = *rng.pick(&design.get(&KINDS));
        design.keys.set(&KINDS.spec, Value::List(vec![kind.into()]));
    }
    design
}
