//! Why the code does not run. The editor has the words for each mistake, under its line.

use leptos::prelude::*;

use super::view_state::{Tab, ViewState};
use crate::app::{App, Refused};
use crate::command::Command;
use crate::route::Pane;
use crate::ui::{Button, RichText};

#[component]
pub fn Mistakes(state: ViewState) -> impl IntoView {
    let app = App::get();
    let mistakes = Memo::new(move |_| state.mistakes());
    let in_code = move || {
        let first = mistakes.read().first()?.clone();
        let count = mistakes.read().len().to_string();
        let key = if state.is_current() { "source.stopped" } else { "source.mistakes" };
        let said = app.words().fill(key, &[("n", &count), ("line", &first.line.to_string())]);
        let go = move || {
            state.chosen.set(Some(Tab::Own));
            app.is_code_large.set(true);
            state.draft.go_to(first.line);
        };
        Some(view! {
            <div class="code-mistake">
                <p>{said} <span class="unseen">" " {first.cause.plain()}</span></p>
                <Button class="small" label=app.text("editor.to-mistake") on_press=go />
            </div>
        })
    };
    let around_code = move || {
        let Refused { document, problem } = app.refused.get()?;
        let is_elsewhere = state.draft.source.read().mistakes.is_empty() && !app.is_typing.get();
        let command = Command::TogglePane(Pane::Editor);
        (document.is_some() && is_elsewhere).then(|| {
            view! {
                <div class="code-mistake">
                    <p><RichText text=problem.cause /></p>
                    <Button class="small" icon="edit" label=app.text("page.fix") command />
                </div>
            }
        })
    };
    view! { <div role="status">{move || in_code().map(IntoAny::into_any).or_else(|| around_code().map(IntoAny::into_any))}</div> }
}
