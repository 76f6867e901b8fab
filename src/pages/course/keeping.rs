//! The learner's progress: in memory for this visit, in the browser's storage if it allows, and in
//! a file.

use std::cell::RefCell;

use halfwheel_picture::course::Progress;
use halfwheel_picture::words::Form;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use super::Room;
use crate::browser::{files, storage};

const NAME: &str = "progress";

thread_local! {
    static THIS_VISIT: RefCell<Progress> = RefCell::default();
}

/// Another tab may have added to what is stored.
pub fn progress() -> Progress {
    let mut progress =
        storage::load(NAME).and_then(|text| Progress::read(&text).ok()).unwrap_or_default();
    progress.merge(THIS_VISIT.with_borrow(Progress::clone));
    progress
}

/// What is stored but cannot be read may be a newer site's, and is left alone.
pub fn update(change: &mut dyn FnMut(&mut Progress)) {
    let mut progress = progress();
    change(&mut progress);
    if storage::load(NAME)
        .is_none_or(|text| Progress::read(&text).is_ok_and(|stored| stored != progress))
    {
        storage::save(NAME, &progress.to_string());
    }
    THIS_VISIT.set(progress);
}

pub fn export() {
    files::save("halfwheel-progress.txt", &progress().to_string());
}

/// Adds to what has been done here, and never takes from it.
pub fn import(room: Room, field: &Element) -> Option<()> {
    let field: &HtmlInputElement = field.unchecked_ref();
    let file = field.files()?.get(0)?;
    let words = untrack(|| room.app.words());
    field.set_value("");
    wasm_bindgen_futures::spawn_local(async move {
        let bytes = files::read_start(&file, Progress::MOST_BYTES + 1).await.unwrap_or_default();
        match Progress::read(std::str::from_utf8(&bytes).unwrap_or_default()) {
            Ok(imported) => {
                update(&mut |progress| progress.merge(imported.clone()));
                room.shown.notify();
                room.app.say(words.html("course.progress.imported", &[]));
            }
            Err(problem) => room.app.say(words.problem(&problem, Form::Html)),
        }
    });
    Some(())
}
