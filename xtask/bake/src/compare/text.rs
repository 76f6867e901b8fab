//! A text in both languages, so that a table is computed once and written twice.

use std::sync::LazyLock;

use halfwheel_picture::words::Form;
use halfwheel_picture::{Lang, Localizer, Words};
use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;

static WORDS: LazyLock<[Words; 2]> = LazyLock::new(|| Lang::ALL.map(Words::built_in));

#[derive(Clone, Default)]
pub struct Text {
    plain: [String; 2],
    html: [String; 2],
}

impl Text {
    pub fn from_fn(write: impl Fn(&Words, Form) -> String) -> Self {
        let in_form = |form| WORDS.each_ref().map(|words| write(words, form));
        Self { plain: in_form(Form::Plain), html: in_form(Form::Html) }
    }

    pub fn of(key: &str) -> Self {
        Self::with(key, &[])
    }

    pub fn with(key: &str, args: &[(&str, Arg)]) -> Self {
        let scenario = &Scenario::default();
        let cast = &Cast::default();
        Self::from_fn(|words, form| Localizer { words, scenario, cast }.say(key, form, args))
    }

    /// A number or a length of time alone.
    pub fn value(arg: Arg) -> Self {
        Self::with("compare.value", &[("value", arg)])
    }

    pub fn plain(&self, lang: Lang) -> &str {
        &self.plain[lang as usize]
    }

    pub fn html(&self, lang: Lang) -> &str {
        &self.html[lang as usize]
    }
}
