//! The keyboard's shortcuts.

use halfwheel_view::Step;
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::command::Command;

/// These elements have their own use for the keys.
const OWN_KEYS: &str = "input:not([type=range]), textarea, select, dialog, pre, .text-editor";

/// Listens for as long as the calling component lives.
pub fn listen(app: App) {
    let listener = window_event_listener(ev::keydown, move |key| {
        if key.key() == "Escape" {
            app.selection.set(None);
        } else if let Some(command) = command_of(&key) {
            key.prevent_default();
            app.run(command);
        }
    });
    on_cleanup(move || listener.remove());
}

fn command_of(key: &KeyboardEvent) -> Option<Command> {
    if dom::around(key, OWN_KEYS).is_some() || key.alt_key() {
        return None;
    }
    Some(match (key.key().as_str(), key.ctrl_key() || key.meta_key()) {
        ("z", true) => Command::Undo,
        ("ArrowLeft", false) => Command::Back,
        ("ArrowRight", false) => Command::Next,
        ("Home", false) => Command::Seek(0),
        ("End", false) => Command::Seek(Step::MAX),
        (" ", false) if dom::around(key, "button, summary").is_none() => Command::TogglePlay,
        _ => return None,
    })
}
