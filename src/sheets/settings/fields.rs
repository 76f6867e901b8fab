//! Fields that change the scenario, each of which keeps the reason for its own refusal.

use halfwheel_view::edit::Edit;
use halfwheel_view::form::{Control, Field};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::App;
use crate::engine::is_cancelled;
use crate::sheets::field::FieldRow;

/// The story plays again after a change, unless the fields are `about_the_figure`.
#[component]
pub fn Fields(
    fields: Signal<Vec<Field>>,
    #[prop(optional)] about_the_figure: bool,
) -> impl IntoView {
    let app = App::get();
    let row = move |first: Field| {
        let is_text = matches!(first.control, Control::Text { .. });
        // A field that has gone keeps its last look until the list drops it.
        let field = Memo::new(move |last: Option<&Field>| {
            let current = fields.read().iter().find(|field| field.key == first.key).cloned();
            current.unwrap_or_else(|| last.unwrap_or(&first).clone())
        });
        let refusal = RwSignal::new(None);
        // The reason against a choice is about the other settings as they were.
        Effect::new(move || {
            app.player.story.track();
            if !is_text {
                refusal.set(None);
            }
        });
        let set = move |typed| {
            let Field { key, entry, .. } = field.get_untracked();
            spawn_local(async move {
                match app.edit(Edit::Set { key, entry, typed }).await {
                    Ok(()) => {
                        app.player.start(!about_the_figure);
                        refusal.try_set(None);
                    }
                    Err(problem) if is_cancelled(&problem) => {}
                    Err(problem) if refusal.is_disposed() => app.report(problem),
                    Err(problem) => refusal.set(Some(problem.cause)),
                }
            });
        };
        view! { <FieldRow field refusal on_change=set on_revert=move || refusal.set(None) /> }
    };
    view! { <For each=move || fields.get() key=|field| field.key.clone() children=row /> }
}
