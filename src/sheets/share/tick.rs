//! A checkbox with its label.

use leptos::prelude::*;

use crate::app::App;

#[component]
pub fn Tick(label: Signal<String>, is_ticked: RwSignal<bool>) -> impl IntoView {
    let change = move |event| is_ticked.set(event_target_checked(&event));
    view! {
        <label>
            <input type="checkbox" prop:checked=move || is_ticked.get() on:change=change />
            {label}
        </label>
    }
}

/// A label that names the step on screen.
pub fn at_step(app: App, key: &'static str) -> Signal<String> {
    Signal::derive(move || app.words().fill(key, &[("step", &(app.step() + 1).to_string())]))
}
