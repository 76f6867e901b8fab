//! A row of buttons, each of which makes an edit.

use halfwheel_view::edit::Offer;
use leptos::prelude::*;

use crate::ui::OfferButton;

#[component]
pub fn Offers(offers: Vec<Offer>) -> impl IntoView {
    let buttons = offers.into_iter().map(|offer| view! { <OfferButton offer /> });
    view! { <div class="buttons">{buttons.collect_view()}</div> }
}
