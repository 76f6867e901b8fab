//! The settings of one side of the workbench.

use halfwheel_view::bench::BenchChange;
use halfwheel_view::form::Field;
use leptos::prelude::*;

use super::bench_state::BenchState;
use crate::app::App;
use crate::sheets::FieldRow;

#[component]
pub fn SetUp(bench: BenchState, side: usize) -> impl IntoView {
    let app = App::get();
    let set_up = Memo::new(move |_| bench.shown.read().sides.get(side).cloned());
    let fields = move || set_up.get().map(|set_up| set_up.fields).unwrap_or_default();
    let name = move || app.words().fill("bench.side", &[("number", &(side + 1).to_string())]);
    let row = move |first: Field| {
        let key = first.key.clone();
        let field = Signal::derive(move || {
            let current = fields().into_iter().find(|field| field.key == first.key);
            current.unwrap_or_else(|| first.clone())
        });
        let refusal = RwSignal::new(None);
        let on_change = Callback::new(move |typed| {
            let change = BenchChange::Set { side: side as u32, key: key.clone(), typed };
            app.attempt(async move {
                let outcome = bench.change(change).await;
                refusal.try_set(outcome.err().map(|problem| problem.cause));
                Ok(())
            });
        });
        let on_revert = Callback::new(move |()| refusal.set(None));
        view! { <FieldRow field refusal on_change on_revert /> }
    };
    view! {
        <section class="bench-side" aria-label=name>
            <For each=fields key=|field| field.key.clone() children=row />
            <a href=move || set_up.get().map(|set_up| set_up.link)>{app.text("bench.open")}</a>
        </section>
    }
}
