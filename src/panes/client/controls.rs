//! The producers, their calls, and what each partition's readers get.

use halfwheel_view::edit::Offer;
use halfwheel_view::pane::{self, Client, Producer};
use leptos::prelude::*;

use super::turns;
use crate::answer::use_answer;
use crate::app::App;
use crate::stores::StorePanel;
use crate::ui::Button;

#[component]
pub fn ClientControls() -> impl IntoView {
    let app = App::get();
    let step = Memo::new(move |_| app.step());
    let controls = use_answer(move || Some(Client { document: app.document()?, step: step.get() }));

    // An undo may have removed the chosen producer.
    Effect::new(move || {
        let Some(controls) = &*controls.read() else { return };
        let last = (controls.producers.len() as u32).saturating_sub(1);
        if app.producer.get_untracked() > Some(last) && app.pending_changes.get_untracked() == 0 {
            app.producer.set(Some(last));
        }
    });

    let producer = move |(producer, index): (Producer, u32)| {
        let is_chosen = move || if app.producer.get() == Some(index) { "true" } else { "false" };
        view! {
            <button
                type="button"
                class="button producer"
                aria-pressed=is_chosen
                on:click=move |_| app.producer.set(Some(index))
            >
                <span>
                    <b>{producer.name}</b>
                    <i>{producer.transactional_id.map(|id| format!(" id={id}"))}</i>
                </span>
                " "
                <small class:bad=producer.has_failed>{producer.state}</small>
            </button>
        }
    };
    let newcomer = move |index: u32, is_twin: bool| {
        let label = app.text(if is_twin { "client.twin" } else { "client.other" });
        let help = app.text(if is_twin { "client.twin-help" } else { "client.other-help" });
        let start = move |_| turns::start_producer(app, index, is_twin);
        view! { <button type="button" class="button quiet" title=help on:click=start>{label}</button> }
    };
    let call = move |Offer { label, edit, .. }| {
        view! { <Button label on_press=move || turns::call(app, edit.clone()) /> }
    };
    let contents = move || {
        let pane::ClientControls { producers, calls, logs, .. } = controls.get()?;
        let count = producers.len() as u32;
        let logs = logs.into_iter().map(|store| view! { <StorePanel store /> });
        Some(view! {
            <div class="logs">{logs.collect_view()}</div>
            <div class="producers">{producers.into_iter().zip(0..).map(producer).collect_view()}</div>
            <div class="newcomers">
                {(count > 0).then(|| newcomer(count, true))}
                {newcomer(count, false)}
            </div>
            <div class="calls">{calls.into_iter().map(call).collect_view()}</div>
        })
    };
    view! { <div class="client" role="group" aria-label=app.text("client.title")>{contents}</div> }
}
