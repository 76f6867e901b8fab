//! The cases that run a reader's Java: where their code comes from, and what they leave behind.

use std::fs;

use anyhow::{Context, Result};
use halfwheel_shop::{OWN_TABLE, Run};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Panel, Tone};
use serde_json::{Value, json};

use crate::here;

const BUILT_IN_TABLES: [&str; 2] = ["consume_record", "transaction_log"];
const REDIS_PANEL: &str = "panel.redis-keys";

/// The settings of the first example, with the files of all of them joined as its `code`. Each is
/// named as its folder and its version, such as `01-redis-key-first/flawed`.
pub fn scenario_of(examples: &[&str]) -> Result<Value> {
    let folder = here("../../crates/story/java-examples");
    let files: Vec<_> =
        examples.iter().map(|name| folder.join(name).with_extension("java")).collect();
    let settings = files[0].with_file_name("scenario.toml");
    let mut scenario =
        if settings.exists() { toml::from_str(&fs::read_to_string(settings)?)? } else { json!({}) };
    let mut code = String::new();
    for file in &files {
        code +=
            &fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    }
    scenario["code"] = code.into();
    Ok(scenario)
}

/// The engine's report, with each order's `guarantees`, and with the committed `rows` and the live
/// `redis` keys that the stage shows when the run ends.
pub fn report(scenario: &Scenario) -> Result<Value> {
    let run = Run::new(scenario);
    let end = run.moment(u32::MAX, run.report.end_ms);
    let mut report: Value = serde_json::from_str(&run.report.to_json())?;
    for order in report["orders"].as_array_mut().into_iter().flatten() {
        for (promise, _) in &end.promises {
            let is_broken = run.report.broken.iter().any(|(breach, label)| {
                breach.promise == *promise && label.as_deref() == order["id"].as_str()
            });
            order["guarantees"][promise.name()] = json!(!is_broken);
        }
    }
    let mut rows = Vec::new();
    let mut keys = Vec::new();
    for panel in end.nodes.iter().flat_map(|node| &node.panels) {
        if panel.key == OWN_TABLE || BUILT_IN_TABLES.contains(&panel.real_name) {
            for (key, value) in entries(panel, &run) {
                // A row that has only a key has it as its value too.
                let value = value.unwrap_or_else(|| key.clone());
                let value = value.parse::<i64>().map_or_else(|_| json!(value), Value::from);
                rows.push(json!({ "table": panel.real_name, "key": key, "value": value }));
            }
        } else if panel.key == REDIS_PANEL {
            // The panel leaves its values out if all are "1".
            let entries = entries(panel, &run).into_iter();
            keys.extend(entries.map(
                |(key, value)| json!({ "key": key, "value": value.as_deref().unwrap_or("1") }),
            ));
        }
    }
    rows.sort_by_key(|row| (row["table"].to_string(), row["key"].to_string()));
    keys.sort_by_key(|key| key["key"].to_string());
    report["rows"] = rows.into();
    report["redis"] = keys.into();
    Ok(report)
}

/// The key of each solid row of a panel, and its value if the panel shows one.
fn entries(panel: &Panel, run: &Run) -> Vec<(String, Option<String>)> {
    let Body::Table { columns, rows, .. } = &panel.body else { return Vec::new() };
    let text = |cell: &Arg| match cell {
        Arg::Entity(order) => Some(run.cast().entities.label(*order)),
        Arg::Number(number) => Some(number.to_string()),
        Arg::Text(text) => Some(text.clone()),
        _ => None,
    };
    let has_values = matches!(columns.get(1), Some(&"value" | &"state"));
    let solid = rows.iter().filter(|row| row.tone == Tone::Solid);
    solid
        .map(|row| {
            let value = row.values.get(1).filter(|_| has_values).and_then(text);
            (text(&row.values[0]).unwrap_or_default(), value)
        })
        .collect()
}
