//! The reader's code as it is typed.

use std::ops::Range;

use halfwheel_view::source::{ReadSource, Source};
use leptos::prelude::*;

use crate::answer::use_answer;
use crate::app::App;

#[derive(Clone, Copy)]
pub struct Draft {
    app: App,
    /// What the editor holds.
    pub text: RwSignal<String>,
    /// What the worker says of the code in the document, which may lag behind the editor.
    pub source: Memo<Source>,
    /// The bytes of the text that the editor is asked to select.
    pub selection: RwSignal<Option<Range<u32>>>,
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
            awaited_line: StoredValue::new(None),
        };
        // While text is on its way, an answer is about older text and must not replace it.
        Effect::new(move || {
            let code = answer.read().as_ref().and_then(|source| source.code.clone());
            if let Some(code) = code.filter(|_| !app.visit.read_value().typing.is_writing) {
                draft.text.set(code);
                if let Some(line) = draft.awaited_line.write_value().take() {
                    draft.go_to(line);
                }
            }
        });
        draft
    }

    pub fn type_in(self, text: String) {
        self.text.set(text.clone());
        self.app.type_code(text);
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
