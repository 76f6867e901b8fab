//! Plays cases on the real system and saves what it did.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::system::Driver;
use crate::{Case, Recording, System, install, sandbox};

/// Only a void run is repeated. The engine is never consulted here, so a disagreement cannot be
/// retried away.
const ATTEMPTS: usize = 5;

/// A line of a driver's `results.jsonl`.
#[derive(Deserialize)]
#[serde(untagged)]
enum DriverResult {
    Observed { name: String, version: String, observed: Value },
    Void { name: String, void: String },
}

/// Records `wanted` anew, and returns the names of those that had no valid run. These keep their
/// old recording.
pub fn record(system: System, wanted: &[Case]) -> Result<Vec<String>> {
    let all_cases = Case::all(system)?;
    let mut recording = Recording::read(system)?;
    let mut left: Vec<&Case> = wanted.iter().collect();
    let drivers: BTreeSet<_> = wanted.iter().map(|case| system.batch_of(case).0).collect();
    let install = |driver| Ok((driver, install::driver(driver)?));
    let class_paths: BTreeMap<_, _> = drivers.into_iter().map(install).collect::<Result<_>>()?;
    for _ in 0..ATTEMPTS {
        for (driver, batch) in batches(system, &left) {
            eprintln!(
                "{}: playing {} of the {} cases left",
                system.name(),
                batch.len(),
                left.len()
            );
            for outcome in play(system, driver, &class_paths[&driver], &batch)? {
                match outcome {
                    DriverResult::Void { name, void } => {
                        eprintln!("{}: {name} is void: {void}", system.name())
                    }
                    DriverResult::Observed { name, version, observed } => {
                        if let Some(index) = left.iter().position(|case| case.name == name) {
                            recording.insert(left.remove(index), version, observed);
                        }
                    }
                }
            }
            recording.write(&all_cases)?;
        }
    }
    Ok(left.iter().map(|case| case.name.clone()).collect())
}

fn batches<'a>(system: System, cases: &[&'a Case]) -> Vec<(Driver, Vec<&'a Case>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &case in cases {
        groups.entry(system.batch_of(case)).or_default().push(case);
    }
    let mut batches = Vec::new();
    for ((driver, _), group) in groups {
        batches.extend(group.chunks(driver.most_cases).map(|batch| (driver, batch.to_vec())));
    }
    batches
}

fn play(
    system: System,
    driver: Driver,
    class_path: &str,
    batch: &[&Case],
) -> Result<Vec<DriverResult>> {
    let folder = install::folder(&format!("runs/{}", system.name()))?;
    clear(&folder)?;
    let cases: Vec<_> =
        batch.iter().map(|case| json!({ "name": case.name, "scenario": case.scenario })).collect();
    fs::write(folder.join("job.json"), json!({ "cases": cases }).to_string())?;
    let ending = sandbox::run(driver, class_path, &folder);
    let results = fs::read_to_string(folder.join("results.jsonl")).unwrap_or_default();
    // A driver that got some way is worth another attempt; one that played nothing is not.
    if results.is_empty() {
        ending?;
    }
    Ok(results.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

fn clear(folder: &Path) -> std::io::Result<()> {
    fs::remove_dir_all(folder)?;
    fs::create_dir(folder)
}
