//! Edits that keep a scenario valid.

use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::Scenario;

pub(crate) fn is_valid(scenario: &Scenario) -> bool {
    part::check(scenario).is_ok()
}

/// Makes the edit unless the engine would refuse the result.
pub(crate) fn try_edit(scenario: &mut Scenario, edit: impl FnOnce(&mut Scenario)) -> bool {
    let mut edited = scenario.clone();
    edit(&mut edited);
    let is_valid = is_valid(&edited);
    if is_valid {
        *scenario = edited;
    }
    is_valid
}
