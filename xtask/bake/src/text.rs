//! The page's text, a file for each language, so that a reader downloads only one.

use anyhow::Result;
use halfwheel_picture::{Lang, words};

use crate::Folder;

pub fn bake(dist: &Folder) -> Result<()> {
    Lang::ALL.iter().try_for_each(|&lang| dist.write(&format!("text/{}.txt", lang.code()), words::source(lang)))
}
