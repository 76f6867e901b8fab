//! One side of the workbench: a structure with its settings, its sentence and its figure.

use halfwheel_view::form::Field;
use leptos::prelude::*;

use super::bench_state::BenchState;
use super::side_setting::SideSetting;
use crate::app::App;
use crate::stage::{Figure, Sentence};

#[component]
pub fn BenchSide(bench: BenchState, side: usize) -> impl IntoView {
    let app = App::get();
    let set_up = Memo::new(move |_| bench.shown.read().sides.get(side).cloned());
    let name = move || app.words().fill("bench.side", &[("number", &(side + 1).to_string())]);
    // The choice of structure heads the side, and on a phone the other settings stand apart.
    let settings = move |of_structure: bool| {
        let fields = move || {
            let mut fields = set_up.get().map(|set_up| set_up.fields).unwrap_or_default();
            fields.retain(|field| (field.key == "wheel.type") == of_structure);
            fields
        };
        view! {
            <For each=fields key=|field: &Field| field.key.clone() let:first>
                <SideSetting bench side first />
            </For>
        }
    };
    view! {
        <section class="bench-side" aria-label=name>
            <div class="bench-structure">{settings(true)}</div>
            <div class="bench-settings">
                {settings(false)}
                <a href=move || set_up.get().map(|set_up| set_up.link)>{app.text("bench.open")}</a>
            </div>
            <Sentence side />
            <Figure side />
        </section>
    }
}
