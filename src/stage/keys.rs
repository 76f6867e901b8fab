//! The keyboard's shortcuts.

use halfwheel_view::Step;
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::command::Command;

/// Listens for as long as the calling component lives.
pub fn listen(app: App) {
    let listener = window_event_listener(ev::keydown, move |key| {
        if key.key() == "Escape" {
            app.selection.set(None);
        } else if let Some(command) = command_of(app, &key) {
            key.prevent_default();
            app.run(command);
        }
    });
    on_cleanup(move || listener.remove());
}

fn command_of(app: App, key: &KeyboardEvent) -> Option<Command> {
    if dom::has_own_use(key) || key.alt_key() {
        return None;
    }
    // The presenter's keys go on to the next slide, and a lesson may need to scroll.
    let steps = !app.is_presenting.get_untracked();
    let pages = steps && app.page.get_untracked().has_readers_document();
    Some(match (key.key().as_str(), key.ctrl_key() || key.meta_key()) {
        ("z", true) => Command::Undo,
        ("ArrowLeft", false) if steps => Command::Back,
        ("PageUp", false) if pages => Command::Back,
        ("PageDown", false) if pages => Command::Next,
        ("ArrowRight", false) if steps => Command::Next,
        ("Home", false) => Command::Seek(0),
        ("End", false) => Command::Seek(Step::MAX),
        (" ", false) if dom::around(key, "button, summary").is_none() => Command::TogglePlay,
        _ => return None,
    })
}
