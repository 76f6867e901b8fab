//! On a small screen, a step's text makes way for the figure while an attempt plays.

use halfwheel_view::course::AttemptStatus;
use leptos::prelude::*;

use super::learner::Learner;

pub fn follow_attempt(learner: Learner) {
    let is_playing = Memo::new(move |_| learner.attempt.read().status == AttemptStatus::Playing);
    Effect::new(move || {
        if is_playing.get() {
            learner.is_folded.set(true);
        }
    });
    // The line chooser needs the room, and its offers stay where they are.
    Effect::new(move || {
        if learner.app.is_typing.get() {
            learner.is_folded.set(true);
        }
    });
    // The levers are among the text, and are needed again for the next attempt.
    let is_at_end = Memo::new(move |_| learner.app.player.is_at_end());
    Effect::new(move || {
        let place = learner.place.read_untracked();
        let goal = place.as_ref().and_then(|place| place.step().goal.as_ref());
        let is_over = is_at_end.get() && !is_playing.get();
        if is_over && goal.is_some_and(|goal| !goal.levers.is_empty()) {
            learner.is_folded.set(false);
        }
    });
}
