//! A text in both languages, so that a table is computed once and written twice.

use std::sync::LazyLock;

use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::Arg;
use halfwheel_story::Localizer;
use halfwheel_text::{Lang, Words};
use halfwheel_view::Rich;

static WORDS: LazyLock<[Words; 2]> = LazyLock::new(|| Lang::ALL.map(Words::built_in));

#[derive(Clone, Default)]
pub struct Text([Rich; 2]);

impl Text {
    pub fn from_fn(write: impl Fn(&Words) -> Rich) -> Self {
        Self(WORDS.each_ref().map(write))
    }

    pub fn of(key: &str) -> Self {
        Self::with(key, &[])
    }

    pub fn with(key: &str, args: &[(&str, Arg)]) -> Self {
        let scenario = &Scenario::default();
        let cast = &Cast::default();
        Self::from_fn(|words| Localizer { words, scenario, cast }.say(key, args))
    }

    /// A number or a length of time alone.
    pub fn value(arg: Arg) -> Self {
        Self::with("compare.value", &[("value", arg)])
    }

    pub fn plain(&self, lang: Lang) -> String {
        self.0[lang as usize].plain()
    }

    pub fn rich(&self, lang: Lang) -> Rich {
        self.0[lang as usize].clone()
    }
}
