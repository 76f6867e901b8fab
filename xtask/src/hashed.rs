//! Names that carry a hash of the file's content, so that a cache may keep a file for ever and the
//! page can check it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::layout::{EMBED, PAGE, SCHEMA, SECOND_LIST};
use crate::shell::{files_below, read, write};

/// Other sites link to these names. The one-file build is written later, and keeps its name too.
const FIXED: [&str; 3] = [PAGE, EMBED, SCHEMA];
/// The names in these folders are listed in a file of their own, which keeps them out of the first
/// download.
const LISTED_APART: [&str; 2] = ["compare/", "course/"];

/// The hashed name of each file, by its plain name.
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// Hashes the files in `dist`, and writes the second list there.
    pub fn of(dist: &Path) -> Result<Self> {
        let mut names = Self(BTreeMap::new());
        for plain in files_below(dist)?.iter().filter(|name| !FIXED.contains(&name.as_str())) {
            names.add(dist, plain)?;
        }
        write(dist.join(SECOND_LIST), names.list(true))?;
        names.add(dist, SECOND_LIST)?;
        Ok(names)
    }

    fn add(&mut self, dist: &Path, plain: &str) -> Result<()> {
        self.0.insert(plain.into(), name_with_hash(plain, &read(dist.join(plain))?)?);
        Ok(())
    }

    pub fn get(&self, plain: &str) -> Result<&str> {
        self.0.get(plain).map(String::as_str).with_context(|| format!("the site has no {plain}"))
    }

    /// The list in the page. It has the second list's name, so it changes whenever any file does.
    pub fn first_list(&self) -> String {
        self.list(false)
    }

    fn list(&self, apart: bool) -> String {
        let is_listed =
            |name: &&str| LISTED_APART.iter().any(|folder| name.starts_with(folder)) == apart;
        self.0.values().map(String::as_str).filter(is_listed).collect::<Vec<_>>().join(" ")
    }

    pub fn rename_files(&self, dist: &Path) -> Result<()> {
        self.0.iter().try_for_each(|(plain, hashed)| {
            fs::rename(dist.join(plain), dist.join(hashed))
                .with_context(|| format!("cannot rename {plain}"))
        })
    }
}

fn name_with_hash(plain: &str, content: &[u8]) -> Result<String> {
    let (stem, extension) =
        plain.rsplit_once('.').with_context(|| format!("{plain} needs an extension"))?;
    Ok(format!("{stem}.{}.{extension}", hash(content)))
}

/// 32-bit FNV-1a, as in `boot.js`, which says why it is not SHA-256.
pub fn hash(content: &[u8]) -> String {
    let hash = content
        .iter()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

/// The value of a tag's `integrity` attribute.
pub fn integrity(path: &Path) -> Result<String> {
    Ok(format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(read(path)?))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_carries_the_published_fnv_1a_hash_of_its_content() {
        assert_eq!(name_with_hash("text/en.txt", b"foobar").unwrap(), "text/en.bf9cf968.txt");
    }
}
