//! One setting of one side of the workbench.

use halfwheel_view::bench::BenchChange;
use halfwheel_view::form::Field;
use leptos::prelude::*;

use super::bench_state::BenchState;
use crate::app::App;
use crate::sheets::FieldRow;

/// The row follows its setting from `first` on.
#[component]
pub fn SideSetting(bench: BenchState, side: usize, first: Field) -> impl IntoView {
    let app = App::get();
    let key = first.key.clone();
    let field = Signal::derive(move || {
        let shown = bench.shown.read();
        let mut fields = shown.sides.get(side).into_iter().flat_map(|side| &side.fields);
        fields.find(|field| field.key == first.key).unwrap_or(&first).clone()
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
}
