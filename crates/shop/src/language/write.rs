//! Writes a scenario as short, tidy TOML that reads back equal.

use halfwheel_sim::scenario::{Entry, Scenario, Shape, Spec, write_pairs, write_value};

use crate::settings::part;

/// Writes only the keys that were given, in the order of the table of settings.
pub fn write(scenario: &Scenario) -> String {
    let mut text = String::new();
    let mut tables = vec![""];
    for spec in part::settings().filter(|spec| scenario.keys.given(spec).is_some()) {
        if !tables.contains(&spec.table()) {
            tables.push(spec.table());
        }
    }
    for table in tables {
        if !table.is_empty() {
            text += &format!("\n[{table}]\n");
        }
        let is_here = |spec: &Spec| spec.table() == table && !matches!(spec.shape, Shape::Table);
        write_keys(&mut text, &scenario.keys, table, &is_here);
    }
    for (spec, pairs) in scenario.keys.iter().filter(|(spec, _)| matches!(spec.shape, Shape::Table))
    {
        text += &format!("\n[{}]\n", spec.key);
        text.extend(write_pairs(pairs).into_iter().map(|pair| pair + "\n"));
    }
    for list in part::lists() {
        for entry in scenario.entries(list) {
            text += &format!("\n[[{}]]\n", list.name);
            write_keys(&mut text, entry, list.name, &|spec| spec.table() == list.name);
            write_keys(&mut text, entry, list.name, &|spec| spec.table() != list.name);
        }
    }
    text.trim_start().into()
}

fn write_keys(text: &mut String, entry: &Entry, heading: &str, wanted: &dyn Fn(&Spec) -> bool) {
    for spec in part::settings() {
        if let Some(value) = entry.given(spec).filter(|_| wanted(spec)) {
            let key = if spec.table() == heading { spec.name() } else { spec.key };
            *text += &format!("{key} = {}\n", write_value(spec.shape, value));
        }
    }
}
