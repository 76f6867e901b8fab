//! What a real system did, as kept in `recordings/<system>.jsonl`: one case to a line.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Case, System, differences, here};

pub struct Recording {
    path: PathBuf,
    runs: BTreeMap<String, RealRun>,
}

#[derive(Serialize, Deserialize)]
struct RealRun {
    name: String,
    /// The version that the running system reported.
    version: String,
    scenario_hash: String,
    observed: Value,
}

impl Recording {
    /// Reads a system's recording, which is empty if nothing was recorded yet.
    pub fn read(system: System) -> Result<Self> {
        let path = here(&format!("recordings/{}.jsonl", system.name()));
        let text = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let runs = text
            .lines()
            .map(|line| serde_json::from_str(line).map(|run: RealRun| (run.name.clone(), run)));
        let runs = runs
            .collect::<Result<_, _>>()
            .with_context(|| format!("{} is damaged", path.display()))?;
        Ok(Self { path, runs })
    }

    /// Saves the recording, leaving out the runs of scenarios that have changed or gone.
    pub(crate) fn write(&self, cases: &[Case]) -> Result<()> {
        let mut text = String::new();
        for run in cases.iter().filter_map(|case| self.run_of(case)) {
            text += &(serde_json::to_string(run)? + "\n");
        }
        std::fs::write(&self.path, text)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub(crate) fn insert(&mut self, case: &Case, version: String, observed: Value) {
        let run = RealRun {
            name: case.name.clone(),
            version,
            scenario_hash: case.fingerprint(),
            observed,
        };
        self.runs.insert(case.name.clone(), run);
    }

    pub fn has(&self, case: &Case) -> bool {
        self.run_of(case).is_some()
    }

    pub fn versions(&self) -> BTreeSet<&str> {
        self.runs.values().flat_map(|run| run.version.split(", ")).collect()
    }

    /// Lists where the engine differs from the real system on a case.
    pub fn differences(&self, case: &Case) -> Vec<String> {
        self.differences_with(case, case).unwrap_or_else(|error| vec![error.to_string()])
    }

    /// Compares the engine's run of one case with the real run of another.
    pub fn differences_with(&self, real: &Case, simulated: &Case) -> Result<Vec<String>> {
        let run = self
            .run_of(real)
            .context("this scenario has no recording; run `cargo xtask conform --missing`")?;
        Ok(differences(&run.observed, &simulated.engine_report()?, real.within_ms))
    }

    fn run_of(&self, case: &Case) -> Option<&RealRun> {
        self.runs.get(&case.name).filter(|run| run.scenario_hash == case.fingerprint())
    }
}
