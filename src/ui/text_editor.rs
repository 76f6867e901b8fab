//! The editor of Java and of a scenario's text.

use std::ops::Range;

use halfwheel_view::Rich;
use halfwheel_view::rich::Span;
use js_sys::Array;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::button::Button;
use crate::app::App;
use crate::browser::editor::{self, Editor, Listener};

#[derive(Clone, PartialEq)]
pub struct LineMark {
    /// A class in `public/editor/theme.js`.
    pub kind: &'static str,
    pub line: u32,
    pub note: Rich,
}

impl LineMark {
    pub fn new(kind: &'static str, line: u32) -> Self {
        Self { kind, line, note: Rich::default() }
    }
}

struct Mounted {
    editor: Editor,
    _listener: Listener,
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}

#[component]
pub fn TextEditor(
    /// `java` or `toml`.
    language: &'static str,
    label: Signal<String>,
    /// What the editor shows while it is empty.
    #[prop(optional)]
    hint: Option<Signal<String>>,
    #[prop(into)] text: Signal<String>,
    marks: Memo<Vec<LineMark>>,
    /// Setting this selects those bytes of the text, and moves the focus there.
    #[prop(optional)]
    selection: Option<RwSignal<Option<Range<u32>>>>,
    /// Without this the text cannot be changed.
    #[prop(optional, into)]
    on_input: Option<Callback<String>>,
    #[prop(optional, into)] on_blur: Option<Callback<()>>,
    /// Takes a line that was tapped, or that the cursor was moved to.
    #[prop(optional, into)]
    on_line: Option<Callback<u32>>,
) -> impl IntoView {
    let app = App::get();
    let host = NodeRef::<Div>::new();
    let is_loaded = RwSignal::new(None::<bool>);
    let load = move || {
        is_loaded.set(None);
        *app.downloads.write() += 1;
        spawn_local(async move {
            is_loaded.try_set(Some(editor::load().await));
            *app.downloads.write() -= 1;
        });
    };
    load();

    // Removing an editor that has the focus blurs it, when the callbacks may be gone already.
    let tell = move |event: String, value: JsValue| {
        match &*event {
            "input" => on_input.zip(value.as_string()).and_then(|(on, text)| on.try_run(text)),
            "line" => on_line.zip(value.as_f64()).and_then(|(on, line)| on.try_run(line as u32)),
            _ => on_blur.and_then(|on| on.try_run(())),
        };
    };
    let mounted = RwSignal::new_local(None::<Mounted>);
    Effect::new(move || {
        if let (Some(host), Some(true)) = (host.get(), is_loaded.get()) {
            let listener = Listener::new(tell);
            let editor = editor::create(&host, language, on_input.is_none(), &listener);
            mounted.set(Some(Mounted { editor, _listener: listener }));
        }
    });
    let with_editor = move |work: &dyn Fn(&Editor)| {
        if let Some(mounted) = &*mounted.read() {
            work(&mounted.editor);
        }
    };
    let show_marks = move |editor: &Editor| {
        let array = |LineMark { kind, line, note }: &LineMark| {
            Array::of3(&(*kind).into(), &(*line).into(), &by_turns(note))
        };
        editor.set_marks(&marks.read().iter().map(array).collect());
    };
    Effect::new(move || {
        with_editor(&|editor| editor.set_labels(&label.get(), &hint.get().unwrap_or_default()))
    });
    // Marks move with what is typed, but must be put afresh on a text from elsewhere.
    Effect::new(move || {
        with_editor(&|editor| {
            if editor.set_text(&text.get()) {
                untrack(|| show_marks(editor));
            }
        })
    });
    Effect::new(move || with_editor(&show_marks));
    Effect::new(move || {
        with_editor(&|editor| {
            if let Some(span) = selection.get().flatten() {
                let text = text.get_untracked();
                editor.set_text(&text);
                editor.select(in_editor(&text, span.start), in_editor(&text, span.end));
            }
        })
    });

    view! {
        <div class="text-editor" node_ref=host></div>
        <Show when=move || is_loaded.get() == Some(false)>
            <p class="editor-missing" role="alert">
                {app.text("source.no-editor")}
                <Button class="small" label=app.text("source.retry") on_press=load />
            </p>
        </Show>
    }
}

/// The parts of a note, of which every second is code.
fn by_turns(note: &Rich) -> Array {
    let parts = Array::new();
    for span in &note.0 {
        if matches!(span, Span::Code(_)) == parts.length().is_multiple_of(2) {
            parts.push(&"".into());
        }
        parts.push(&span.text().into());
    }
    parts
}

/// Converts a byte offset to the editor's, which counts in UTF-16 and has no carriage returns.
fn in_editor(text: &str, offset: u32) -> u32 {
    let before = text.get(..offset as usize).unwrap_or(text);
    before.encode_utf16().filter(|unit| *unit != u16::from(b'\r')).count() as u32
}
