//! A small picture beside a label.

use leptos::prelude::*;

/// Draws one of the symbols at the end of `index.html`, by its id without `icon-`.
#[component]
pub fn Icon(name: &'static str) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <use href=format!("#icon-{name}") />
        </svg>
    }
}
