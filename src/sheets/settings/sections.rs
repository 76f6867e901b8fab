//! Groups of settings, each folded under its heading.

use halfwheel_view::form::Section;
use leptos::prelude::*;

use super::fields::Fields;
use crate::app::App;
use crate::ui::Button;

#[component]
pub fn Sections(sections: Signal<Vec<Section>>) -> impl IntoView {
    let app = App::get();
    let section = move |first: Section| {
        let key = key_of(&first);
        let removal = first.removal.clone();
        // A section that has gone keeps its last look until the list drops it.
        let section = Memo::new(move |last: Option<&Section>| {
            let current = sections.read().iter().find(|section| key_of(section) == key).cloned();
            current.unwrap_or_else(|| last.unwrap_or(&first).clone())
        });
        let remove = removal.map(|edit| {
            let remove = move || app.attempt(app.edit_and_play(edit.clone()));
            view! { <Button class="small" icon="close" label=app.text("break.remove") on_press=remove /> }
        });
        view! {
            <details class="fold">
                <summary>{move || section.read().heading.clone()}</summary>
                <Fields fields=Signal::derive(move || section.read().fields.clone()) />
                {remove}
            </details>
        }
    };
    view! { <For each=move || sections.get() key=key_of children=section /> }
}

/// The table or the entry that a section is of. Its heading would change with an entry's id.
fn key_of(section: &Section) -> String {
    let Some(field) = section.fields.first() else { return section.heading.clone() };
    let table = field.key.split_once('.').map_or("", |(table, _)| table);
    format!("{table} {}", field.entry)
}
