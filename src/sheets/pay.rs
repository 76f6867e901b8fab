//! The choice of an order to pay for.

use halfwheel_view::edit::Edit;
use halfwheel_view::sheet::Payable;
use leptos::prelude::*;

use super::order_buttons::OrderButtons;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;

#[component]
pub fn PaySheet() -> impl IntoView {
    let app = App::get();
    let orders = use_answer(move || Some(Payable { document: app.document()?, step: app.step() }));
    view! { <OrderButtons orders command=|order| Command::Edit(Edit::Pay(order.id)) /> }
}
