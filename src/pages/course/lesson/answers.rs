//! The answers to a question.

use halfwheel_view::course::Answer;
use leptos::prelude::*;

use crate::browser::dom;
use crate::pages::course::learner::{Learner, LessonCommand};
use crate::pages::course::prose::Prose;

#[component]
pub fn Answers(answers: Vec<Answer>) -> impl IntoView {
    let learner = Learner::get();
    let is_done = move || learner.attempt.read().is_done;
    let button = |(index, answer): (usize, Answer)| {
        let is_chosen = move || learner.attempt.read().chosen == Some(index);
        let is_shown_right = move || answer.is_right && is_done();
        let class = move || match (is_shown_right(), is_chosen()) {
            (true, _) => "answer holds",
            (false, true) => "answer parked",
            (false, false) => "answer",
        };
        let sign = move || is_shown_right().then(|| learner.app.words().get("course.the-answer"));
        let choose = move |click| {
            if !dom::is_second_tap(&click) {
                learner.run(LessonCommand::Answer(index));
            }
        };
        view! {
            <button
                type="button"
                class=class
                aria-pressed=move || is_chosen().to_string()
                aria-disabled=move || is_done().to_string()
                on:click=choose
            >
                <i aria-hidden="true"></i>
                <span class="unseen">{sign}</span>
                <Prose html=answer.text />
            </button>
        }
    };
    answers.into_iter().enumerate().map(button).collect_view()
}
