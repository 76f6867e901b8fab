//! The scenarios that are compared: those named in `scenarios/<system>.toml`, then the seeded ones.
//!
//! Each table of such a file is a scenario, laid over the table `every-case`. Some keys belong to
//! the harness: `within_ms` replaces the tolerance, and `each` maps a dotted key to a list of
//! values, making one case for each. `example` names a Java example, whose file is the `code` and
//! whose settings lie under the rest, and `and_example` adds a second file to that code.

use anyhow::{Context, Result, anyhow};
use serde_json::{Map, Value};

use crate::{System, here, java};

#[derive(Clone)]
pub struct Case {
    pub system: System,
    pub name: String,
    pub scenario: Value,
    pub within_ms: u64,
}

impl Case {
    pub(crate) fn new(system: System, name: String, mut scenario: Value) -> Self {
        let within_ms = take(&mut scenario, "within_ms").as_u64().unwrap_or(system.tolerance_ms());
        Self { system, name, scenario, within_ms }
    }

    pub fn all(system: System) -> Result<Vec<Self>> {
        let path = here(&format!("scenarios/{}.toml", system.name()));
        let context = || format!("cannot read {}", path.display());
        let text = std::fs::read_to_string(&path).with_context(context)?;
        let mut tables: Map<String, Value> = toml::from_str(&text).with_context(context)?;
        let base = tables.remove("every-case").unwrap_or_default();
        let mut cases = Vec::new();
        for (name, table) in tables {
            let mut scenario = base.clone();
            lay_over(&mut scenario, table);
            let each = take(&mut scenario, "each");
            let mut variants = vec![Self::new(system, name, scenario)];
            for (key, values) in each.as_object().into_iter().flatten() {
                let values =
                    values.as_array().with_context(|| format!("each.{key} is not a list"))?;
                variants = variants
                    .iter()
                    .flat_map(|case| values.iter().map(|value| case.variant(key, value)))
                    .collect();
            }
            cases.extend(variants);
        }
        for case in &mut cases {
            case.take_examples()?;
        }
        cases.extend(system.seeded_cases());
        Ok(cases)
    }

    fn take_examples(&mut self) -> Result<()> {
        let names = ["example", "and_example"].map(|key| take(&mut self.scenario, key));
        let names: Vec<&str> = names.iter().filter_map(Value::as_str).collect();
        if !names.is_empty() {
            let own = std::mem::replace(&mut self.scenario, java::scenario_of(&names)?);
            lay_over(&mut self.scenario, own);
        }
        Ok(())
    }

    /// The same case with one setting changed.
    pub fn variant(&self, dotted_key: &str, value: &Value) -> Self {
        let mut case = self.clone();
        *dotted_key.split('.').fold(&mut case.scenario, |table, key| &mut table[key]) =
            value.clone();
        case.name = format!(
            "{}/{}",
            self.name,
            value.as_str().map_or_else(|| value.to_string(), str::to_owned)
        );
        case
    }

    /// Writes the case as a scenario file.
    pub fn text(&self) -> String {
        toml::to_string(&self.scenario).expect("a scenario is a table without nulls")
    }

    /// Ties a recording to the scenario that was played.
    pub(crate) fn fingerprint(&self) -> String {
        let mut scenario = self.scenario.clone();
        scenario.sort_all_objects();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(scenario.to_string().as_bytes()))
    }

    /// Whether the case is a script of SQL statements, which tests the database model alone.
    pub(crate) fn is_sql_script(&self) -> bool {
        self.scenario["script"].is_array()
    }

    /// What `halfwheel run --json` prints for the case.
    pub(crate) fn engine_report(&self) -> Result<Value> {
        if self.is_sql_script() {
            return crate::sql_script::report(&self.scenario);
        }
        let scenario = halfwheel_shop::language::read(&self.text())
            .map_err(|problem| anyhow!("the engine refuses the scenario: {problem:?}"))?;
        if self.system == System::Java {
            return java::report(&scenario);
        }
        Ok(serde_json::from_str(&halfwheel_shop::report(&scenario).to_json())?)
    }
}

fn take(table: &mut Value, key: &str) -> Value {
    table.as_object_mut().and_then(|table| table.remove(key)).unwrap_or_default()
}

fn lay_over(base: &mut Value, top: Value) {
    match top {
        Value::Object(table) => {
            for (key, value) in table {
                lay_over(&mut base[key], value);
            }
        }
        value => *base = value,
    }
}
