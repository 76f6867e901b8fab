//! Changes of the reader's code. A worker writes each into the scenario's text, which then runs as
//! any typed text does, so that code with a mistake in it is kept too.

use halfwheel_view::problem::Problem;
use halfwheel_view::source::{SourceChange, WriteSource};
use leptos::prelude::*;

use crate::app::App;
use crate::engine::cancelled;
use crate::route::Page;

impl App {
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
        let has_safe_consumer = self.page.get_untracked() == Page::Code;
        let text = self.ask(WriteSource { document, change, has_safe_consumer }).await?;
        if epoch == self.epoch() {
            let _ = self.retype(text).await;
        }
        Ok(())
    }
}
