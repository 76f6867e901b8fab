//! The lesson's title, the way back, and a dot for each step.

use leptos::prelude::*;

use crate::pages::course::learner::{Learner, Place};
use crate::ui::{Button, Icon};

#[component]
pub fn Head(place: Place) -> impl IntoView {
    let learner = Learner::get();
    let app = learner.app;
    let lesson = &place.lesson;
    let (back, label) = if place.is_card() {
        (place.address.clone().with("card", &place.step().id).to_string(), "course.all-cards")
    } else {
        ("#page=lessons".into(), "course.map")
    };
    let dot = |index: usize| {
        let own = place.clone();
        view! {
            <li>
                <a
                    href=place.link_to(index)
                    class:done=move || learner.has_done(&own, index)
                    aria-current=(index == place.index).then_some("step")
                    aria-label=lesson.steps[index].title.plain()
                ></a>
            </li>
        }
    };
    let dots = (!place.is_card() && lesson.steps.len() > 1).then(|| {
        let dots = (0..lesson.steps.len()).map(dot).collect_view();
        view! { <ol class="dots" aria-label=app.text("course.steps")>{dots}</ol> }
    });
    let fold_label = Signal::derive(move || {
        app.words().get(if learner.is_folded.get() { "course.unfold" } else { "course.fold" })
    });
    view! {
        <div class="head">
            <a class="button quiet bare" href=back title=app.text(label)>
                <Icon name="back" />
                <span class="label">{app.text(label)}</span>
            </a>
            <h2>{lesson.title.clone()}</h2>
            {dots}
            <Button
                class="quiet bare fold"
                icon="up"
                label=fold_label
                on:click=move |_| learner.is_folded.update(|is_folded| *is_folded = !*is_folded)
            />
        </div>
    }
}
