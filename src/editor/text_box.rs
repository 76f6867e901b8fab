//! The box in which the scenario is typed.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::status::Status;
use crate::app::App;
use crate::ui::{LineMark, TextEditor};

/// A pause in the typing, after which the text runs.
const SETTLES_MS: u32 = 400;

#[component]
pub fn Editor() -> impl IntoView {
    let app = App::get();
    let typed = RwSignal::new(String::new());
    let submitted = StoredValue::new(None::<String>);
    let wait = StoredValue::new_local(None::<Timeout>);
    let selection = RwSignal::new(None);

    // The reader may have typed on while a text ran, so only a text from elsewhere is written.
    let source = Memo::new(move |_| app.written_text());
    Effect::new(move || {
        let source = source.get();
        if submitted.write_value().take().as_ref() != Some(&source) {
            wait.set_value(None);
            typed.set(source);
        }
    });
    let run_now = move || {
        if wait.try_update_value(Option::take).flatten().is_some() {
            let text = typed.get_untracked();
            submitted.set_value(Some(text.clone()));
            // A refusal shows under the text, so it needs no notice.
            spawn_local(async move { _ = app.retype(text).await });
        }
    };
    let input = move |text: String| {
        typed.set(text);
        wait.set_value(Some(Timeout::new(SETTLES_MS, run_now)));
    };
    let marks = Memo::new(move |_| marks(app));
    // Whatever is pressed next acts on the text as it stands, so leaving the box runs it.
    view! {
        <TextEditor
            language="toml"
            label=app.text("editor.text")
            text=typed
            marks
            selection
            on_input=input
            on_blur=run_now
        />
        <Status on_go=Callback::new(move |span| selection.set(Some(span))) />
    }
}

/// The line at fault, or else those with a warning.
fn marks(app: App) -> Vec<LineMark> {
    match (app.refused.get(), app.outline()) {
        (Some(refused), _) => {
            refused.problem.place.iter().map(|place| LineMark::new("wrong", place.line)).collect()
        }
        (None, Some(outline)) => {
            let lines = outline.warnings.iter().filter_map(|warning| warning.line);
            lines.map(|line| LineMark::new("idle", line)).collect()
        }
        (None, None) => Vec::new(),
    }
}
