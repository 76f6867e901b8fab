//! The page on which a teacher pastes a class's links, or gives its files.

use halfwheel_view::homework::{FindAnswers, MAX_LIST_BYTES, address};
use leptos::ev::{self, SubmitEvent};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::class::use_grades;
use super::grade_table::GradeTable;
use super::task::{OpenTask, Rules, Unopened};
use crate::app::App;
use crate::browser::{files, storage};
use crate::route::Page;
use crate::ui::{Button, FilePicker};

/// The pasted links are kept with their task for as long as the tab is open.
const STORED_AS: &str = "answers";

#[component]
pub fn GradePage() -> impl IntoView {
    let open = OpenTask::new(App::get());
    view! {
        <Show when=move || open.task.read().is_some() fallback=move || view! { <Unopened open /> }>
            <Class open />
        </Show>
    }
}

#[component]
fn Class(open: OpenTask) -> impl IntoView {
    let app = App::get();
    let stored = storage::load_for_tab(STORED_AS).unwrap_or_default();
    let typed = RwSignal::new(
        stored.strip_prefix(&*open.packed.read_untracked()).unwrap_or_default().to_owned(),
    );
    let pasted = RwSignal::new(typed.get_untracked());
    let chosen = RwSignal::new(Vec::<FindAnswers>::new());
    let paste = move |text: String| {
        storage::save_for_tab(STORED_AS, &(open.packed.get_untracked() + &text));
        pasted.set(text);
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        paste(typed.get_untracked());
    };
    let clear = move || {
        typed.set(String::new());
        paste(String::new());
        chosen.set(Vec::new());
    };
    let add_files = move |files: Vec<File>| {
        spawn_local(async move {
            let mut read = Vec::new();
            for file in files {
                let bytes = files::read_start(&file, MAX_LIST_BYTES + 1).await.unwrap_or_default();
                read.push(FindAnswers { file: Some(file.name()), bytes });
            }
            chosen.try_update(|chosen| {
                read.retain(|new| !chosen.contains(new));
                chosen.extend(read);
            });
        });
    };
    let drops = window_event_listener(ev::drop, move |event| {
        add_files(files::listed(event.data_transfer().and_then(|load| load.files())));
    });
    on_cleanup(move || drops.remove());

    let handed_in = Memo::new(move |_| {
        let links = FindAnswers { file: None, bytes: pasted.get().into_bytes() };
        [links].into_iter().chain(chosen.get()).collect()
    });
    let rows = use_grades(open.packed, handed_in);
    let title = Signal::derive(move || open.task.get().map(|task| task.title).unwrap_or_default());
    view! {
        <div class="page grading">
            <h2>
                {app.text("grading.title")} " · "
                <a href=move || address(Page::Homework.name(), &open.packed.read()).to_string()>{title}</a>
            </h2>
            <Rules open />
            <form on:submit=submit>
                <label class="long-text">
                    <b>{app.text("grading.paste")}</b>
                    <small>{app.text("grading.paste-help")}</small>
                    <textarea rows="5" wrap="off" spellcheck="false" prop:value=typed on:input=move |event| typed.set(event_target_value(&event)) />
                </label>
                <div class="buttons">
                    <button class="button primary">{app.text("grading.grade")}</button>
                    <FilePicker label=app.text("grading.files") on_choose=add_files />
                    <Button class="quiet" label=app.text("grading.clear") on_press=clear />
                </div>
            </form>
            <Show when=move || !rows.read().is_empty()><GradeTable open rows title /></Show>
        </div>
    }
}
