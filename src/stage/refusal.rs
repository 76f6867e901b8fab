//! Why a link or a text could not be opened.

use leptos::prelude::*;

use crate::app::{App, Refused};
use crate::command::Command;
use crate::route::Pane;
use crate::ui::{Button, ProblemText};

#[component]
pub fn Refusal() -> impl IntoView {
    let app = App::get();
    move || {
        let Refused { document, problem } = app.refused.get()?;
        // Both editors show the mistake themselves.
        let is_editing = matches!(app.shown_pane(), Some(Pane::Editor | Pane::Code));
        if document.is_some()
            && is_editing
            && (app.page.get().has_readers_document() || app.is_for_code())
        {
            return None;
        }
        let fix = document.filter(|_| app.page.get().has_readers_document()).map(|_| {
            let command = Command::TogglePane(Pane::Editor);
            view! { <Button class="small" icon="edit" label=app.text("page.fix") command /> }
        });
        Some(view! {
            <div class="refusal" role="alert">
                <b>{app.text("page.not-opened")}</b>
                <ProblemText problem />
                {fix}
            </div>
        })
    }
}
