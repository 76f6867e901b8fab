//! The cases that run a reader's Java: where their code comes from, and what they leave behind.

use std::fs;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::here;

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
