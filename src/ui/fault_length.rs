//! The choice of how long the next fault lasts.

use halfwheel_view::Millis;
use leptos::prelude::*;

use crate::app::{App, DEFAULT_FAULT_LENGTH};

/// These are shorter than a scan, longer than one, longer than two, and longer than all of
/// RocketMQ's checks. `None` is for good.
pub const FAULT_LENGTHS: [Option<Millis>; 5] =
    [Some(5_000), Some(DEFAULT_FAULT_LENGTH), Some(90_000), Some(1_200_000), None];

#[component]
pub fn FaultLength() -> impl IntoView {
    let app = App::get();
    let option = move |length: Option<Millis>| {
        let label = move || match length {
            Some(length) => app.words().duration(length as i64),
            None => app.words().get("break.for-good"),
        };
        let value = length.map(|length| length.to_string()).unwrap_or_default();
        view! {
            <option value=value prop:selected=move || app.fault_length.get() == length>
                {label}
            </option>
        }
    };
    view! {
        <label class="outage">
            <span>{app.text("break.length")}</span>
            <select on:change=move |event| app.fault_length.set(event_target_value(&event).parse().ok())>
                {FAULT_LENGTHS.into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}
