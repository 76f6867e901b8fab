//! An option of the Share sheet, as a checkbox.

use leptos::prelude::*;

use crate::app::App;
use crate::ui::Checkbox;

#[component]
pub fn Tick(label: Signal<String>, is_ticked: RwSignal<bool>) -> impl IntoView {
    view! { <Checkbox is_ticked on_change=move |ticked| is_ticked.set(ticked)>{label}</Checkbox> }
}

/// A label that names the step on screen.
pub fn at_step(app: App, key: &'static str) -> Signal<String> {
    Signal::derive(move || app.words().fill(key, &[("step", &(app.step() + 1).to_string())]))
}
