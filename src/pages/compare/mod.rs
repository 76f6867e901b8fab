//! The compare page.

use leptos::prelude::*;

#[component]
pub fn ComparePage() -> impl IntoView {
    view! { <div class="page"></div> }
}
