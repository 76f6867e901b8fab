//! A setting that the learner may change, with a button for each value.

use halfwheel_view::course::{Lever, LeverChoice};
use leptos::prelude::*;

use crate::pages::course::learner::{Learner, LessonCommand};
use crate::ui::{Button, RichText};

#[component]
pub fn LeverButtons(index: usize, lever: Lever) -> impl IntoView {
    let learner = Learner::get();
    let in_force = move || learner.attempt.read().lever(index)?.choice;
    let button = |(choice, LeverChoice { label, .. })| {
        view! {
            <Button
                class="tab"
                label
                pressed=Signal::derive(move || in_force() == Some(choice as u32))
                on:click=move |_| learner.run(LessonCommand::PullLever { lever: index, choice })
            />
        }
    };
    view! {
        <fieldset class="lever">
            <legend>
                <RichText text=lever.name />
            </legend>
            {lever.choices.into_iter().enumerate().map(button).collect_view()}
        </fieldset>
    }
}
