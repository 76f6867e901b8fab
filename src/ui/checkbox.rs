//! A checkbox in its label.

use leptos::prelude::*;

#[component]
pub fn Checkbox(
    #[prop(into)] is_ticked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
    #[prop(optional)] is_fixed: bool,
    children: Children,
) -> impl IntoView {
    view! {
        <label>
            <input
                type="checkbox"
                disabled=is_fixed
                prop:checked=move || is_ticked.get()
                on:change=move |event| on_change.run(event_target_checked(&event))
            />
            {children()}
        </label>
    }
}
