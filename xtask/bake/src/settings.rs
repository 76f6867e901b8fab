//! The table of settings, by the headings of a scenario file.

use halfwheel_shop::settings::part;
use halfwheel_sim::scenario::List;

/// The name of each table and list, after the empty name of the top level.
pub fn tables() -> Vec<&'static str> {
    let mut tables = vec![""];
    for spec in part::settings() {
        if !tables.contains(&spec.table()) {
            tables.push(spec.table());
        }
    }
    tables
}

pub fn list_named(name: &str) -> Option<&'static List> {
    part::lists().find(|list| list.name == name)
}
