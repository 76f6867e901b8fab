//! The lessons, a file for each one and language, so that a reader downloads only what they open.

use std::path::Path;

use anyhow::Result;
use halfwheel_course::{Course, Files, site};
use halfwheel_picture::course::Script;
use halfwheel_picture::{Lang, Words};

use crate::Folder;

pub fn bake(dist: &Folder) -> Result<()> {
    let course = Course::read(&Files::in_folder(Path::new("lessons"))?)?;
    for lang in Lang::ALL {
        for script in site::scripts(&course, &Words::built_in(lang)) {
            dist.write(&Script::path(&script.id, lang), &script.write())?;
        }
    }
    Ok(())
}
