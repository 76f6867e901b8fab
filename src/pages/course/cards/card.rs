//! A card, which opens to its text and a link to its run.

use std::sync::Arc;

use halfwheel_view::course::Lesson;
use leptos::html::{Details, Div};
use leptos::prelude::*;

use crate::app::App;
use crate::browser::dom;
use crate::pages::course::prose::Prose;
use crate::ui::{Icon, RichText};

/// The card that the address names starts open, and is scrolled into view within `page`. A click
/// names the card, so that Back from one of its links comes to it again.
#[component]
pub fn Card(
    lesson: Arc<Lesson>,
    index: usize,
    is_hidden: Signal<bool>,
    filter: RwSignal<String>,
    page: NodeRef<Div>,
) -> impl IntoView {
    let app = App::get();
    let step = &lesson.steps[index];
    let is_named =
        app.route.with_untracked(|route| route.get("card").or(route.get("part")) == Some(&step.id));
    let card = NodeRef::<Details>::new();
    if is_named {
        Effect::new(move || {
            if let Some((page, card)) = page.get().zip(card.get()) {
                dom::reveal(&page, &card, &card);
            }
        });
    }
    let id = StoredValue::new(step.id.clone());
    let address = move || {
        filter.track();
        app.route.get_untracked().without("card").with("part", &id.read_value()).to_string()
    };
    let run = step.run.is_some().then(|| {
        view! {
            <a class="button primary" href=address>
                <Icon name="play" />
                {app.text("course.run")}
            </a>
        }
    });
    view! {
        <details
            class="card"
            prop:open=is_named
            hidden=is_hidden
            node_ref=card
            on:click=move |_| app.note_parameter("card", &id.read_value())
        >
            <summary>
                <RichText text=step.title.clone() />
            </summary>
            <Prose html=step.before.clone() />
            {run}
        </details>
    }
}
