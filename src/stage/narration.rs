//! The clock, and the sentence of the step.

use leptos::prelude::*;

use super::clock::Clock;
use super::sentence::Sentence;
use crate::app::App;

#[component]
pub fn Narration() -> impl IntoView {
    let app = App::get();
    let parting = move || app.outline().and_then(|outline| outline.parting);
    let parts_here = move || parting() == Some(app.step());
    let comparison = move || match parting() {
        Some(parting) if app.step() > parting => {
            app.words().fill("sides.parted", &[("step", &(parting + 1).to_string())])
        }
        _ if parts_here() => app.words().get("sides.part-here"),
        _ => app.words().get("sides.same"),
    };
    view! {
        <div class="narration" class:of-two=move || app.is_side_by_side()>
            <Clock />
            <Show
                when=move || app.is_side_by_side()
                fallback=|| view! { <Sentence side=0 /> }
            >
                <p class="comparison" class:parting=parts_here>{comparison}</p>
            </Show>
        </div>
    }
}
