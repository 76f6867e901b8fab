//! A queue, a partition or a slot, with the cursors that point into it.

use halfwheel_view::state::Lane;
use leptos::prelude::*;

use super::cell::StoredCell;
use crate::app::App;

#[component]
pub fn StoredLane(lane: Lane) -> impl IntoView {
    let Lane { name, first, cells, cursors } = lane;
    let end = first + cells.len() as u64;
    let cursors_at = |offset| {
        let names = names_at(&cursors, first, offset);
        (!names.is_empty()).then(|| view! { <span class="cursor">{names}</span> })
    };
    let last = match cells.is_empty() {
        true => view! { <span class="empty">{App::get().text("screen.empty")}</span> }.into_any(),
        false => cursors_at(end).into_any(),
    };
    let cell = |(cell, offset)| view! { {cursors_at(offset)} <StoredCell cell offset /> };
    view! {
        <div class="lane">
            {name.map(|name| view! { <span class="lane-name">{name}</span> })}
            <div class="cells">
                {(first > 0).then_some("…")}
                {cells.into_iter().zip(first..).map(cell).collect_view()}
                {last}
            </div>
        </div>
    }
}

/// Names the cursors that stand before an offset. Those further back stand at the first cell.
fn names_at(cursors: &[(String, u64)], first: u64, offset: u64) -> String {
    let here = cursors.iter().filter(|(_, at)| first.max(*at) == offset);
    let name = |(name, at): &(String, u64)| match *at < first {
        true => format!("← {name} {at}"),
        false => name.clone(),
    };
    here.map(name).collect::<Vec<_>>().join(" · ")
}
