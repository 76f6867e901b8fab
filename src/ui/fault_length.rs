//! The choice of how long the next fault lasts.

use halfwheel_view::Millis;
use halfwheel_view::edit::FAULT_LENGTHS;
use leptos::prelude::*;

use crate::app::App;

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
