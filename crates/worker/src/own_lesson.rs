//! Opens a teacher's own lesson. In WebAssembly, the compiler's module parses it.

use halfwheel_course::{Lesson, check, own};
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::link;
use halfwheel_text::Words;
use halfwheel_view::course::{self as view, LessonSource};

#[cfg(target_arch = "wasm32")]
use crate::compiler::parse_lesson;

#[cfg(not(target_arch = "wasm32"))]
fn parse_lesson(
    text: &str,
) -> Option<Result<halfwheel_prose::LessonFile, halfwheel_prose::Mistake>> {
    Some(halfwheel_prose::LessonFile::parse(text))
}

pub fn open(source: &LessonSource, words: &Words) -> Result<view::Lesson, Problem> {
    let (lesson, text) = read(source, words)?;
    Ok(own::for_the_page(&lesson, &text, words))
}

pub fn mistakes(source: &LessonSource, words: &Words) -> Result<Vec<String>, Problem> {
    Ok(check::mistakes_in_own(&read(source, words)?.0))
}

fn read(source: &LessonSource, words: &Words) -> Result<(Lesson, String), Problem> {
    let text = match source {
        LessonSource::Packed(packed) => link::unpack_text(packed)?,
        LessonSource::Text(text) => language::decode(text.as_bytes())?.into(),
    };
    let parsed = parse_lesson(&text).ok_or_else(|| Problem::new("page.not-loaded"))?;
    let unreadable = |error| Problem::new("lesson.unreadable").with("why", format!("{error:#}"));
    Ok((own::read(parsed, words).map_err(unreadable)?, text))
}
