//! Changes of the reader's code. A worker writes each into the scenario's text, which then runs as
//! any typed text does, so that code with a mistake in it is kept too.

use gloo_timers::callback::Timeout;
use halfwheel_view::problem::Problem;
use halfwheel_view::source::{SourceChange, WriteSource};
use leptos::prelude::*;

use crate::app::App;
use crate::engine::cancelled;
use crate::route::Page;

/// Each keystroke runs at once, but a mistake is shown only after a pause this long, since half a
/// statement is nearly always one.
const PAUSE_MS: u32 = 700;

impl App {
    pub fn type_code(self, code: String) {
        self.player.pause();
        let goes_on = self.is_typing.get_untracked();
        if !goes_on {
            self.is_typing.set(true);
        }
        let typing = &mut self.visit.write_value().typing;
        typing.is_recorded &= goes_on;
        typing.waiting = Some(code);
        typing.pause = Some(Timeout::new(PAUSE_MS, move || self.is_typing.set(false)));
        if !std::mem::replace(&mut typing.is_writing, true) {
            self.attempt(self.write_typed());
        }
    }

    /// Writes one text at a time, and skips those that were overtaken meanwhile.
    async fn write_typed(self) -> Result<(), Problem> {
        let next = || self.visit.write_value().typing.waiting.take();
        let mut outcome = Ok(());
        while let Some(code) = next() {
            outcome = self.change_code(SourceChange::Replace(code)).await;
        }
        self.visit.write_value().typing.is_writing = false;
        outcome
    }

    /// A mistake in the code is no refusal: the Code pane shows it.
    pub async fn change_code(self, change: SourceChange) -> Result<(), Problem> {
        *self.pending_changes.write() += 1;
        let outcome = self.write_and_run(change).await;
        *self.pending_changes.write() -= 1;
        outcome
    }

    async fn write_and_run(self, change: SourceChange) -> Result<(), Problem> {
        // The text to change is the result of any edit that is under way.
        let turn = self.visit.read_value().turn.clone();
        drop(turn.lock().await);
        let epoch = self.epoch();
        let document = untrack(|| self.written_document()).ok_or_else(cancelled)?;
        // A student who writes a producer cannot fix the consumer either.
        let is_setting_homework =
            untrack(|| self.outline()).is_some_and(|outline| outline.is_homework);
        let page = self.page.get_untracked();
        let has_safe_consumer =
            page == Page::Code || (page == Page::Playground && is_setting_homework);
        let text = self.ask(WriteSource { document, change, has_safe_consumer }).await?;
        if epoch == self.epoch() {
            let _ = self.retype(text).await;
        }
        Ok(())
    }
}
