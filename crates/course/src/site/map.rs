//! The course map.

use halfwheel_text::Words;
use halfwheel_view::course::{self as view, CourseMap, MapEntry};

use crate::{Chapter, Course, Lesson, LessonKind};

pub fn map(course: &Course, words: &Words) -> CourseMap {
    let chapters = course.chapters.iter().filter(|chapter| !chapter.lessons.is_empty());
    CourseMap { chapters: chapters.map(|each| chapter(each, words)).collect() }
}

fn chapter(chapter: &Chapter, words: &Words) -> view::Chapter {
    let prose = chapter.prose.get(words.lang);
    view::Chapter {
        title: prose.title.rich.clone(),
        introduction: prose.introduction.html.clone(),
        entries: chapter.lessons.iter().map(|lesson| entry(lesson, words)).collect(),
    }
}

fn entry(lesson: &Lesson, words: &Words) -> MapEntry {
    let prose = lesson.prose.get(words.lang);
    let counted = |key, count: usize| words.fill(key, &[("count", &count.to_string())]);
    MapEntry {
        id: lesson.id.clone(),
        kind: lesson.kind,
        title: prose.title.rich.clone(),
        summary: prose.summary.clone(),
        size: match lesson.kind {
            LessonKind::Lesson | LessonKind::Exercise => {
                counted("baked.course.minutes", lesson.minutes as usize)
            }
            LessonKind::Cards => counted("baked.course.cards", lesson.steps.len()),
            LessonKind::Challenge | LessonKind::Symptom => String::new(),
        },
        is_on_short_path: lesson.is_on_short_path,
        steps: match lesson.kind {
            LessonKind::Cards => Vec::new(),
            _ => lesson.steps.iter().map(|step| step.id.clone()).collect(),
        },
    }
}
