//! The course page.

use leptos::prelude::*;

#[component]
pub fn CoursePage() -> impl IntoView {
    view! { <div class="page"></div> }
}
