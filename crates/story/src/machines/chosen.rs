//! The stores that an author has chosen to show or to hide, with `[[store]]`.

use halfwheel_shop::OWN_TABLE;
use halfwheel_shop::language::same_name;
use halfwheel_shop::settings::figure::{STORE_NAME, STORE_NODE, STORE_SHOW, STORES};
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_view::head::{Relevance, Section};

use crate::Localizer;

/// What `[[store]]` calls the section with this key. A reader's own table goes by its name.
pub fn store_name(key: &str) -> &str {
    match key.split_once(' ') {
        Some((kind, table)) if OWN_TABLE.strip_prefix("panel.") == Some(kind) => table,
        Some((kind, _)) => kind,
        None => key,
    }
}

pub fn names_store(scenario: &Scenario, entry: &Entry, node: &str, name: &str) -> bool {
    scenario.get_in(entry, &STORE_NODE) == node
        && same_name(&scenario.get_in(entry, &STORE_NAME), name)
}

pub(super) fn apply(
    localizer: Localizer,
    node: NodeId,
    mut sections: Vec<Section>,
) -> Vec<Section> {
    let scenario = localizer.scenario;
    let node = localizer.cast.name(node);
    sections.retain_mut(|section| {
        let mut entries = scenario.entries(&STORES).iter();
        let Some(entry) =
            entries.rfind(|entry| names_store(scenario, entry, &node, store_name(&section.key)))
        else {
            return true;
        };
        section.relevance = Relevance::Always;
        scenario.get_in(entry, &STORE_SHOW)
    });
    sections
}
