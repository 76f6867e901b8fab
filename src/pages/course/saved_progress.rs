//! The learner's progress: in memory for this visit, in the browser's storage if it allows, and in
//! a file.

use std::cell::RefCell;

use halfwheel_picture::course::LearnerProgress;
use halfwheel_picture::words::Form;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use super::CourseState;
use crate::browser::{files, storage};

const NAME: &str = "progress";

thread_local! {
    static THIS_VISIT: RefCell<LearnerProgress> = RefCell::default();
}

/// Another tab may have added to what is stored.
pub fn progress() -> LearnerProgress {
    let mut progress =
        storage::load(NAME).and_then(|text| LearnerProgress::read(&text).ok()).unwrap_or_default();
    progress.merge(THIS_VISIT.with_borrow(LearnerProgress::clone));
    progress
}

/// What is stored but cannot be read may be a newer site's, and is left alone.
pub fn update(change: &mut dyn FnMut(&mut LearnerProgress)) {
    let mut progress = progress();
    change(&mut progress);
    if storage::load(NAME)
        .is_none_or(|text| LearnerProgress::read(&text).is_ok_and(|stored| stored != progress))
    {
        storage::save(NAME, &progress.to_string());
    }
    THIS_VISIT.set(progress);
}

pub fn export() {
    files::save("halfwheel-progress.txt", &progress().to_string());
}

/// Adds to what has been done here, and never takes from it.
pub fn import(course: CourseState, field: &Element) -> Option<()> {
    let field: &HtmlInputElement = field.unchecked_ref();
    let file = field.files()?.get(0)?;
    let words = untrack(|| course.app.words());
    field.set_value("");
    wasm_bindgen_futures::spawn_local(async move {
        let bytes =
            files::read_start(&file, LearnerProgress::MAX_BYTES + 1).await.unwrap_or_default();
        match LearnerProgress::read(std::str::from_utf8(&bytes).unwrap_or_default()) {
            Ok(imported) => {
                update(&mut |progress| progress.merge(imported.clone()));
                course.shown.notify();
                course.app.say(words.html("course.progress.imported", &[]));
            }
            Err(problem) => course.app.say(words.problem(&problem, Form::Html)),
        }
    });
    Some(())
}
