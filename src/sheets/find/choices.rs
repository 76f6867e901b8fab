//! The bounds of a search, as buttons.

use halfwheel_view::search::Plan;
use leptos::prelude::*;

use super::choice_group::ChoiceGroup;
use crate::app::App;

#[component]
pub fn BoundChoices(plan: ReadSignal<Option<Plan>>, on_choose: Callback<String>) -> impl IntoView {
    let app = App::get();
    let group = move |title, pick: fn(&Plan) -> &Vec<_>| {
        let choices =
            Memo::new(move |_| plan.read().as_ref().map(pick).cloned().unwrap_or_default());
        view! { <ChoiceGroup label=app.text(title) choices on_choose /> }
    };
    let chosen_kinds = move || Some(plan.read().as_ref()?.chosen_kinds.clone());
    view! {
        <div class="search-choices">
            <b>{app.text("search.choose.faults")}</b>
            {group("search.choose.faults", |plan| &plan.faults)}
            <b>{app.text("search.choose.lengths")}</b>
            {group("search.choose.lengths", |plan| &plan.lengths)}
            <details>
                <summary>
                    <b>{app.text("search.choose.kinds")}</b>
                    <small>{chosen_kinds}</small>
                </summary>
                {group("search.choose.kinds", |plan| &plan.kinds)}
            </details>
        </div>
    }
}
