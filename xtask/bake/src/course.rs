//! The lessons, a file for each one and language, so that a reader downloads only what they open.

use std::path::Path;

use anyhow::Result;
use halfwheel_course::{Course, Files, site};
use halfwheel_text::{Lang, Words};
use halfwheel_view::course::{CourseMap, Lesson};
use halfwheel_view::protocol::encode;

use crate::Folder;

pub fn bake(dist: &Folder) -> Result<()> {
    let course =
        Course::read(&Files::in_folder(Path::new("lessons"))?, &Words::built_in(Lang::En))?;
    for lang in Lang::ALL {
        let words = Words::built_in(lang);
        dist.write(&CourseMap::path(lang), encode(&site::map(&course, &words)))?;
        for lesson in course.lessons() {
            let baked = site::lesson(&course, lesson, &words);
            dist.write(&Lesson::path(&lesson.id, lang), encode(&baked))?;
        }
    }
    Ok(())
}
