//! What the marks on stored state mean.

use halfwheel_view::state::{Cell, Tone};
use halfwheel_view::{Entity, Rich};
use leptos::prelude::*;

use crate::app::App;
use crate::stores::StoredCell;
use crate::ui::RichText;

const TONES: [(Tone, &str); 5] = [
    (Tone::Solid, "legend.solid"),
    (Tone::Tentative, "legend.tentative"),
    (Tone::Spent, "legend.spent"),
    (Tone::Void, "legend.void"),
    (Tone::Alert, "legend.alert"),
];

/// `more` explains the marks that only this machine has.
#[component]
pub fn Legend(more: Rich) -> impl IntoView {
    let app = App::get();
    let item = move |(tone, key)| {
        let entity = Some(Entity { id: 0, label: String::new() });
        let cell = Cell { entity, text: "A".into(), badge: None, tone, offer: None };
        view! { <li><span aria-hidden="true"><StoredCell cell /></span>{app.text(key)}</li> }
    };
    view! {
        <h3>{app.text("legend.title")}</h3>
        <ul class="legend">
            {TONES.into_iter().map(item).collect_view()}
            <li><span class="panel volatile" />{app.text("legend.memory")}</li>
            <li><span class="panel" />{app.text("legend.disk")}</li>
        </ul>
        <p class="empty"><RichText text=more /></p>
    }
}
