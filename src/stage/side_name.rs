//! The name of one of two sides. In the playground it is also the choice of that side's variant.

use leptos::prelude::*;

use super::variants::{show_variants, shown_variants};
use crate::app::App;

#[component]
pub fn SideName(side: usize) -> impl IntoView {
    let app = App::get();
    let name = move || app.outline()?.sides.get(side)?.name.clone();
    let pair = move || {
        let (variant, beside) = shown_variants(app);
        [variant, beside.unwrap_or(variant)]
    };
    let choose = move |event| {
        let Ok(new) = event_target_value(&event).parse() else { return };
        let mut pair = pair();
        // Choosing the variant that is on the other side makes the two change places.
        if pair[1 - side] == new {
            pair.reverse();
        }
        pair[side] = new;
        show_variants(app, pair[0], Some(pair[1]));
    };
    let options = move || {
        let chosen = pair()[side];
        let option = |(index, label): (u32, String)| {
            view! { <option value=index prop:selected=index == chosen>{label}</option> }
        };
        Some((0..).zip(app.outline()?.variants.clone()).map(option).collect_view())
    };
    let label = app.text(["sides.first", "sides.second"][side]);
    view! {
        <Show
            when=move || app.page.get().has_readers_document()
            fallback=move || view! { <h2>{name}</h2> }
        >
            <select class="side-name" aria-label=label on:change=choose>{options}</select>
        </Show>
    }
}
