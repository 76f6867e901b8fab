//! Compares what a real system did with the engine's report.

use serde_json::Value;

/// Every place where `report` departs from `observed`, as a line for a person.
///
/// Fields that were not observed are ignored. Lists must match in length and order. A number under
/// a key that ends in `_ms` may be `within_ms` away. Where the real system races, `{"one_of": […]}`
/// lists what it may do.
pub fn differences(observed: &Value, report: &Value, within_ms: u64) -> Vec<String> {
    let mut comparison = Comparison { within_ms, found: Vec::new() };
    comparison.walk("", observed, report);
    comparison.found
}

struct Comparison {
    within_ms: u64,
    found: Vec<String>,
}

impl Comparison {
    fn walk(&mut self, path: &str, real: &Value, engine: &Value) {
        match (real, engine) {
            (Value::Object(fields), Value::Object(engine_fields))
                if !fields.contains_key("one_of") =>
            {
                for (key, value) in fields {
                    match engine_fields.get(key) {
                        Some(engine_value) => {
                            self.walk(&format!("{path}.{key}"), value, engine_value)
                        }
                        None => self.found.push(format!(
                            "{path}.{key}: real {value}, not in the engine's report"
                        )),
                    }
                }
            }
            (Value::Array(items), Value::Array(engine_items))
                if items.len() == engine_items.len() && items.iter().all(Value::is_object) =>
            {
                for (index, (item, engine_item)) in items.iter().zip(engine_items).enumerate() {
                    self.walk(&format!("{path}[{index}]"), item, engine_item);
                }
            }
            _ if agree(real, engine, if path.ends_with("_ms") { self.within_ms } else { 0 }) => {}
            _ => self.found.push(format!("{path}: real {real}, engine {engine}")),
        }
    }
}

fn agree(real: &Value, engine: &Value, slack: u64) -> bool {
    if let Some(allowed) = real["one_of"].as_array() {
        return allowed.iter().any(|outcome| agree(outcome, engine, slack));
    }
    if let (Some(items), Some(others)) = (real.as_array(), engine.as_array()) {
        return items.len() == others.len()
            && items.iter().zip(others).all(|(item, other)| agree(item, other, slack));
    }
    real.as_i64()
        .zip(engine.as_i64())
        .map_or(real == engine, |(real, engine)| real.abs_diff(engine) <= slack)
}
