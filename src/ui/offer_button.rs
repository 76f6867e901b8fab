//! A button that makes an edit which the worker has offered.

use halfwheel_view::Millis;
use halfwheel_view::edit::{Edit, FaultKind, Offer};
use leptos::prelude::*;

use super::chip::Chip;
use crate::app::App;
use crate::command::Command;

/// A fault lasts as long as the reader has chosen. One that cannot be for good is then left out.
#[component]
pub fn OfferButton(offer: Offer) -> impl IntoView {
    let app = App::get();
    let Offer { label, entity, edit } = offer;
    let is_fault = matches!(edit, Edit::Inject { .. } | Edit::InjectOnMachines { .. });
    let needs_length = with_length(edit.clone(), None).is_none();
    let offered = edit.clone();
    let is_hidden =
        move || !app.permits(&offered) || (needs_length && app.fault_length.read().is_none());
    let press = move |_| {
        if let Some(edit) = with_length(edit.clone(), app.fault_length.get_untracked()) {
            app.run(Command::Edit(edit));
        }
    };
    view! {
        <button
            type="button"
            class=if is_fault { "button small danger" } else { "button small" }
            hidden=is_hidden
            on:click=press
        >
            {entity.map(|entity| view! { <Chip entity /> })}
            <span class="label">{label}</span>
        </button>
    }
}

fn with_length(mut edit: Edit, chosen: Option<Millis>) -> Option<Edit> {
    match &mut edit {
        Edit::Inject { kind: FaultKind::Delay | FaultKind::Slow, length, .. } => {
            *length = Some(chosen?);
        }
        Edit::Inject { length, .. } => *length = chosen,
        Edit::InjectOnMachines { kind: FaultKind::Clock, length, .. } => {
            *length = Some(chosen? as i64 * length.map_or(1, i64::signum));
        }
        Edit::InjectOnMachines { length, .. } => *length = chosen.map(|chosen| chosen as i64),
        _ => {}
    }
    Some(edit)
}
