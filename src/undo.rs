//! Recording the documents that reach the stage, and going back to them.

use halfwheel_view::document::Seek;
use leptos::ev;
use leptos::prelude::*;

use crate::app::App;
use crate::history::Snapshot;

impl App {
    /// Stores the history as it changes, so that Undo works after a reload.
    pub fn keep_history(self) {
        Effect::new(move || self.history.read().save());
        window_event_listener(ev::pagehide, move |_| {
            self.note_step();
            self.history.read_untracked().save();
        });
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo(self.page.get())
    }

    pub async fn undo(self) {
        let page = self.page.get_untracked();
        let Some(Snapshot { document, step }) = self.history.write().undo(page) else { return };
        self.player.pause();
        self.is_typing.set(false);
        // The step on screen is of the document that was dropped, and must not be noted.
        self.visit.write_value().is_undoing = true;
        let _ = self.open(document, Seek::Step(step)).await;
        self.visit.write_value().is_undoing = false;
    }

    /// Notes where the reader is in the story, for Undo and the Playground link to come back to.
    pub fn note_step(self) {
        let is_recorded = self.visit.with_value(|visit| visit.has_story && !visit.is_undoing);
        if is_recorded && self.refused.read_untracked().is_none() {
            untrack(|| self.history.write().leave_at(self.page.get(), self.step()));
        }
    }

    pub fn record_story(self) {
        if let Some(document) = untrack(|| self.document()) {
            self.record(Snapshot { document, step: untrack(|| self.step()) });
        }
    }

    pub fn record(self, snapshot: Snapshot) {
        let page = self.page.get_untracked();
        // Code runs at each keystroke, and Undo takes back all that was typed without a pause.
        let is_typing = self.is_typing.get_untracked();
        let goes_on =
            std::mem::replace(&mut self.visit.write_value().typing.is_recorded, is_typing);
        if goes_on && is_typing {
            self.history.write().undo(page);
        }
        self.history.write().record(page, snapshot);
    }
}
