//! The page's text, a file for each language, so that a reader downloads only one.

use anyhow::Result;
use halfwheel_text::{Lang, source};

use crate::Folder;

const END_OF_RECORD: char = '\u{1e}';
/// The command's text, and what the build itself puts into markup.
const NOT_FOR_THE_PAGE: [&str; 3] = ["baked.", "cli.", "compare."];

pub fn bake(dist: &Folder) -> Result<()> {
    for lang in Lang::ALL {
        let records = source(lang).split_inclusive(END_OF_RECORD);
        let for_page: String = records
            .filter(|record| !NOT_FOR_THE_PAGE.iter().any(|part| record.starts_with(part)))
            .collect();
        dist.write(&format!("text/{}.txt", lang.code()), for_page)?;
    }
    Ok(())
}
