//! Scenario files and Java files: opened, dropped on the page, and saved.

use halfwheel_view::Rich;
use halfwheel_view::address::Fragment;
use halfwheel_view::document::{Document, Seek};
use halfwheel_view::problem::Problem;
use halfwheel_view::source::SourceChange;
use leptos::ev::{self, DragEvent};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DataTransfer, File, FileList};

use crate::app::App;
use crate::browser::{boot, files};
use crate::route::{Page, Pane};

/// The engine refuses a longer text, so no more of a file is read.
const MAX_BYTES: usize = 1 << 20;

pub fn accept_drops(app: App) {
    if boot::is_embedded() {
        return;
    }
    window_event_listener(ev::dragover, |event| _ = take_files(&event));
    window_event_listener(ev::drop, move |event| {
        let files = take_files(&event).and_then(|load| load.files());
        // The page that grades a class takes dropped files for answers.
        if app.page.get_untracked() != Page::Grade {
            open(app, files);
        }
    });
}

/// Keeps the browser from leaving the page for a dragged file.
fn take_files(event: &DragEvent) -> Option<DataTransfer> {
    let load = event.data_transfer().filter(|load| load.types().includes(&"Files".into(), 0))?;
    event.prevent_default();
    Some(load)
}

/// Opens a lesson, or else a file in the playground, where Undo brings back the text that was there.
pub fn open(app: App, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    spawn_local(async move {
        let text = match read_text(app, &file).await {
            Ok(text) => text,
            Err(problem) => return app.report(problem),
        };
        if file.name().to_ascii_lowercase().ends_with(".md") {
            return app.navigate(Fragment::default().with("lesson", "own").with("markdown", &text));
        }
        if file.name().ends_with(".java") {
            return app.attempt(open_java(app, text));
        }
        app.enter_playground();
        app.pane.set(Some(Pane::Editor));
        if app.open(Document { text, ..Document::default() }, Seek::Step(0)).await.is_ok() {
            app.player.start(true);
        }
    });
}

/// Puts the code in place of the reader's. Elsewhere than on the Code page, it gets the default
/// scenario in the playground, as it does from the command.
async fn open_java(app: App, code: String) -> Result<(), Problem> {
    if !untrack(|| app.is_for_code()) {
        app.enter_playground();
        let text = "code = ''\n".into();
        app.open(Document { text, ..Document::default() }, Seek::Step(0)).await?;
    }
    app.pane.set(Some(Pane::Code).filter(|_| !untrack(|| app.is_for_code())));
    app.is_code_large.set(true);
    app.change_code(SourceChange::Replace(code.trim_start_matches('\u{feff}').into())).await
}

pub async fn read_text(app: App, file: &File) -> Result<String, Problem> {
    read(app, file).await.map_err(|cause| Problem { cause, place: None })
}

async fn read(app: App, file: &File) -> Result<String, Rich> {
    let words = untrack(|| app.words());
    let bytes = files::read_start(file, MAX_BYTES + 1).await;
    let bytes = bytes.ok_or_else(|| words.rich("editor.unreadable", &[("file", &file.name())]))?;
    if bytes.len() > MAX_BYTES {
        return Err(words.rich("problem.too-large", &[]));
    }
    let text = String::from_utf8(bytes).map_err(|_| words.rich("problem.not-utf8", &[]))?;
    Ok(text.replace("\r\n", "\n"))
}

pub fn save(app: App) {
    let title = untrack(|| app.outline()).map(|outline| outline.title.clone());
    if files::can_save() {
        let name = files::name_from(&title.unwrap_or_default());
        files::save(&format!("{name}.toml"), &app.written_text());
    } else {
        app.say(untrack(|| app.words()).get("editor.no-downloads"));
    }
}
