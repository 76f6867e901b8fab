//! Keeps the output of slow steps under `target/`, until their inputs change.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::layout::Finish;
use crate::shell::{Run, cargo, empty_folder, read_text, write};

pub struct Cache {
    target: PathBuf,
    home: PathBuf,
}

impl Cache {
    pub fn open(finish: Finish) -> Result<Self> {
        let metadata: Value =
            serde_json::from_str(&cargo("metadata --no-deps --format-version 1").text()?)?;
        let target = metadata["target_directory"].as_str().context("cargo names no target")?;
        let name = if finish.is_optimised() { "shipped" } else { "quick" };
        Ok(Self { target: target.into(), home: [target, "xtask", name].iter().collect() })
    }

    /// Cargo's target directory.
    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Returns the folder that `fill` has written from these files and folders, now or earlier.
    pub fn folder(
        &self,
        name: &str,
        inputs: &[impl AsRef<Path>],
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let folder = self.home.join(name);
        let stamp_file = folder.with_extension("stamp");
        let mut stamp = String::new();
        for input in inputs {
            stamp += &stamp_of(input.as_ref())?;
        }
        if folder.is_dir() && read_text(&stamp_file).is_ok_and(|kept| kept == stamp) {
            return Ok(folder);
        }
        write(&stamp_file, "")?;
        empty_folder(&folder)?;
        fill(&folder)?;
        write(stamp_file, stamp)?;
        Ok(folder)
    }
}

/// The name, size and time of change of a file, or of each file below a folder.
fn stamp_of(input: &Path) -> Result<String> {
    let mut stamp = String::new();
    for entry in WalkDir::new(input).sort_by_file_name() {
        let path = entry?.into_path();
        let file = fs::metadata(&path)?;
        if file.is_file() {
            writeln!(stamp, "{} {} {:?}", path.display(), file.len(), file.modified()?)?;
        }
    }
    Ok(stamp)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn a_step_runs_again_only_after_a_change_or_a_failure() {
        let home = std::env::temp_dir().join(format!("halfwheel-cache-{}", std::process::id()));
        let cache = Cache { target: home.clone(), home: home.clone() };
        let inputs = home.join("inputs");
        let has_run = || {
            let mut has_run = false;
            let fill = |_: &Path| {
                has_run = true;
                Ok(())
            };
            cache.folder("step", &[&inputs], fill).unwrap();
            has_run
        };

        write(inputs.join("a"), "one").unwrap();
        assert!(has_run());
        assert!(!has_run());
        write(inputs.join("b"), "two").unwrap();
        assert!(cache.folder("step", &[&inputs], |_| bail!("it broke")).is_err());
        fs::remove_file(inputs.join("b")).unwrap();
        assert!(has_run());
        fs::remove_dir_all(home).unwrap();
    }
}
