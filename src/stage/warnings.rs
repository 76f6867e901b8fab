//! The line above the figure that tells of a key without effect.

use halfwheel_view::document::Origin;
use leptos::prelude::*;

use crate::app::App;
use crate::browser::boot;
use crate::command::Command;
use crate::route::Pane;
use crate::ui::{Button, RichText};

#[component]
pub fn Warnings() -> impl IntoView {
    let app = App::get();
    let dismissed = RwSignal::new(Vec::<String>::new());
    // Only someone who can fix the scenario is told: a lesson chose its own keys, and an embed has
    // no editor. The editor lists the warnings itself.
    let is_wanted = move || {
        let story = app.player.story.read();
        let is_own = story.as_ref().is_some_and(|story| story.document.origin == Origin::Own);
        let is_editing = app.pane.get() == Some(Pane::Editor);
        is_own
            && app.page.get().has_readers_document()
            && !boot::is_embedded()
            && !is_editing
            && !app.is_presenting.get()
    };
    let warning = move || {
        let outline = app.outline().filter(|_| is_wanted())?;
        let keys: Vec<_> = outline.warnings.iter().map(|warning| warning.key.clone()).collect();
        let first =
            outline.warnings.iter().find(|warning| !dismissed.read().contains(&warning.key))?;
        let others = keys.len() as u32 - 1 + outline.unlisted_warnings;
        Some(view! {
            <button
                type="button"
                class="first"
                title=app.text("warning.show")
                on:click=move |_| app.run(Command::TogglePane(Pane::Editor))
            >
                <span><RichText text=first.sentence.clone() /></span>
                {(others > 0).then(|| view! { <b>{format!("+{others}")}</b> })}
            </button>
            <Button
                class="quiet bare"
                icon="close"
                label=app.text("page.dismiss")
                on:click=move |_| dismissed.set(keys.clone())
            />
        })
    };
    let bad_panel = move || {
        let text = app.words().rich("page.unknown-panel", &[("name", &app.bad_panel.get()?)]);
        Some(view! { <p class="first"><span><RichText text /></span></p> })
    };
    view! { <div class="warnings" role="status">{bad_panel}{warning}</div> }
}
