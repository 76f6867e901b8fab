//! The reader as a Kafka client: each call is an edit, which plays until things have settled and
//! then waits for the next.

use halfwheel_picture::session::Origin;
use halfwheel_shop::settings::figure::Panel;
use halfwheel_shop::settings::kafka::{PRODUCERS, is_kafka};
use leptos::prelude::*;

use crate::app::App;
use crate::widgets::watch;

/// The starting point that opens with the controls out.
const INVITATION: Origin = Origin::Start("kafka-client");

/// Does what follows `client` in an act. Alone, it opens or closes the controls.
pub fn perform(app: App, arguments: &[&str]) -> Option<()> {
    let chosen = app.ui.read_untracked().producer;
    let step = app.step();
    match *arguments {
        [] if chosen.is_some() => app.ui.write().producer = None,
        [] => open(app),
        ["choose", index] => app.ui.write().producer = index.parse().ok(),
        ["call", index] => {
            let call = app
                .session
                .read_untracked()
                .offered_calls()
                .into_iter()
                .nth(index.parse().ok()?)?;
            app.edit(|session, now| session.call(chosen.unwrap_or(0), &call, step, now))
                .then_some(())?;
            // Coming from the step before marks what the call has changed, which brings its
            // partition into view.
            let first = app.step();
            app.go(first.saturating_sub(1));
            app.go(first);
            let burst_end = app.session.read_untracked().story.burst_end(first);
            app.clock.write_value().pause_at = Some(burst_end);
            app.play(burst_end > first);
        }
        [newcomer] => {
            let twin_of = chosen.filter(|_| newcomer == "twin");
            app.edit(|session, now| session.start_producer(twin_of, now)).then_some(())?;
            let burst_end = app.session.read_untracked().story.burst_end(step);
            app.seek(burst_end);
            app.ui.write().producer = last_producer(app);
        }
        _ => return None,
    }
    Some(())
}

fn last_producer(app: App) -> Option<usize> {
    Some(app.session.read_untracked().document.entries(&PRODUCERS).len().saturating_sub(1))
}

fn open(app: App) {
    let handover = app.session.read_untracked().handover();
    app.seek(handover);
    let mut ui = app.ui.write();
    ui.producer = Some(0);
    ui.tab = Panel::State;
}

/// The controls close when another scenario is opened, and never point at a producer that an undo
/// has removed.
pub fn follow_scenario(app: App) {
    let mut shown = Origin::Own;
    watch(move || {
        let (origin, is_edited) =
            app.session.with(|session| (session.origin.clone(), session.can_undo()));
        let chosen = app.ui.read_untracked().producer;
        let has_arrived = std::mem::replace(&mut shown, origin.clone()) != origin && !is_edited;
        if has_arrived && origin == INVITATION && app.step() == 0 {
            open(app);
        } else if chosen.is_some() {
            let stays = is_kafka(app.session.read_untracked().run.scenario())
                && !(has_arrived && app.step() == 0);
            app.ui.write().producer = chosen.min(last_producer(app)).filter(|_| stays);
        }
    });
}
