//! The keyboard's shortcuts.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use crate::acts;
use crate::app::App;
use crate::browser::dom;

pub fn listen(app: App) {
    let press = move |event: web_sys::Event| {
        let Some(key) = event.dyn_ref::<KeyboardEvent>() else { return };
        let is_taken = dom::around(&event, "input, textarea, select, dialog, pre").is_some();
        if is_taken || key.alt_key() || app.ui.read_untracked().stage_width == 0 {
            return;
        }
        let act = match (key.key().as_str(), key.ctrl_key() || key.meta_key()) {
            ("z", true) => "undo",
            ("ArrowLeft", false) => "back",
            ("ArrowRight", false) => "next",
            ("Home", false) => "first",
            ("End", false) => "last",
            (" ", false) if dom::around(&event, "button, summary").is_none() => "play",
            _ => return,
        };
        event.prevent_default();
        acts::perform(app, act);
    };
    dom::listen(&document(), "keydown", Box::new(press));
}
