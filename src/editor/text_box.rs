//! The box in which the scenario is typed.

use std::ops::Range;

use gloo_timers::callback::Timeout;
use leptos::html::{Pre, Textarea};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::line_numbers::LineNumbers;
use super::status::Status;
use crate::app::App;

/// A pause in the typing, after which the text runs.
const SETTLES_MS: u32 = 400;

#[component]
pub fn Editor() -> impl IntoView {
    let app = App::get();
    let field = NodeRef::<Textarea>::new();
    let numbers = NodeRef::<Pre>::new();
    let typed = RwSignal::new(String::new());
    let submitted = StoredValue::new(None::<String>);
    let wait = StoredValue::new_local(None::<Timeout>);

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
    let input = move |event| {
        typed.set(event_target_value(&event));
        wait.set_value(Some(Timeout::new(SETTLES_MS, run_now)));
    };
    let scroll_numbers = move |_| {
        if let (Some(field), Some(numbers)) = (field.get(), numbers.get()) {
            numbers.set_scroll_top(field.scroll_top());
        }
    };
    let select = move |(line, span): (u32, Range<u32>)| {
        let Some(field) = field.get() else { return };
        let text = source.read();
        let _ = field.focus();
        let _ = field.set_selection_range(in_box(&text, span.start), in_box(&text, span.end));
        let line_top = field.scroll_height() as f32 * line as f32 / text.lines().count() as f32;
        field.set_scroll_top(line_top as i32 - field.client_height() / 2);
    };
    let lines = Memo::new(move |_| typed.read().split('\n').count() as u32);
    // Whatever is pressed next acts on the text as it stands, so leaving the box runs it.
    view! {
        <div class="editor-text">
            <pre aria-hidden="true" node_ref=numbers><LineNumbers lines /></pre>
            <textarea
                wrap="off"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                aria-label=app.text("editor.text")
                aria-describedby="editor-status"
                node_ref=field
                prop:value=move || typed.get()
                on:input=input
                on:blur=move |_| run_now()
                on:scroll=scroll_numbers
            ></textarea>
        </div>
        <Status on_go=Callback::new(select) />
    }
}

/// Converts a byte offset to a text box's, which counts in UTF-16 and has no carriage returns.
fn in_box(text: &str, offset: u32) -> u32 {
    let before = text.get(..offset as usize).unwrap_or(text);
    before.encode_utf16().filter(|unit| *unit != u16::from(b'\r')).count() as u32
}
