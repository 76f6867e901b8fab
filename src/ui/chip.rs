//! An order or a task, in its colour.

use halfwheel_figure::scene::order_class;
use halfwheel_view::Entity;
use leptos::prelude::*;

#[component]
pub fn Chip(entity: Entity) -> impl IntoView {
    view! { <b class=format!("chip {}", order_class(Some(entity.id)))>{entity.label}</b> }
}
