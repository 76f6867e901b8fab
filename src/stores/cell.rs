//! One item of a queue or a log.

use halfwheel_figure::scene::order_class;
use halfwheel_view::state::Cell;
use leptos::prelude::*;

use crate::ui::OfferButton;

#[component]
pub fn StoredCell(cell: Cell, #[prop(optional)] offset: Option<u64>) -> impl IntoView {
    let colour = order_class(cell.entity.map(|entity| entity.id));
    let look = if cell.text.is_empty() { "blank" } else { cell.tone.name() };
    view! {
        <span class=format!("cell {look} {colour}")>
            {offset.map(|offset| view! { <small>{offset.to_string()}</small> })}
            <b>{cell.text} {cell.badge.map(|badge| view! { <sup>{badge}</sup> })}</b>
        </span>
        {cell.offer.map(|offer| view! { <OfferButton offer /> })}
    }
}
