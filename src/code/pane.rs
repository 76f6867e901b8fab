//! The whole pane.

use halfwheel_view::source::SourceChange;
use leptos::prelude::*;

use super::calls::Calls;
use super::check::Check;
use super::example_note::ExampleNote;
use super::findings::Findings;
use super::guide::Guide;
use super::line_chooser::LineChooser;
use super::line_faults::LineFaults;
use super::listing::ListingView;
use super::mistakes::Mistakes;
use super::tab_bar::TabBar;
use super::view_state::{Tab, ViewState};
use crate::app::App;
use crate::ui::{Button, TextEditor};

#[component]
pub fn CodePane() -> impl IntoView {
    let app = App::get();
    let state = ViewState::new(app);
    let draft = state.draft;
    let check = Check::get();
    let is_own = move || state.tab.get() == Tab::Own;
    let is_built_in = move || matches!(state.tab.get(), Tab::BuiltIn(_));
    let is_choosing = move || app.is_choosing_lines.get() && app.exercise.read().is_some();
    let is_editing = move || is_own() && !is_choosing();
    // The editor stays once it has been shown, so that another tab does not cost its undo history.
    let has_editor = Memo::new(move |had: Option<&bool>| had == Some(&true) || is_editing());
    let input = move |text: String| {
        check.forget();
        state.line.set(None);
        state.chosen.set(Some(Tab::Own));
        app.is_code_large.set(true);
        draft.type_in(text);
    };
    let own_marks = Memo::new(move |_| state.marks_of_own());
    let has_news = move || check.is_wanted() || !draft.source.read().calls.is_empty();
    let listing = Memo::new(move |_| state.listing());
    view! {
        <section class="pane code" class:of-own=is_own class:has-news=has_news aria-label=app.text("tab.code")>
            <TabBar state />
            <Show when=move || has_editor.get()>
                <div class="code-text" hidden=move || !is_editing() || draft.source.read().code.is_none()>
                    <TextEditor
                        language="java"
                        label=app.text("source.own")
                        hint=app.text("source.empty")
                        text=draft.text
                        marks=own_marks
                        selection=draft.selection
                        on_input=input
                        on_line=move |line: u32| state.line.set(Some(line))
                    />
                </div>
            </Show>
            <Show when=move || is_own() && is_choosing()>
                <LineChooser text=draft.text marks=own_marks on_input=input />
            </Show>
            <Show when=is_built_in><BuiltInFile state /></Show>
            <Show when=move || state.tab.get() == Tab::Listing fallback=move || view! { <LineFaults state /> }>
                <div class="pane-body"><ListingView listing /></div>
            </Show>
            <Show when=move || state.may_edit() && state.tab.get() != Tab::Listing && !is_choosing()>
                <div class="code-notes" tabindex="0">
                    <Mistakes state />
                    <Findings />
                    <Show when=is_own>
                        <Show when=move || !app.has_set_task()>
                            <ExampleNote draft />
                            <Calls draft />
                        </Show>
                        <Guide />
                    </Show>
                </div>
            </Show>
        </section>
    }
}

#[component]
fn BuiltInFile(state: ViewState) -> impl IntoView {
    let app = App::get();
    let file = Memo::new(move |_| state.file());
    let text = Signal::derive(move || file.get().map(|file| file.text).unwrap_or_default());
    let label = Signal::derive(move || file.get().map(|file| file.name).unwrap_or_default());
    let marks = Memo::new(move |_| state.marks_of_file());
    let choose = move |line: u32| {
        state.line.set(file.get_untracked().map(|file| file.first_line + line - 1))
    };
    let about = move || {
        Some(app.words().fill("source.built-in", &[("service", &file.read().as_ref()?.service)]))
    };
    let take_over = move || {
        let name = label.get_untracked();
        let end = state.draft.text.read_untracked().lines().count() as u32;
        app.attempt(async move {
            app.change_code(SourceChange::TakeOver(name)).await?;
            app.is_code_large.set(true);
            state.chosen.try_set(Some(Tab::Own));
            state.draft.go_to_once_read(end + 2);
            Ok(())
        });
    };
    view! {
        <div class="built-in">
            <span>{about}</span>
            <Show when=move || state.may_edit() && !app.has_set_task()>
                <Button class="small" icon="edit" label=app.text("source.take-over") on_press=take_over />
            </Show>
        </div>
        <div class="code-text"><TextEditor language="java" label text marks on_line=choose /></div>
    }
}
