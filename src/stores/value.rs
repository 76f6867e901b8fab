//! A value in a table or a list.

use halfwheel_view::state::Value;
use leptos::prelude::*;

use crate::ui::Chip;

#[component]
pub fn ValueText(value: Value) -> impl IntoView {
    match value {
        Value::Entity(entity) => view! { <Chip entity /> }.into_any(),
        Value::Text(text) => text.into_any(),
    }
}
