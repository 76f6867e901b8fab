//! The Code page's examples: Java with a flaw, and the same with its fix.

use halfwheel_shop::settings::code::CODE;
use halfwheel_sim::scenario::{Value, write_value};
use halfwheel_text::Words;
use halfwheel_view::document::{Document, Origin};
use halfwheel_view::source as view;

pub struct Example {
    /// The example has the text keys `example.<id>.title`, `.flaw` and `.fix`.
    pub id: &'static str,
    /// The flawed code, and the fixed.
    pub code: [&'static str; 2],
    /// The rest of the scenario.
    pub settings: &'static str,
}

/// In the order of the menu.
pub static EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The flawed or the fixed code of an example.
#[derive(Clone, Copy)]
pub struct Half {
    pub example: &'static Example,
    pub is_fixed: bool,
}

pub fn halves() -> impl Iterator<Item = Half> {
    EXAMPLES.iter().flat_map(|example| [false, true].map(|is_fixed| Half { example, is_fixed }))
}

/// The half that a value of `start` names.
pub fn find(start: &str) -> Option<Half> {
    halves().find(|half| half.start() == start)
}

pub fn menu(words: &Words) -> Vec<view::Example> {
    EXAMPLES.iter().map(|example| example.describe(words)).collect()
}

impl Example {
    pub fn describe(&'static self, words: &Words) -> view::Example {
        let id = self.id;
        view::Example {
            title: words.get(&format!("example.{id}.title")),
            flaw: words.rich(&format!("example.{id}.flaw"), &[]),
            fix: words.rich(&format!("example.{id}.fix"), &[]),
            starts: [false, true].map(|is_fixed| Half { example: self, is_fixed }.start()),
        }
    }
}

impl Half {
    pub fn start(self) -> String {
        format!("java-{}{}", self.example.id, if self.is_fixed { "-fixed" } else { "" })
    }

    pub fn code(self) -> &'static str {
        self.example.code[usize::from(self.is_fixed)]
    }

    pub fn title(self, words: &Words) -> String {
        let title = self.example.describe(words).title;
        if self.is_fixed { words.fill("source.fixed-title", &[("title", &title)]) } else { title }
    }

    pub fn document(self) -> Document {
        let code = write_value(CODE.spec.shape, &Value::Text(self.code().into()));
        let text = format!("code = {code}\n{}", self.example.settings);
        Document { text, origin: Origin::Start(self.start()), ..Document::default() }
    }
}
