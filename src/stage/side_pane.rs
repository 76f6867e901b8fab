//! The frame around the pane beside the figure.

use leptos::prelude::*;

use crate::app::App;
use crate::code::CodePane;
use crate::command::Command;
use crate::editor::{Editor, FileButtons};
use crate::panes::ConsolePane;
use crate::route::Pane;
use crate::ui::Button;

#[component]
pub fn SidePane(pane: Pane) -> impl IntoView {
    let app = App::get();
    let (title, body) = match pane {
        Pane::Editor => ("editor.title", view! { <Editor /> }.into_any()),
        Pane::Code => return view! { <CodePane /> }.into_any(),
        Pane::Console => ("tab.console", view! { <ConsolePane /> }.into_any()),
    };
    let is_editor = pane == Pane::Editor;
    // The body takes the focus, so that a keyboard can scroll a pane that has nothing to press.
    view! {
        <section class="pane" class:editor=is_editor aria-labelledby="pane-title">
            <div class="pane-head">
                <h2 id="pane-title">{app.text(title)}</h2>
                {is_editor.then(|| view! { <FileButtons /> })}
                <Button
                    class="quiet bare"
                    icon="close"
                    label=app.text("page.close")
                    command=Command::TogglePane(pane)
                />
            </div>
            <div class="pane-body" tabindex=(!is_editor).then_some("0")>{body}</div>
        </section>
    }
    .into_any()
}
