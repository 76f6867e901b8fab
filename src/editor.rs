//! The scenario's text beside the figure, each following the other.

use halfwheel_picture::screen::editor;
use halfwheel_picture::words::Form;
use halfwheel_shop::language;
use halfwheel_shop::language::MAX_BYTES;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, FileList, HtmlInputElement, HtmlTextAreaElement};

use crate::app::App;
use crate::browser::morph::morph;
use crate::browser::{boot, dom, files};
use crate::sheets::share;
use crate::warnings;
use crate::widgets::{DelayedJob, watch};

/// A pause in the typing, after which the text runs.
const SETTLES_MS: u32 = 400;

fn field() -> HtmlTextAreaElement {
    dom::fixed(".editor textarea").unchecked_into()
}

pub fn mount(app: App) {
    let mut shown = String::new();
    watch(move || {
        let session = app.session.read();
        let is_open = app.is_editing.get();
        dom::fixed(".editor").set_hidden(!is_open);
        // Only a new text is written, so that nothing else that changes the session disturbs the
        // typing.
        if shown != session.text && field().value() != session.text {
            field().set_value(&session.text);
        }
        if is_open {
            morph(&dom::fixed(".editor-head"), &editor::head(app.words()));
            morph(&dom::fixed(".editor-status"), &editor::status(app.words(), &session));
            number_lines(app);
        }
        shown.clone_from(&session.text);
    });
    listen_to_typing(app);
    listen_for_files(app);
}

pub fn perform(app: App, act: &str) -> Option<()> {
    match act {
        "edit" => app.is_editing.update(|is_open| *is_open = !*is_open),
        "dismiss-warnings" => warnings::dismiss(app),
        "open-file" => dom::fixed(".editor input").click(),
        "save-file" => share::save(app, "scenario", Default::default()),
        "to-mistake" => {
            let session = app.session.read_untracked();
            let place = session.problem.as_ref()?.place.as_ref()?;
            // A text box counts in UTF-16, and has no carriage returns.
            let [start, end] = [place.span.start, place.span.end].map(|end| {
                session.text[..end].encode_utf16().filter(|unit| *unit != u16::from(b'\r')).count()
                    as u32
            });
            field().focus().and(field().set_selection_range(start, end)).ok()?;
            let line_height = dom::fixed(".editor mark").offset_top();
            field().set_scroll_top(line_height - field().client_height() / 2);
        }
        _ => return None,
    }
    Some(())
}

fn number_lines(app: App) {
    let numbers = dom::fixed(".editor pre");
    let lines = field().value().split('\n').count();
    numbers.set_inner_html(&editor::line_numbers(lines, &app.session.read_untracked()));
    numbers.set_scroll_top(field().scroll_top());
}

fn listen_to_typing(app: App) {
    let pending = StoredValue::new(None::<DelayedJob>);
    let run_now = move || {
        if pending.try_update_value(Option::take).flatten().is_some() {
            retype(app, field().value());
        }
    };
    let typed = move |_| {
        pending.set_value(Some(DelayedJob::new(SETTLES_MS, run_now)));
        number_lines(app);
    };
    dom::listen(&field(), "input", Box::new(typed));
    // Whatever is pressed next acts on the text as it stands.
    dom::listen(&field(), "blur", Box::new(move |_| run_now()));
    dom::listen(
        &field(),
        "scroll",
        Box::new(|_| dom::fixed(".editor pre").set_scroll_top(field().scroll_top())),
    );
}

/// The figure stays at its instant, or at the end if it was there, so that the effect of a change
/// is seen at once.
fn retype(app: App, text: String) {
    let now = app.now();
    let step = app.step();
    boot::remember_scenario(&text);
    app.change(|session| {
        let before = session.document.clone();
        let was_over = step == session.story.last_step();
        session.retype(text, step);
        match session.document == before {
            true => step,
            false if was_over => session.story.last_step(),
            false => session.story.step_at(now),
        }
    });
}

fn listen_for_files(app: App) {
    let chosen = move |_| {
        let picker: HtmlInputElement = dom::fixed(".editor input").unchecked_into();
        open(app, picker.files());
        // Otherwise the same file could not be chosen again.
        picker.set_value("");
    };
    dom::listen(&dom::fixed(".editor input"), "change", Box::new(chosen));
    for name in ["dragover", "drop"].into_iter().filter(|_| !boot::is_embedded()) {
        let dragged = move |event: Event| {
            let load = event.unchecked_ref::<DragEvent>().data_transfer();
            if let Some(load) = load.filter(|load| load.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                open(app, load.files().filter(|_| name == "drop"));
            }
        };
        dom::listen(&document(), name, Box::new(dragged));
    }
}

/// Opens a file through the session's history, so that Undo brings back the text that was there.
fn open(app: App, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    wasm_bindgen_futures::spawn_local(async move {
        let Some(bytes) = files::read_start(&file, MAX_BYTES + 1).await else {
            return app.say(app.words().html("editor.unreadable", &[("file", &file.name())]));
        };
        let text = match language::decode(&bytes) {
            Ok(text) => text.replace("\r\n", "\n"),
            Err(problem) => return app.say(app.words().problem(&problem, Form::Html)),
        };
        if dom::fixed(".frame").client_width() == 0 {
            app.route.set(Default::default());
        }
        retype(app, text);
        app.sheet.set(None);
        app.is_editing.set(true);
        if app.session.read_untracked().problem.is_none() {
            app.change(|_| 0);
            app.play(true);
        }
    });
}
