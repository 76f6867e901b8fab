//! The learner's progress: in memory for this visit, in the browser's storage if it allows, and in
//! a file.

use std::cell::RefCell;

use halfwheel_view::course::Progress;

use super::learner::Place;
use crate::browser::{boot, files, storage};

const STORED_AS: &str = "progress";
const PATH_STORED_AS: &str = "path";

thread_local! {
    static THIS_VISIT: RefCell<Progress> = RefCell::default();
}

/// Reads the storage each time, because another tab may have added to it.
pub fn load() -> Progress {
    let stored = storage::load(STORED_AS).and_then(|text| Progress::read(&text).ok());
    let mut progress = stored.unwrap_or_default();
    progress.merge(THIS_VISIT.with_borrow(Progress::clone));
    progress
}

/// What is stored but cannot be read may be a newer site's, and is left alone.
pub fn save(progress: &Progress) {
    let is_outdated = |text: String| Progress::read(&text).is_ok_and(|stored| stored != *progress);
    if storage::load(STORED_AS).is_none_or(is_outdated) {
        storage::save(STORED_AS, &progress.to_string());
    }
    THIS_VISIT.set(progress.clone());
}

pub fn export() {
    files::save("halfwheel-progress.txt", &load().to_string());
}

/// Whether the progress would still be there after a reload.
pub fn is_kept() -> bool {
    let stored =
        storage::load(STORED_AS).map_or(Ok(Progress::default()), |text| Progress::read(&text));
    storage::has_room() && stored == Ok(load())
}

/// Notes whether the learner is on the 20-minute path, for the map to lead on along it.
pub fn note_path(place: &Place) {
    if place.lesson.kind.is_core() && place.lesson.own_address.is_none() && !boot::is_embedded() {
        storage::save(PATH_STORED_AS, place.address.get("path").unwrap_or_default());
    }
}

pub fn is_on_short_path() -> bool {
    storage::load(PATH_STORED_AS).is_some_and(|path| !path.is_empty())
}
