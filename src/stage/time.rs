//! The few things that change between beats: the clock, the wheel's pointer and the countdowns.

use halfwheel_picture::screen::state::time_left;
use halfwheel_picture::timer::{pointer_angle, timer_in};
use halfwheel_picture::words::clock;
use halfwheel_sim::time::Millis;
use halfwheel_systems::timers::TimerView;
use leptos::prelude::*;
use web_sys::Element;

use crate::app::App;
use crate::browser::dom;

fn write(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

/// Turns the pointer of each drawing of a timer inside the elements that `within` selects.
pub fn turn_pointer(within: &str, view: &TimerView, now: Millis) {
    let rotation = format!("rotate({}e-2deg)", (pointer_angle(view, now) * 100.0) as i32);
    for pointer in dom::find_all(&format!("{within} .timer > .pointer")) {
        let _ = pointer.style().set_property("transform", &rotation);
    }
}

pub fn show(app: App) {
    let now = app.now();
    let position = app.position.read_untracked();
    write(&super::region("clock"), &clock(now as i64));
    if let Some((_, view)) = timer_in(&position.moment) {
        turn_pointer(".stage", view, now);
    }
    for countdown in dom::find_all(".stage .countdown") {
        let [ends, span] = ["data-ends", "data-span"].map(|name| {
            countdown.get_attribute(name).and_then(|number| number.parse().ok()).unwrap_or(1)
        });
        let left = time_left(ends, span, now);
        if let (Some(bar), Some(text)) =
            (countdown.first_element_child(), countdown.last_element_child())
        {
            let _ = bar.set_attribute("value", &left.to_string());
            write(&text, &untrack(|| app.words()).duration(left as i64));
        }
    }
}
