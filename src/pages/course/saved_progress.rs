//! The learner's progress: in memory for this visit, in the browser's storage if it allows, and in
//! a file.

use std::cell::RefCell;

use halfwheel_view::course::{Progress, ProgressError};
use web_sys::File;

use crate::browser::{files, storage};

const STORED_AS: &str = "progress";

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

pub async fn read_file(file: &File) -> Result<Progress, ProgressError> {
    let bytes = files::read_start(file, Progress::MAX_BYTES + 1).await.unwrap_or_default();
    Progress::read(std::str::from_utf8(&bytes).unwrap_or_default())
}
