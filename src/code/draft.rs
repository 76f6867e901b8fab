//! The reader's code as it is typed, and its way into the document.

use std::ops::Range;

use gloo_timers::callback::Timeout;
use halfwheel_view::problem::Problem;
use halfwheel_view::source::{ReadSource, Source, SourceChange};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;

/// Each keystroke runs at once, but a mistake is shown only after a pause this long, since half a
/// statement is nearly always one.
const PAUSE_MS: u32 = 700;

#[derive(Clone, Copy)]
pub struct Draft {
    app: App,
    /// What the editor holds.
    pub text: RwSignal<String>,
    /// What the worker says of the code in the document, which may lag behind the editor.
    pub source: Memo<Source>,
    /// The bytes of the text that the editor is asked to select.
    pub selection: RwSignal<Option<Range<u32>>>,
    /// Whether typed text is on its way into the document.
    is_writing: StoredValue<bool>,
    /// The last text that was typed, until it sets out.
    waiting: StoredValue<Option<String>>,
    awaited_line: StoredValue<Option<u32>>,
}

impl Draft {
    pub fn new(app: App) -> Self {
        let answer = use_answer(move || Some(ReadSource { document: app.written_document()? }));
        let draft = Self {
            app,
            text: RwSignal::new(String::new()),
            source: Memo::new(move |_| answer.get().unwrap_or_default()),
            selection: RwSignal::new(None),
            is_writing: StoredValue::new(false),
            waiting: StoredValue::new(None),
            awaited_line: StoredValue::new(None),
        };
        // While text is on its way, an answer is about older text and must not replace it.
        Effect::new(move || {
            let code = answer.read().as_ref().and_then(|source| source.code.clone());
            if let Some(code) = code.filter(|_| !draft.is_writing.get_value()) {
                draft.text.set(code);
                if let Some(line) = draft.awaited_line.write_value().take() {
                    draft.go_to(line);
                }
            }
        });
        draft
    }

    pub fn type_in(self, text: String) {
        let app = self.app;
        self.text.set(text.clone());
        self.waiting.set_value(Some(text));
        app.player.pause();
        if !app.is_typing.get_untracked() {
            app.visit.write_value().has_recorded_typing = false;
            app.is_typing.set(true);
        }
        let pause = Timeout::new(PAUSE_MS, move || app.is_typing.set(false));
        app.visit.write_value().typing_pause = Some(pause);
        if !self.is_writing.get_value() {
            self.is_writing.set_value(true);
            app.attempt(self.write_waiting());
        }
    }

    /// Writes one text at a time, and skips those that were overtaken meanwhile.
    async fn write_waiting(self) -> Result<(), Problem> {
        let mut outcome = Ok(());
        while let Some(text) = self.waiting.try_update_value(Option::take).flatten() {
            outcome = self.app.change_code(SourceChange::Replace(text)).await;
        }
        self.is_writing.try_set_value(false);
        outcome
    }

    /// As [`Self::go_to`], for a line of code that the editor is about to get.
    pub fn go_to_once_read(self, line: u32) {
        self.awaited_line.try_set_value(Some(line));
    }

    /// Moves the cursor to the start of the words on a line, counted from 1.
    pub fn go_to(self, line: u32) {
        let text = self.text.get_untracked();
        let before = text.split_inclusive('\n').take(line.saturating_sub(1) as usize);
        let start: usize = before.map(str::len).sum();
        let words = text.len() - text[start..].trim_start_matches([' ', '\t']).len();
        self.selection.set(Some(words as u32..words as u32));
    }
}
