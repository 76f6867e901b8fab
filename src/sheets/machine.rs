//! The sheet that a tap on a machine opens: its faults, and then all that it holds.

use halfwheel_view::MachineId;
use halfwheel_view::edit::Offer;
use halfwheel_view::sheet::{Inspect, Inspection};
use leptos::prelude::*;

use super::legend::Legend;
use super::offers::Offers;
use crate::answer::use_answer;
use crate::app::App;
use crate::stores::StorePanel;
use crate::ui::{FaultLength, Tabs};

/// Machines that share a head take turns, so that the faults of each are in view without scrolling.
#[component]
pub fn MachineSheet(side: usize, machines: Vec<MachineId>) -> impl IntoView {
    let app = App::get();
    let inspections = use_answer(move || {
        let machines = machines.clone();
        Some(Inspect { document: app.document()?, step: app.step(), side: side as u32, machines })
    });
    let chosen = RwSignal::new(0);
    let names = Signal::derive(move || {
        inspections.read().iter().flatten().map(|one| one.state.name.clone()).collect::<Vec<_>>()
    });
    let any_permitted = move |offers: &[Offer]| offers.iter().any(|offer| app.permits(&offer.edit));
    let details = move || {
        let Inspection { state, remarks, faults, partitions, legend } =
            inspections.read().as_ref()?.get(chosen.get())?.clone();
        let length = (any_permitted(&faults) || any_permitted(&partitions)).then(FaultLength);
        let partitions = any_permitted(&partitions).then(|| {
            view! {
                <details class="partitions">
                    <summary>{app.text("break.partition")}</summary>
                    <Offers offers=partitions />
                </details>
            }
        });
        let remarks = remarks.into_iter().map(|remark| view! { <p class="caution">{remark}</p> });
        let stores = if state.stores.is_empty() {
            view! { <p class="empty">{app.text("screen.holds-nothing")}</p> }.into_any()
        } else {
            let stores = state.stores;
            let panels = stores.iter().cloned().map(|store| view! { <StorePanel store /> });
            let panels = panels.collect_view();
            view! { {panels} <Legend stores more=legend /> }.into_any()
        };
        Some(view! {
            <div class="machine-name"><h3>{state.name}</h3>{length}</div>
            <Offers offers=faults />
            {partitions}
            {remarks.collect_view()}
            {stores}
        })
    };
    view! {
        <Show when=move || { names.read().len() > 1 }>
            <Tabs labels=names chosen on_choose=move |index| chosen.set(index) />
        </Show>
        {details}
    }
}
