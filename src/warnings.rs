//! The line above the figure that tells of a key without effect.

use halfwheel_picture::screen::chrome;
use halfwheel_picture::session::Origin;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::morph::morph;
use crate::browser::{boot, dom};
use crate::pages;
use crate::sheets::Sheet;
use crate::widgets::watch;

pub fn mount(app: App) {
    let mut shown = String::new();
    let mut is_needed = false;
    watch(move || {
        is_needed = is_needed || may_bring_idle_keys(app);
        if is_needed {
            paint(app, &mut shown);
        }
    });
}

/// A link, the editor and Settings can bring idle keys. No click on the figure does, so the opening
/// story never loads the check.
fn may_bring_idle_keys(app: App) -> bool {
    let session = app.session.read();
    let is_from_link = session.origin == Origin::Own && !session.can_undo();
    is_from_link || app.is_editing.get() || matches!(*app.sheet.read(), Some(Sheet::Settings))
}

/// Not inlined, so that the page downloads it later.
#[inline(never)]
fn paint(app: App, shown: &mut String) {
    let markup = markup(app);
    if markup != *shown {
        morph(&dom::fixed(".warnings"), &markup);
        *shown = markup;
    }
}

/// Only someone who can mend the scenario is told: a lesson chose its own keys, and an embed has no
/// editor. The editor lists the warnings itself.
fn markup(app: App) -> String {
    let session = app.session.read();
    let is_own = session.origin == Origin::Own && pages::name_of(&app.route.read()) == "playground";
    if !is_own || boot::is_embedded() || app.is_editing.get() {
        return String::new();
    }
    let warnings = session.warnings();
    let dismissed = app.dismissed_warnings.get().unwrap_or_default();
    if warnings.listed.iter().all(|warning| dismissed.split(' ').any(|key| key == warning.spec.key))
    {
        return String::new();
    }
    chrome::first_warning(app.words(), warnings)
}

/// Not inlined, so that the page downloads it later.
#[inline(never)]
pub fn dismiss(app: App) {
    let session = app.session.read_untracked();
    let keys: Vec<&str> =
        session.warnings().listed.iter().map(|warning| warning.spec.key).collect();
    app.dismissed_warnings.set(Some(keys.join(" ")));
}
