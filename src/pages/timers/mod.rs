//! The timers page.

use leptos::prelude::*;

#[component]
pub fn TimersPage() -> impl IntoView {
    view! { <div class="page"></div> }
}
