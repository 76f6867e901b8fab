//! A teacher's own lesson: one file in one language, which needs no build.

use anyhow::{Context, Error, Result};
use halfwheel_prose::{LessonFile, Mistake};
use halfwheel_shop::link;
use halfwheel_text::Words;
use halfwheel_view::course as view;

use crate::check::form;
use crate::{Lesson, PerLanguage, site};

/// Saved progress knows a lesson by this much of its title.
const MAX_TITLE_BYTES: usize = 60;

/// Reads a parsed file, and refuses a lesson that could not be taken.
pub fn read(parsed: Result<LessonFile, Mistake>, words: &Words) -> Result<Lesson> {
    let LessonFile { prose, plan, scenarios } =
        parsed.map_err(|mistake| Error::msg(mistake.tell(words)))?;
    let title = prose.title.plain.bytes().take(MAX_TITLE_BYTES);
    let id = title.fold(String::from("own-"), |id, byte| format!("{id}{byte:02x}"));
    let prose = PerLanguage([prose.clone(), prose]);
    let lesson = Lesson::new(id, String::new(), prose, plan, scenarios, words)?;
    for (step, section) in lesson.steps.iter().zip(&lesson.prose.get(words.lang).sections) {
        form::of_question(&lesson, step.task, &section.answers)
            .with_context(|| format!("#{}", step.id))?;
    }
    Ok(lesson)
}

/// The lesson as the page shows it. `text` is its file.
pub fn for_the_page(lesson: &Lesson, text: &str, words: &Words) -> view::Lesson {
    view::Lesson { own_address: Some(address(text)), ..site::alone(lesson, words) }
}

/// The fragment that opens a lesson's file.
pub fn address(text: &str) -> String {
    view::own_address(&link::pack(text)).to_string()
}
