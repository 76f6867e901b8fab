//! A wait that drains as the clock runs.

use halfwheel_figure::scene::time_left;
use halfwheel_view::Millis;
use leptos::prelude::*;

use crate::app::App;

#[component]
pub fn Countdown(ends_at: Millis, span: Millis) -> impl IntoView {
    let app = App::get();
    let left = move || time_left(ends_at, span, app.player.clock.get());
    view! {
        <p class="countdown">
            <progress
                max=span.max(1).to_string()
                value=move || left().to_string()
                aria-hidden="true"
            />
            <span>{move || app.words().duration(left() as i64)}</span>
        </p>
    }
}
