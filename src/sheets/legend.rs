//! What the marks on a machine's stored state mean.

use halfwheel_view::state::{Body, Cell, Store, Tone};
use halfwheel_view::{Entity, Rich};
use leptos::prelude::*;

use crate::app::App;
use crate::stores::StoredCell;
use crate::ui::RichText;

const TONES: [Tone; 5] = [Tone::Solid, Tone::Tentative, Tone::Spent, Tone::Void, Tone::Alert];

/// Explains the marks that `stores` use. `more` explains those that only this machine has.
#[component]
pub fn Legend(stores: Vec<Store>, more: Rich) -> impl IntoView {
    let words = App::get().words();
    let mark = |tone: Tone| {
        let entity = Some(Entity { id: 0, label: String::new() });
        let cell = Cell { entity, text: "A".into(), badge: None, tone, offer: None };
        let meaning = words.get(&format!("legend.{}", tone.name()));
        view! { <li><span aria-hidden="true"><StoredCell cell /></span>{meaning}</li> }
    };
    let tones = TONES.into_iter().filter(|tone| stores.iter().any(|store| uses(store, *tone)));
    let place = |(volatile, class, key): (bool, &'static str, &str)| {
        let is_used = stores.iter().any(|store| store.volatile == volatile);
        is_used.then(|| view! { <li><span class=class />{words.get(key)}</li> })
    };
    let places = [(true, "panel volatile", "legend.memory"), (false, "panel", "legend.disk")];
    view! {
        <h3>{words.get("legend.title")}</h3>
        <ul class="legend">
            {tones.map(mark).collect_view()}
            {places.into_iter().map(place).collect_view()}
        </ul>
        <p class="empty"><RichText text=more /></p>
    }
}

fn uses(store: &Store, tone: Tone) -> bool {
    match &store.body {
        Body::Lanes(lanes) | Body::Aligned(lanes) => {
            lanes.iter().flat_map(|lane| &lane.cells).any(|cell| cell.tone == tone)
        }
        Body::Table(table) => table.rows.iter().any(|row| row.tone == tone),
        Body::Countdown { .. } | Body::Figures(_) | Body::Timer(_) => false,
    }
}
