//! The link from a step that is done to what comes next.

use halfwheel_view::course::Task;
use leptos::prelude::*;

use crate::pages::course::learner::{Learner, Place};

#[component]
pub fn Onward(place: Place) -> impl IntoView {
    let learner = Learner::get();
    let target = Memo::new(move |_| target(learner, &place));
    move || {
        target.get().map(|(address, label)| {
            view! {
                <a class="button small primary onward" href=address>
                    <span>{label}</span>
                </a>
            }
        })
    }
}

/// The address and the label of the next step, of a step that was skipped, or of the next lesson.
fn target(learner: Learner, place: &Place) -> Option<(String, String)> {
    let words = learner.app.words();
    let lesson = &place.lesson;
    let is_unsaid = place.step().task == Task::Explain && !learner.attempt.read().is_done;
    if place.is_card() || is_unsaid || !learner.has_done(place, place.index) {
        return None;
    }
    if place.index + 1 < lesson.steps.len() {
        return Some((place.link_to(place.index + 1), words.get("course.next")));
    }
    if let Some(skipped) = (0..lesson.steps.len()).find(|index| !learner.has_done(place, *index)) {
        return Some((place.link_to(skipped), words.get("course.skipped")));
    }
    if lesson.own_address.is_some() || learner.app.is_presenting.get() {
        return None;
    }
    let (next, path) = match place.is_on_short_path() {
        true => (&lesson.next_on_short_path, "&path=short"),
        false => (&lesson.next, ""),
    };
    Some(match next {
        Some(next) => {
            let label = words.fill("course.up-next", &[("title", &next.title)]);
            (format!("#lesson={}{path}", next.id), label)
        }
        None => ("#page=lessons".into(), words.get("course.map")),
    })
}
