//! The clock, and the sentence of the step.

use leptos::prelude::*;

use super::clock::Clock;
use super::sentence::Sentence;
use crate::app::App;

#[component]
pub fn Narration() -> impl IntoView {
    let app = App::get();
    let comparison = move || {
        let parting = app.outline().and_then(|outline| outline.parting);
        app.words().get(match parting {
            Some(parting) if app.step() > parting => "sides.parted",
            Some(parting) if app.step() == parting => "sides.part-here",
            _ => "sides.same",
        })
    };
    view! {
        <div class="narration" class:of-two=move || app.is_side_by_side()>
            <Clock />
            <Show
                when=move || app.is_side_by_side()
                fallback=|| view! { <Sentence side=0 /> }
            >
                <p class="comparison">{comparison}</p>
            </Show>
        </div>
    }
}
