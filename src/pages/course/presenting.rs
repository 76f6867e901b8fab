//! A lesson before a room: the clicker reveals each answer, and then goes on to the next step.

use halfwheel_view::address::Fragment;
use halfwheel_view::course::Task;
use halfwheel_view::playlist::Playlist;
use leptos::prelude::*;

use super::learner::{Learner, LessonCommand, Place};
use crate::app::Click;

pub fn follow_clicker(learner: Learner) {
    let app = learner.app;
    let on_click = move |click| {
        learner.place.get_untracked().is_some_and(|place| take(learner, &place, click))
    };
    app.on_click.set_value(Some(Callback::new(on_click)));
    Effect::new(move || app.lesson.set(learner.place.read().as_ref().map(as_slide)));
    on_cleanup(move || {
        app.on_click.set_value(None);
        app.lesson.set(None);
    });
}

/// A slide holds the whole of a teacher's own lesson, so that it works offline too.
fn as_slide(place: &Place) -> (String, Fragment) {
    let lesson = &place.lesson;
    let own = lesson.own_address.as_deref().map(Fragment::parse);
    let address = own.unwrap_or_else(|| Fragment::default().with("lesson", &lesson.id));
    (lesson.title.clone(), address.with("part", &place.step().id))
}

/// Returns whether the lesson has used the press. If not, it moves the story or the playlist.
fn take(learner: Learner, place: &Place, click: Click) -> bool {
    let player = learner.app.player;
    let step = place.step();
    let attempt = learner.attempt.get();
    let is_guessing = attempt.is_guessing(step);
    let right = step.answers.iter().position(|answer| answer.is_right);
    let command = match click {
        Click::Answer(index) if index < step.answers.len() => LessonCommand::Answer(index),
        Click::Answer(_) => return true,
        Click::Back => return (is_guessing || player.target() == 0) && go_by(learner, place, -1),
        Click::Forward if !is_guessing && player.target() < player.last_step() => return false,
        Click::Forward if attempt.is_done || attempt.saw_solution => {
            return go_by(learner, place, 1);
        }
        Click::Forward => match right {
            Some(right) => LessonCommand::Answer(right),
            None if step.task == Task::Explain => LessonCommand::Reveal,
            None => LessonCommand::ShowSolution,
        },
    };
    learner.run(command);
    true
}

/// Goes to a neighbouring step, unless there is none or the slide is this step alone.
fn go_by(learner: Learner, place: &Place, steps: isize) -> bool {
    let is_alone = Playlist::of(&place.address)
        .is_some_and(|(playlist, index)| playlist.slides[index].get("part").is_some());
    let index = place
        .index
        .checked_add_signed(steps)
        .filter(|index| *index < place.lesson.steps.len() && !is_alone && !place.is_card());
    if let Some(index) = index {
        learner.app.navigate(place.address_of(index));
    }
    index.is_some()
}
