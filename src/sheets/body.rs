//! Chooses a sheet's component.

use leptos::prelude::*;

use super::find::FindSheet;
use crate::sheet::Sheet;

#[component]
pub fn SheetBody(sheet: Sheet) -> impl IntoView {
    match sheet {
        Sheet::Starts => ().into_any(),
        Sheet::Settings => ().into_any(),
        Sheet::Share => ().into_any(),
        Sheet::Break => ().into_any(),
        Sheet::Machines { .. } => ().into_any(),
        Sheet::Promises => ().into_any(),
        Sheet::Causes(_) => ().into_any(),
        Sheet::Pay => ().into_any(),
        Sheet::Follow => ().into_any(),
        Sheet::Task => ().into_any(),
        Sheet::Fidelity => ().into_any(),

        Sheet::Find => view! { <FindSheet /> }.into_any(),
    }
}
