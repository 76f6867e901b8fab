//! The simulated time on screen.

use halfwheel_text::{clock, exact_clock};
use leptos::prelude::*;

use crate::app::App;

#[component]
pub fn Clock() -> impl IntoView {
    let app = App::get();
    // Milliseconds tell two close steps apart, and would only flicker while the clock runs.
    let time = Memo::new(move |_| {
        let now = app.player.clock.get();
        let is_at_step = app.frame().is_some_and(|frame| frame.at == now);
        if is_at_step { exact_clock(now as i64) } else { clock(now as i64) }
    });
    view! { <span class="clock">{time}</span> }
}
