//! Plays the story: a beat waits on a timer, and only a gap in time asks for frames. Paused or
//! unseen, it does nothing.

use std::rc::{Rc, Weak};

use halfwheel_picture::story::pace::dwell;
use halfwheel_picture::words::Form;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::stage;
use crate::widgets::{DelayedJob, watch};

/// A longer wait between two frames is the tab having been away, and not time to be played.
pub const MAX_FRAME_MS: f64 = 250.0;

pub fn run(app: App) {
    dom::listen(&window(), "halfwheel:visibility", Box::new(move |_| app.ui.notify()));
    // Dropping either of these stops what it stands for.
    let mut doing = None;
    let mut dwelling = None;
    let mut crossing = None;
    watch(move || {
        let ui = app.ui.read();
        let cursor = app.position.read().cursor;
        let is_seen = !document().hidden()
            && !dom::root().has_attribute("data-offscreen")
            && stage::is_shown();
        let is_covered = app.sheet.read().as_ref().is_some_and(|sheet| sheet.halts_playback());
        let to_do = (ui.is_playing && is_seen && !is_covered).then_some((cursor, ui.speed));
        if std::mem::replace(&mut doing, to_do) == to_do {
            return;
        }
        drop((dwelling.take(), crossing.take()));
        if to_do.is_some() && cursor.is_crossing {
            next_frame(app, Rc::downgrade(crossing.insert(Rc::new(()))), dom::performance().now());
        } else if to_do.is_some() {
            let session = app.session.read_untracked();
            let sentence = session
                .narrator(app.words())
                .sentence(&session.story.beats[cursor.step], Form::Plain);
            dwelling =
                Some(DelayedJob::new(dwell(&sentence) * 100 / ui.speed, move || leave_beat(app)));
        }
    });
}

/// At the end it starts again. Otherwise the sentence on screen has been read, so it moves on at
/// once.
pub fn toggle(app: App) {
    let cursor = app.position.read_untracked().cursor;
    let last = app.session.read_untracked().story.last_step();
    let was_playing = app.ui.read_untracked().is_playing;
    app.play(!was_playing);
    if !was_playing && cursor.step == last {
        app.change(|_| 0);
    } else if !was_playing && !cursor.is_crossing {
        leave_beat(app);
    }
}

fn leave_beat(app: App) {
    let session = app.session.read_untracked();
    let position = app.position.get_untracked();
    if position.crossing(&session).is_none() || dom::prefers_stillness() {
        return reach_next_beat(app);
    }
    app.clock.write_value().crossed = 0.0;
    app.position.set(position.enter_gap(&session));
}

fn reach_next_beat(app: App) {
    app.go(app.step() + 1);
    let step = Some(app.step());
    let session = app.session.read_untracked();
    if [app.clock.get_value().pause_at, session.invitation(), Some(session.story.last_step())]
        .contains(&step)
    {
        app.play(false);
    }
}

fn next_frame(app: App, wanted: Weak<()>, last_frame: f64) {
    request_animation_frame(move || {
        if wanted.upgrade().is_none() {
            return;
        }
        let frame = dom::performance().now();
        let speed = f64::from(app.ui.read_untracked().speed) / 100.0;
        app.clock.write_value().crossed += (frame - last_frame).min(MAX_FRAME_MS) * speed;
        let crossing = app.position.read_untracked().crossing(&app.session.read_untracked());
        if crossing.is_none_or(|crossing| app.clock.get_value().crossed >= crossing.takes.into()) {
            return reach_next_beat(app);
        }
        stage::time::show(app);
        next_frame(app, wanted, frame);
    });
}
