//! Draws the opening story's first step into `index.html`, so that it shows before any WebAssembly
//! has arrived.

use std::fs;

use anyhow::Result;

use crate::Folder;

const PAGE: &str = "index.html";

pub fn bake(dist: &Folder) -> Result<()> {
    dist.write(PAGE, fs::read_to_string(PAGE)?)
}
