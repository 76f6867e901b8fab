//! The buttons for one bound of a search.

use halfwheel_view::search::Choice;
use leptos::prelude::*;

use crate::ui::Button;

#[component]
pub fn ChoiceGroup(
    label: Signal<String>,
    choices: Memo<Vec<Choice>>,
    /// Gets the bounds that a press leads to.
    on_choose: Callback<String>,
) -> impl IntoView {
    let button = move |choice: Choice| {
        let label = choice.label.clone();
        let current = Memo::new(move |_| {
            choices.read().iter().find(|other| other.label == choice.label).cloned()
        });
        let is_chosen = move || current.read().as_ref().is_some_and(|choice| choice.is_chosen);
        let press = move |_| {
            if let Some(bounds) = current.get().and_then(|choice| choice.bounds) {
                on_choose.run(bounds);
            }
        };
        view! { <Button label class="tab" pressed=Signal::derive(is_chosen) on:click=press /> }
    };
    view! {
        <div class="buttons" role="group" aria-label=label>
            <For each=move || choices.get() key=|choice| choice.label.clone() children=button />
        </div>
    }
}
