//! Starts the simulator's search on a scenario, which must have passed
//! [`crate::settings::part::check`].

mod inputs;
mod json;

use std::sync::Arc;

use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_sim::search::{Bounds, MAX_FAULTS, Search, Variation};
use inputs::OrderVariation;
pub use inputs::{PAYMENT, SECOND_ORDER};
pub use json::to_json;

use crate::assembly;
use crate::settings::search::{ANY_UP_TO, DURATIONS, EVENTS, KINDS};

/// The scenario's own bounds.
pub fn bounds(scenario: &Scenario, faults: u32) -> Bounds {
    let asked_for = scenario.get(&KINDS);
    let mut bounds = Bounds {
        faults: faults.min(MAX_FAULTS),
        kinds: FaultKind::ALL.iter().copied().filter(|kind| asked_for.contains(kind)).collect(),
        durations: Vec::new(),
        any_up_to: scenario.keys.given(&DURATIONS.spec).is_none().then_some(ANY_UP_TO),
        inputs: Vec::new(),
        events: scenario.get(&EVENTS),
    };
    for duration in scenario.get(&DURATIONS) {
        bounds.add_duration(duration);
    }
    if inputs::takes_payments(scenario) {
        bounds.inputs.push(PAYMENT);
    }
    if inputs::has_room_for_an_order(scenario) {
        bounds.inputs.push(SECOND_ORDER);
    }
    bounds
}

/// A search within the scenario's own bounds.
pub fn start(scenario: &Scenario, faults: u32) -> Search {
    start_within(scenario, bounds(scenario, faults))
}

pub fn start_within(scenario: &Scenario, bounds: Bounds) -> Search {
    let variations = variations(scenario, &bounds);
    Search::new(assembly::world(scenario), bounds, variations)
}

/// A search that simulates every run to its end. Tests and benchmarks compare [`start`] with it.
pub fn start_without_memo(scenario: &Scenario, faults: u32) -> Search {
    let bounds = bounds(scenario, faults);
    let variations = variations(scenario, &bounds);
    Search::without_memo(assembly::world(scenario), bounds, variations)
}

fn variations(scenario: &Scenario, bounds: &Bounds) -> Vec<Arc<dyn Variation>> {
    let mut variations = Vec::new();
    if bounds.may_add(PAYMENT) {
        variations.extend(OrderVariation::payments(scenario));
    }
    if bounds.may_add(SECOND_ORDER) {
        variations.extend(OrderVariation::orders(scenario));
    }
    variations.into_iter().map(|variation| Arc::new(variation) as _).collect()
}
