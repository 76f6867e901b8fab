//! Moves the story to where it is the reader's turn.

use halfwheel_view::edit::Edit;
use halfwheel_view::pane::{Client, ClientControls};
use halfwheel_view::problem::Problem;
use leptos::prelude::*;

use crate::app::App;
use crate::engine::cancelled;

/// Goes to where the scenario's own calls have played out.
pub fn hand_over(app: App) {
    app.attempt(async move {
        app.player.seek(controls(app).await?.handover);
        Ok(())
    });
}

/// Makes a call with the chosen producer, and plays what it sets going.
pub fn call(app: App, mut edit: Edit) {
    if let Edit::Call { producer, .. } = &mut edit {
        *producer = app.producer.get_untracked().unwrap_or(0);
    }
    app.attempt(async move {
        app.edit(edit).await?;
        app.player.play_until(controls(app).await?.settled);
        Ok(())
    });
}

/// Starts a producer, which will have this index. It is chosen at once, since the next press may
/// come before the worker has answered.
pub fn start_producer(app: App, index: u32, is_twin: bool) {
    let chosen = app.producer.get_untracked();
    let step = app.player.target();
    let edit = Edit::StartProducer { twin_of: chosen.filter(|_| is_twin) };
    app.producer.set(Some(index));
    app.attempt(async move {
        app.edit(edit).await.inspect_err(|_| app.producer.set(chosen))?;
        // A new producer does nothing until it is called, so time must not pass for it.
        app.player.seek(step);
        app.player.seek(controls(app).await?.settled);
        Ok(())
    });
}

/// The controls at the step that the story is at. They are refused if another change has begun.
async fn controls(app: App) -> Result<ClientControls, Problem> {
    let document = untrack(|| app.document()).ok_or_else(cancelled)?;
    let epoch = app.epoch();
    let controls = app.ask(Client { document, step: app.player.target() }).await?;
    let is_current = app.pending_changes.get_untracked() == 0 && app.epoch() == epoch;
    is_current.then_some(controls).ok_or_else(cancelled)
}
