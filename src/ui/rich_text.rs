//! Text with real names and orders in it.

use halfwheel_view::rich::{Rich, Span};
use leptos::prelude::*;

use super::chip::Chip;

#[component]
pub fn RichText(text: Rich) -> impl IntoView {
    let set = |span| match span {
        Span::Plain(text) => text.into_any(),
        Span::Code(text) => view! { <code>{text}</code> }.into_any(),
        Span::Entity(entity) => view! { <Chip entity /> }.into_any(),
    };
    text.0.into_iter().map(set).collect_view()
}
