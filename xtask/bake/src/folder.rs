//! Where baked files go.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn at(path: &str) -> Self {
        Self(path.into())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }
}
