//! The lesson's panel beside the stage.

mod answers;
mod feedback;
mod foot;
mod head;
mod lever;
mod onward;

use halfwheel_view::course::{LessonKind, Task};
use leptos::html::Div;
use leptos::prelude::*;

use super::learner::{Learner, Place};
use super::prose::Prose;
use crate::ui::RichText;
use answers::Answers;
use feedback::Feedback;
use foot::Foot;
use head::Head;
use lever::LeverButtons;

/// `script` becomes the box of the step's text. On an upright phone `page` scrolls instead of it.
#[component]
pub fn LessonPanel(place: Place, page: NodeRef<Div>, script: NodeRef<Div>) -> impl IntoView {
    let learner = Learner::get();
    let step = place.step().clone();
    let task = (!place.is_card()).then(|| {
        let name = learner.app.words().get(&format!("course.task.{}", step.task.name()));
        view! { <span class="task">{name}</span> }
    });
    // The map has the introduction of any other lesson.
    let is_introduced =
        place.lesson.kind == LessonKind::Symptom || place.lesson.own_address.is_some();
    let situation = (is_introduced && place.index == 0 && !place.is_card())
        .then(|| view! { <Prose html=place.lesson.introduction.clone() /> });
    let goal = step.goal.map(|goal| {
        let levers = goal.levers.into_iter().enumerate();
        view! {
            {(!goal.rules.is_empty()).then(|| view! { <p class="rules">{goal.rules}</p> })}
            {levers.map(|(index, lever)| view! { <LeverButtons index lever /> }).collect_view()}
        }
    });
    let class = move || {
        let is_undone = !learner.attempt.read().is_done;
        let states = [
            (learner.is_folded.get(), " folded"),
            (is_undone, " undone"),
            (is_undone && step.task == Task::Explain, " unsaid"),
        ];
        let states = states.into_iter().filter(|(is_so, _)| *is_so).map(|(_, class)| class);
        ["lesson-panel to-", step.task.name()].into_iter().chain(states).collect::<String>()
    };
    view! {
        <section class=class aria-labelledby="step-title">
            <Head place=place.clone() />
            <div
                class="script"
                tabindex="0"
                node_ref=script
                on:focusin=move |_| learner.is_folded.set(false)
            >
                <h3 id="step-title">{task} <RichText text=step.title /></h3>
                {situation}
                <Prose html=step.before />
                <Answers answers=step.answers />
                {goal}
                <Feedback place=place.clone() page script />
            </div>
            <Foot place script />
        </section>
    }
}
