//! The simulated time on screen.

use halfwheel_text::{clock, exact_clock};
use halfwheel_view::Millis;
use leptos::prelude::*;

use crate::app::App;

/// From an hour on, milliseconds would not fit the clock's box.
const EXACT_UNTIL: Millis = 3_600_000;

#[component]
pub fn Clock() -> impl IntoView {
    let app = App::get();
    // Milliseconds tell two close steps apart, and would only flicker while the clock runs.
    let time = Memo::new(move |_| {
        let now = app.player.clock.get();
        let is_at_step = app.frame().is_some_and(|frame| frame.at == now);
        if is_at_step && now < EXACT_UNTIL { exact_clock(now as i64) } else { clock(now as i64) }
    });
    view! { <span class="clock">{time}</span> }
}
