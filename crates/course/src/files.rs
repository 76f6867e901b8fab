//! The course's files, from a disk or built in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use halfwheel_view::course::Lesson;
use walkdir::WalkDir;

/// The text of each file, by its path below the course's folder, with `/` between names.
pub struct Files(BTreeMap<String, String>);

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(path, text)| (path.into(), text.into())).collect())
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(folder).min_depth(2).max_depth(3) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "md" || extension == "toml") {
                let text =
                    std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
                files.insert(path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"), text);
            }
        }
        Ok(Self(files))
    }

    pub(crate) fn text(&self, path: &str) -> Result<&str> {
        let text = self.0.get(path).with_context(|| format!("there is no file {path}"))?;
        Ok(text.trim_start_matches('\u{feff}'))
    }

    /// What follows `folder` in each path that starts with it.
    pub(crate) fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().filter_map(move |path| path.strip_prefix(folder))
    }

    /// The path, ending in `/`, and the id of each folder in a folder. They are in order of their
    /// numbers.
    pub(crate) fn folders(&self, parent: &str) -> Result<Vec<(String, String)>> {
        let names: BTreeSet<&str> =
            self.below(parent).filter_map(|rest| Some(rest.split_once('/')?.0)).collect();
        let mut folders = Vec::new();
        for name in names {
            let parts = name
                .split_once('-')
                .and_then(|(number, id)| Some((number.parse::<u32>().ok()?, id)));
            let (number, id) = parts.filter(|(_, id)| Lesson::is_id(id)).with_context(|| {
                format!("{parent}{name}: a folder is named like `10-two-writes`")
            })?;
            folders.push((number, format!("{parent}{name}/"), id.to_string()));
        }
        folders.sort();
        Ok(folders.into_iter().map(|(_, path, id)| (path, id)).collect())
    }
}
