//! The clock, and the sentence of the step.

use halfwheel_text::{clock, exact_clock};
use leptos::prelude::*;

use super::sentence::Sentence;
use crate::app::App;

#[component]
pub fn Narration() -> impl IntoView {
    let app = App::get();
    // Milliseconds tell two close steps apart, and would only flicker while the clock runs.
    let time = Memo::new(move |_| {
        let now = app.player.clock.get();
        let is_at_step = app.frame().is_some_and(|frame| frame.at == now);
        if is_at_step { exact_clock(now as i64) } else { clock(now as i64) }
    });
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
            <span class="clock">{time}</span>
            <Show
                when=move || app.is_side_by_side()
                fallback=|| view! { <Sentence side=0 /> }
            >
                <p class="comparison">{comparison}</p>
            </Show>
        </div>
    }
}
