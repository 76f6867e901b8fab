//! What the browser keeps. A sandbox refuses it, and the page then goes without.

use leptos::prelude::window;

/// Keeps a value between visits.
pub fn save(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(&key(name), value);
    }
}

/// Whether a value that is saved now will still be there after a reload.
pub fn has_room() -> bool {
    let Ok(Some(storage)) = window().local_storage() else { return false };
    let probe = key("probe");
    storage.set_item(&probe, "1").and_then(|()| storage.remove_item(&probe)).is_ok()
}

pub fn load(name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&key(name)).ok()?
}

/// Keeps a value for as long as the tab is open.
pub fn save_for_tab(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        let _ = storage.set_item(&key(name), value);
    }
}

pub fn load_for_tab(name: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(&key(name)).ok()?
}

fn key(name: &str) -> String {
    format!("halfwheel.{name}")
}
