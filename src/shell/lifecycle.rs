//! Starting up, and following what happens outside the page.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::app::App;
use crate::browser::dom;
use crate::sheet::Sheet;

/// Takes over from the first picture, starts the worker, and marks how far the page has come.
pub fn start_up(app: App) {
    if let Some(first_picture) = document().get_element_by_id("first-picture") {
        first_picture.remove();
    }
    let has_worker = RwSignal::new(false);
    spawn_local(async move { has_worker.set(app.engine().load().await) });
    Effect::new(move || {
        if app.page.get().has_readers_document() && app.player.story.read().is_none() {
            return;
        }
        dom::mark_once("halfwheel:playing");
        if has_worker.get() && app.pending_changes.get() == 0 && app.downloads.get() == 0 {
            dom::mark_once("halfwheel:ready");
        }
    });
}

/// Keeps the title, the theme and the player in step with the tab and the host page.
pub fn follow_surroundings(app: App) {
    Effect::new(move || document().set_title(&app.words().get("nav.title")));
    window_event_listener_untyped("halfwheel:theme", move |_| app.theme.set(dom::theme()));
    let is_in_view = RwSignal::new(dom::is_in_view());
    window_event_listener_untyped("halfwheel:visibility", move |_| {
        is_in_view.set(dom::is_in_view())
    });
    Effect::new(move || {
        let is_covered = app.sheet.read().as_ref().is_some_and(Sheet::halts_playback);
        app.player.suspend(is_covered || !is_in_view.get());
    });
}
