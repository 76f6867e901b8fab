//! What the browser keeps between visits. A sandbox refuses it, and the page then goes without.

use leptos::prelude::window;

pub fn save(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(&format!("halfwheel.{name}"), value);
    }
}

pub fn load(name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&format!("halfwheel.{name}")).ok()?
}
