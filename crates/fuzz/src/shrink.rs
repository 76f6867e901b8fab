//! Makes a scenario with a defect as small as it can be, for a person to read.

use halfwheel_shop::settings::common::SETTLE;
use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::Scenario;

use crate::edit::is_valid;

/// Removes entries and keys for as long as the scenario keeps its defect.
pub fn shrink(mut scenario: Scenario, has_defect: impl Fn(&Scenario) -> bool) -> Scenario {
    while let Some(smaller) =
        reductions(&scenario).into_iter().find(|smaller| is_valid(smaller) && has_defect(smaller))
    {
        scenario = smaller;
    }
    scenario
}

fn reductions(scenario: &Scenario) -> Vec<Scenario> {
    let mut reductions = Vec::new();
    let mut add = |edit: &dyn Fn(&mut Scenario)| {
        let mut smaller = scenario.clone();
        edit(&mut smaller);
        reductions.push(smaller);
    };
    let entries = || {
        part::lists()
            .flat_map(|list| (0..scenario.entries(list).len()).map(move |index| (list, index)))
    };
    for (list, index) in entries() {
        add(&|scenario| drop(scenario.entries_mut(list).remove(index)));
    }
    // Without `settle` a run only gets longer.
    for (spec, _) in scenario.keys.iter().filter(|(spec, _)| spec.key != SETTLE.spec.key) {
        add(&|scenario| scenario.keys.unset(spec));
    }
    for (list, index) in entries() {
        for (spec, _) in scenario.entries(list)[index].iter() {
            add(&|scenario| scenario.entries_mut(list)[index].unset(spec));
        }
    }
    reductions
}
