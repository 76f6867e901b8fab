//! Text that was compiled from a lesson's Markdown.

use halfwheel_view::course::Html;
use leptos::prelude::*;

/// This is the page's only `inner_html`. `halfwheel_prose` lets no markup of the author's through.
#[component]
pub fn Prose(html: Html) -> impl IntoView {
    view! { <div class="prose" inner_html=html.0></div> }
}
