//! What an operator's console shows: alerts, the backlog, offsets, and what can be done about them.

use halfwheel_view::edit::Offer;
use halfwheel_view::pane::{Console, Dashboard};
use leptos::prelude::*;

use super::backlog_plot::BacklogPlot;
use crate::answer::use_answer;
use crate::app::App;
use crate::command::Command;
use crate::stores::StoredTable;
use crate::ui::{Button, RichText};

#[component]
pub fn ConsolePane() -> impl IntoView {
    let app = App::get();
    let step = Memo::new(move |_| app.step());
    let console = use_answer(move || Some(Console { document: app.document()?, step: step.get() }));
    let alert = |text| view! { <p class="caution"><RichText text /></p> };
    let operation = |(offer, obstacle): (Offer, Option<String>)| {
        let command = Command::Edit(offer.edit);
        view! {
            <Button class="small" label=offer.label command disabled=obstacle.is_some() />
            {obstacle.map(|obstacle| view! { <p class="obstacle">{obstacle}</p> })}
        }
    };
    let is_permitted = move |(offer, _): &(Offer, _)| app.permits(&offer.edit);
    let table = |(text, table)| {
        view! {
            <div class="panel">
                <p class="panel-title"><span><RichText text /></span></p>
                <StoredTable table />
            </div>
        }
    };
    let contents = move || {
        let Dashboard { alerts, backlog, offers, tables } = console.get()?;
        Some(view! {
            {alerts.into_iter().map(alert).collect_view()}
            <div class="buttons">{offers.into_iter().filter(is_permitted).map(operation).collect_view()}</div>
            <div class="panel"><BacklogPlot backlog /></div>
            {tables.into_iter().map(table).collect_view()}
        })
    };
    view! { <div class="console">{contents}</div> }
}
