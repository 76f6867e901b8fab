//! Text that the build compiled from a lesson's Markdown.

use halfwheel_view::course::Html;
use leptos::prelude::*;

/// This is the page's only `inner_html`. The build shows any HTML in the Markdown as text.
#[component]
pub fn Prose(html: Html) -> impl IntoView {
    view! { <div class="prose" inner_html=html.0></div> }
}
