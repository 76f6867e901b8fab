//! What a clicker's two buttons do: they go through a question, a story, a lesson and a playlist.

use halfwheel_view::Step;
use halfwheel_view::playlist::Playlist;
use leptos::prelude::*;

use crate::app::{App, Click};
use crate::command::Command;
use crate::route::{self, Page};

pub fn click(app: App, click: Click) {
    let has_stage = app.stages.get() > 0 && app.refused.read().is_none();
    // The story on the stage is still the last slide's.
    if has_stage && !app.visit.read_value().has_story {
        return;
    }
    if app.on_click.get_value().is_some_and(|lesson| lesson.run(click)) {
        return;
    }
    let player = app.player;
    let steps = has_stage && !app.is_concealed.get();
    match click {
        Click::Forward if app.question.read().is_some() => reveal(app),
        Click::Forward if steps && player.target() < player.last_step() => app.run(Command::Next),
        Click::Back if steps && player.target() > 0 => app.run(Command::Back),
        Click::Forward => go_by(app, 1, None),
        Click::Back => go_by(app, -1, Some(Step::MAX - 1)),
        Click::Answer(_) => {}
    }
}

/// Puts the question away, and plays what happens.
fn reveal(app: App) {
    app.set_parameter("ask", None);
    app.player.start(true);
}

/// Goes to a neighbouring slide. A figure opens at `step`, with no question, if that is given.
pub fn go_by(app: App, slides: isize, step: Option<Step>) {
    let Some((playlist, index)) = Playlist::of(&app.route.get_untracked()) else { return };
    let Some(mut address) =
        index.checked_add_signed(slides).and_then(|index| playlist.address_of(index))
    else {
        return;
    };
    if step.is_some() && Page::of(&address).has_readers_document() {
        address = route::with_index(address.without("ask"), "step", step);
    }
    app.navigate(address);
}
