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
        // The editor shows the mistake itself.
        if document.is_some() && app.pane.get() == Some(Pane::Editor) {
            return None;
        }
        let mend = document.map(|_| {
            let command = Command::TogglePane(Pane::Editor);
            view! { <Button class="small" icon="edit" label=app.text("page.fix") command /> }
        });
        Some(view! {
            <div class="refusal" role="alert">
                <b>{app.text("page.not-opened")}</b>
                <ProblemText problem />
                {mend}
            </div>
        })
    }
}
