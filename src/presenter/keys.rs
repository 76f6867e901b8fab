//! The presenter's keys, and the `?` that lists the keys anywhere.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;

use super::clicker::{click, go_by};
use crate::app::{App, Click};
use crate::browser::{boot, dom};
use crate::command::Command;
use crate::sheet::Sheet;

pub fn offer_keys(app: App) {
    window_event_listener(ev::keydown, move |key| {
        if !asks_for_keys(&key) {
            return;
        }
        if app.sheet.get_untracked() == Some(Sheet::Keys) {
            app.run(Command::CloseSheet);
        } else if !dom::has_own_use(&key)
            && (app.stages.get_untracked() > 0 || app.is_presenting.get_untracked())
        {
            app.run(Command::OpenSheet(Sheet::Keys));
        }
    });
}

fn asks_for_keys(key: &KeyboardEvent) -> bool {
    ["?", "？"].contains(&&*key.key())
}

/// Listens for as long as the calling component lives.
pub fn listen(app: App, is_blank: RwSignal<bool>) {
    let listener = window_event_listener(ev::keydown, move |key| {
        if !asks_for_keys(&key) && untrack(|| press(app, &key, is_blank)) {
            key.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

/// Returns whether the key was one of the presenter's.
fn press(app: App, key: &KeyboardEvent, is_blank: RwSignal<bool>) -> bool {
    let name = key.key();
    // A clicker has no other keys, so it must work wherever the focus has been left.
    let is_clicker = name.starts_with("Page");
    if (dom::has_own_use(key) && !is_clicker) || key.ctrl_key() || key.meta_key() || key.alt_key() {
        return false;
    }
    match &*name {
        _ if is_blank.get() => is_blank.set(false),
        _ if app.sheet.read().is_some() => app.run(Command::CloseSheet),
        "PageDown" | "ArrowRight" | "ArrowDown" => click(app, Click::Forward),
        "PageUp" | "ArrowLeft" | "ArrowUp" => click(app, Click::Back),
        "n" | "N" => go_by(app, 1, None),
        "p" | "P" => go_by(app, -1, None),
        "f" | "F" => boot::full_screen(None),
        "F5" => boot::full_screen(Some(true)),
        "b" | "B" | "." => {
            app.run(Command::Pause);
            is_blank.set(true);
        }
        digit => match digit.parse::<usize>() {
            Ok(number @ 1..) => click(app, Click::Answer(number - 1)),
            _ => return false,
        },
    }
    true
}
