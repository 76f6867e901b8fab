//! Chooses a sheet's component.

use leptos::prelude::*;

use super::breaking::BreakSheet;
use super::causes::CausesSheet;
use super::examples::ExamplesSheet;
use super::fidelity::FidelitySheet;
use super::find::FindSheet;
use super::follow::FollowSheet;
use super::hand_in::HandInSheet;
use super::keys::KeysSheet;
use super::machine::MachineSheet;
use super::pay::PaySheet;
use super::promises::PromisesSheet;
use super::settings::SettingsSheet;
use super::share::ShareSheet;
use super::starts::StartsSheet;
use super::task::TaskSheet;
use super::teach::{AnnotateSheet, TeachSheet};
use crate::sheet::Sheet;

#[component]
pub fn SheetBody(sheet: Sheet) -> impl IntoView {
    match sheet {
        Sheet::Starts => view! { <StartsSheet /> }.into_any(),
        Sheet::Examples => view! { <ExamplesSheet /> }.into_any(),
        Sheet::Settings => view! { <SettingsSheet /> }.into_any(),
        Sheet::Share => view! { <ShareSheet /> }.into_any(),
        Sheet::Break => view! { <BreakSheet /> }.into_any(),
        Sheet::Machines { side, machines } => view! { <MachineSheet side machines /> }.into_any(),
        Sheet::Promises { side } => view! { <PromisesSheet side /> }.into_any(),
        Sheet::Causes { side, event } => view! { <CausesSheet side event /> }.into_any(),
        Sheet::Pay => view! { <PaySheet /> }.into_any(),
        Sheet::Follow => view! { <FollowSheet /> }.into_any(),
        Sheet::Task => view! { <TaskSheet /> }.into_any(),
        Sheet::Fidelity => view! { <FidelitySheet /> }.into_any(),
        Sheet::Teach(tab) => view! { <TeachSheet tab /> }.into_any(),
        Sheet::Annotate(event) => view! { <AnnotateSheet event /> }.into_any(),
        Sheet::HandIn => view! { <HandInSheet /> }.into_any(),
        Sheet::Keys => view! { <KeysSheet /> }.into_any(),
        Sheet::Find => view! { <FindSheet /> }.into_any(),
    }
}
