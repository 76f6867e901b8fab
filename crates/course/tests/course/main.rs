//! The course as it ships, and the checks that guard it.

mod accepted;
mod cards;
mod exercises;
mod hints;
mod learner;
mod mistakes;
mod own;
mod progress;
mod taking;

use std::path::Path;
use std::sync::LazyLock;

use halfwheel_course::{Course, Files, check};
use halfwheel_text::{Lang, Words};
use rayon::prelude::*;

fn course() -> &'static Course {
    static COURSE: LazyLock<Course> = LazyLock::new(|| {
        let files = Files::in_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../lessons"));
        files
            .and_then(|files| Course::read(&files, &Words::built_in(Lang::En)))
            .unwrap_or_else(|error| panic!("{error:#}"))
    });
    &COURSE
}

/// This also grades the right and the wrong answers of every `write` step.
#[test]
fn the_engine_bears_out_every_lesson() {
    let course = course();
    let lessons: Vec<_> = course.lessons().collect();
    let mistakes: Vec<String> =
        lessons.par_iter().flat_map(|lesson| check::mistakes(course, lesson)).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn the_short_path_takes_the_20_minutes_that_the_map_says() {
    let minutes = course()
        .lessons()
        .filter(|lesson| lesson.is_on_short_path)
        .map(|lesson| lesson.minutes)
        .sum::<u32>();
    assert_eq!(minutes, 20);
}
