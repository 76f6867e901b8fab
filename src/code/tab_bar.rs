//! The head of the pane: a tab for each file, and the examples.

use leptos::prelude::*;

use super::view_state::{Tab, ViewState};
use crate::app::App;
use crate::browser::boot;
use crate::command::Command;
use crate::route::{Page, Pane};
use crate::sheet::Sheet;
use crate::ui::{Button, Tabs};

#[component]
pub fn TabBar(state: ViewState) -> impl IntoView {
    let app = App::get();
    let tabs = Memo::new(move |_| {
        let own = state.may_edit().then_some(Tab::Own);
        let program = state.program.read();
        let built_in = program.built_in.iter().map(|file| Tab::BuiltIn(file.name.clone()));
        let listing = state.listing().map(|_| Tab::Listing);
        own.into_iter().chain(built_in).chain(listing).collect::<Vec<_>>()
    });
    let label = move |tab: Tab| match tab {
        Tab::Own => app.words().get("source.own"),
        Tab::BuiltIn(name) => name,
        Tab::Listing => app.words().get("source.library"),
    };
    let labels = Memo::new(move |_| tabs.get().into_iter().map(label).collect::<Vec<_>>());
    let index_of = move |wanted: Tab| tabs.read().iter().position(|tab| *tab == wanted);
    let chosen = Memo::new(move |_| index_of(state.tab.get()).unwrap_or(0));
    let marked = Signal::derive(move || index_of(state.running_tab()?));
    let choose = move |index: usize| {
        state.line.set(None);
        state.chosen.set(tabs.read_untracked().get(index).cloned());
    };
    let is_code_page = move || app.page.get() == Page::Code;
    let other_view = Signal::derive(move || {
        app.words().get(if app.is_code_large.get() { "source.to-figure" } else { "source.to-code" })
    });
    let other_input = Signal::derive(move || {
        app.words().get(if app.is_choosing_lines.get() {
            "exercise.type"
        } else {
            "exercise.choose"
        })
    });
    let switch_input = move || {
        app.is_choosing_lines.update(|is_choosing| *is_choosing = !*is_choosing);
        state.chosen.set(Some(Tab::Own));
    };
    view! {
        <div class="pane-head">
            <Tabs labels chosen marked on_choose=Callback::new(choose) />
            <Show when=move || is_code_page() && !boot::is_embedded()>
                <Button
                    class="quiet small examples"
                    icon="down"
                    label=app.text("source.examples")
                    command=Command::OpenSheet(Sheet::Examples)
                />
            </Show>
            <Show when=move || app.exercise.read().is_some()>
                <Button class="small other-input" label=other_input on_press=switch_input />
            </Show>
            <Button
                class="small other-view"
                label=other_view
                on_press=move || app.is_code_large.update(|is_large| *is_large = !*is_large)
            />
            <Show when=move || !app.is_for_code()>
                <Button
                    class="quiet bare"
                    icon="close"
                    label=app.text("page.close")
                    command=Command::TogglePane(Pane::Code)
                />
            </Show>
        </div>
    }
}
