//! The link from a step that is done to what comes next.

use halfwheel_view::course::{Lesson, LessonLink, Task};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::browser::dom;
use crate::pages::course::learner::{Learner, Place};

#[component]
pub fn Onward(place: Place) -> impl IntoView {
    let learner = Learner::get();
    let target = Memo::new(move |_| target(learner, &place));
    // The first tap may have been on the button that this link has replaced.
    let ignore_second_tap = |click: MouseEvent| {
        if dom::is_second_tap(&click) {
            click.prevent_default();
        }
    };
    move || {
        target.get().map(|(address, label)| {
            view! {
                <a class="button small primary onward" href=address on:click=ignore_second_tap>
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
    let up_next = |next: &LessonLink, path| {
        let label = words.fill("course.up-next", &[("title", &next.title)]);
        (format!("#lesson={}{path}", next.id), label)
    };
    if !place.is_on_short_path() {
        let to_map = || ("#page=lessons".into(), words.get("course.map"));
        return Some(lesson.next.as_ref().map_or_else(to_map, |next| up_next(next, "")));
    }
    let to_cards = || ("#lesson=interview".into(), words.get("course.to-interview"));
    Some(next_on_path(learner, lesson).map_or_else(to_cards, |next| up_next(next, "&path=short")))
}

/// The next lesson of the 20-minute path, or after its last one that was left out.
fn next_on_path(learner: Learner, lesson: &Lesson) -> Option<&LessonLink> {
    let progress = learner.progress.read();
    let left_out = || lesson.short_path.iter().find(|other| !progress.has_finished(&other.id));
    lesson.short_path.get(lesson.short_path_passed as usize).or_else(left_out)
}

/// Says so when the step that is done was the last of the 20-minute path.
#[component]
pub fn PathEnd(place: Place) -> impl IntoView {
    let learner = Learner::get();
    let is_reached = move || {
        place.is_on_short_path()
            && place.index + 1 == place.lesson.steps.len()
            && learner.attempt.read().is_done
            && next_on_path(learner, &place.lesson).is_none()
    };
    view! { <Show when=is_reached><p class="path-end">{learner.app.text("course.path-end")}</p></Show> }
}
