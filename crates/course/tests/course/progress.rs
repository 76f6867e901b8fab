//! Saved progress, and importing it.

use halfwheel_course::site;
use halfwheel_text::{Lang, Words};
use halfwheel_view::course::{CourseMap, Progress, ProgressError};

use crate::course;
use crate::learner::baked;

const RELEASED: &str = include_str!("../format-1/progress.txt");
/// A mark for every step of the released course.
const RELEASED_STEPS: &str = include_str!("../format-1/every-step.txt");

fn map() -> CourseMap {
    site::map(course(), &Words::built_in(Lang::En))
}

fn file(marks: impl IntoIterator<Item = String>) -> String {
    marks.into_iter().fold("halfwheel-progress 1\n".into(), |file, mark| file + &mark + "\n")
}

#[test]
fn progress_of_format_1_stays_readable() {
    let progress = Progress::read(RELEASED).unwrap();
    assert_eq!(progress.to_string(), RELEASED);
    let from_windows = format!("\u{feff}{}", RELEASED.replace('\n', "\r\n"));
    assert_eq!(Progress::read(&from_windows).as_ref(), Ok(&progress));
    assert_eq!(progress.first_undone(&baked("lost-commit", Lang::En)), Some(1));
}

#[test]
fn the_released_steps_still_finish_their_lessons() {
    let mut progress = Progress::default();
    progress.import(RELEASED_STEPS.as_bytes(), &map()).unwrap();
    for (lesson, step) in RELEASED_STEPS.lines().filter_map(|mark| mark.split_once('/')) {
        assert!(
            course().find(lesson).unwrap().steps.iter().any(|known| known.id == step),
            "{step}"
        );
        assert!(progress.has_finished(lesson), "{lesson}");
    }
}

#[test]
fn importing_the_other_half_of_a_lesson_finishes_it() {
    let half = |steps: [&str; 2]| file(steps.map(|step| format!("two-writes/{step}")));
    let mut progress = Progress::read(&half(["send-first", "break"])).unwrap();
    assert!(!progress.has_finished("two-writes"));
    progress.import(half(["mend", "say"]).as_bytes(), &map()).unwrap();
    assert!(progress.has_finished("two-writes"));
}

#[test]
fn a_large_import_is_kept_whole_or_refused_whole() {
    let large = |name: &str| file((0..20_000).map(|number| format!("{name}{number:06}")));
    let mut progress = Progress::read(RELEASED).unwrap();
    progress.import(large("a").as_bytes(), &map()).unwrap();
    assert_eq!(Progress::read(&progress.to_string()).as_ref(), Ok(&progress));
    let before = progress.clone();
    assert_eq!(progress.import(large("b").as_bytes(), &map()), Err(ProgressError::TooLarge));
    assert_eq!(progress, before);
}

#[test]
fn what_is_not_progress_is_refused() {
    assert_eq!(Progress::read("halfwheel-progress 2\n{}"), Err(ProgressError::Newer));
    for text in ["", "two-writes", "halfwheel-progress 1\n<b>"] {
        assert_eq!(Progress::read(text), Err(ProgressError::Unreadable));
    }
}
