//! The text of one language, and filling in its placeholders.

use std::sync::Arc;

use halfwheel_view::renaming::Renaming;
use halfwheel_view::rich::Span;
use halfwheel_view::{Entity, Lang, Rich};

use crate::rename::rename;
use crate::width::{is_han, is_wide, needs_space};

/// All the text of a language, packed. The page downloads this instead of holding both languages.
pub fn source(lang: Lang) -> &'static str {
    match lang {
        Lang::En => include_str!(concat!(env!("OUT_DIR"), "/en.txt")),
        Lang::Zh => include_str!(concat!(env!("OUT_DIR"), "/zh.txt")),
    }
}

/// What stands in for a placeholder.
#[derive(Clone, Default)]
pub struct Filler {
    pub text: String,
    /// The id of the order that the text is the label of.
    pub entity: Option<u32>,
    /// The text takes a capital at the start of a sentence, as "the broker" does and an id does
    /// not.
    pub is_phrase: bool,
}

impl From<&str> for Filler {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Words {
    pub lang: Lang,
    /// The keys and their texts, sorted by key.
    entries: Arc<Vec<(&'static str, &'static str)>>,
    pub renaming: Renaming,
}

impl Words {
    /// Reads the text that [`source`] returns.
    pub fn parse(lang: Lang, source: &'static str) -> Self {
        let entries = source.split('\u{1e}').filter_map(|record| record.split_once('\t'));
        Self { lang, entries: Arc::new(entries.collect()), renaming: Renaming::default() }
    }

    /// As [`Self::parse`], for parts of that text that have been put one after the other.
    pub fn parse_parts(lang: Lang, parts: &'static str) -> Self {
        let mut words = Self::parse(lang, parts);
        Arc::make_mut(&mut words.entries).sort_unstable();
        words
    }

    pub fn built_in(lang: Lang) -> Self {
        Self::parse(lang, source(lang))
    }

    /// The same texts with an author's names for the business.
    pub fn renamed(&self, renaming: Renaming) -> Self {
        Self { lang: self.lang, entries: self.entries.clone(), renaming }
    }

    /// The text as written, with its backticks and placeholders.
    pub fn find(&self, key: &str) -> Option<&'static str> {
        self.entries
            .binary_search_by(|(known, _)| (*known).cmp(key))
            .ok()
            .map(|index| self.entries[index].1)
    }

    /// Returns the plain text of a key. A missing key shows as itself; the tests see to it that
    /// none is.
    pub fn get(&self, key: &str) -> String {
        self.fill(key, &[])
    }

    /// As [`Self::get`], for a key that may have no text.
    pub fn try_get(&self, key: &str) -> Option<String> {
        self.find(key).map(|_| self.get(key))
    }

    pub fn fill(&self, key: &str, args: &[(&str, &str)]) -> String {
        self.rich(key, args).plain()
    }

    /// Returns the text of a key with its real names marked. An argument is never markup.
    pub fn rich(&self, key: &str, args: &[(&str, &str)]) -> Rich {
        self.render(key, &|name| {
            args.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).into())
        })
    }

    pub fn render(&self, key: &str, args: &dyn Fn(&str) -> Option<Filler>) -> Rich {
        let neutral = self.renaming.is_neutral.then(|| self.find(&format!("neutral.{key}")));
        let mut rest = neutral.flatten().or(self.find(key)).unwrap_or(key);
        let mut line = Line::default();
        let phrases = &self.renaming.phrases;
        // Only the product's own words are renamed: neither a real name nor an argument is.
        let write = |line: &mut Line, text: &str| match line.is_in_code {
            true => line.push(text),
            false => line.push(&rename(text, phrases)),
        };
        while let Some(special) = rest.find(['`', '{']) {
            write(&mut line, &rest[..special]);
            let (mark, after) = rest[special..].split_at(1);
            rest = after;
            if mark == "`" {
                line.is_in_code = !line.is_in_code;
            } else if let Some((filler, after)) = placeholder(rest, args, phrases) {
                rest = line.insert(filler, after);
            } else {
                line.push(mark);
            }
        }
        write(&mut line, rest);
        line.text
    }
}

/// Reads `name}` or `name|one|many}`, and returns what it stands for and the text after it.
fn placeholder<'t>(
    text: &'t str,
    args: &dyn Fn(&str) -> Option<Filler>,
    phrases: &[(String, String)],
) -> Option<(Filler, &'t str)> {
    let (inside, after) = text.split_once('}')?;
    let Some((name, forms)) = inside.split_once('|') else { return Some((args(inside)?, after)) };
    let (one, many) = forms.split_once('|')?;
    let form = if args(name)?.text == "1" { one } else { many };
    Some(((*rename(form, phrases)).into(), after))
}

#[derive(Default)]
struct Line {
    text: Rich,
    is_in_code: bool,
}

impl Line {
    fn push(&mut self, text: &str) {
        let span = if self.is_in_code { Span::Code } else { Span::Plain };
        self.text.push(span(text.into()));
    }

    /// A placeholder may turn out Chinese or Latin, so the spaces around it are settled here.
    /// Returns what is left of `after`.
    fn insert<'t>(&mut self, filler: Filler, after: &'t str) -> &'t str {
        let Filler { mut text, entity, is_phrase } = filler;
        let first = text.chars().next();
        let last = text.chars().next_back();
        let before = self.text.0.last().map_or("", Span::text);
        if is_phrase
            && (before.is_empty() || before.ends_with(". "))
            && let Some(initial) = text.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        if needs_space(before.chars().next_back(), first) {
            self.push(" ");
        } else if first.is_some_and(is_han)
            && before.strip_suffix(' ').is_some_and(|start| start.ends_with(is_wide))
            && let Some(Span::Plain(before)) = self.text.0.last_mut()
        {
            before.pop();
        }
        match entity.filter(|_| !self.is_in_code) {
            Some(id) => self.text.push(Span::Entity(Entity { id, label: text })),
            None => self.push(&text),
        }
        if needs_space(last, after.chars().next()) {
            self.push(" ");
        }
        after
            .strip_prefix(' ')
            .filter(|rest| last.is_some_and(is_han) && rest.starts_with(is_wide))
            .unwrap_or(after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(source: &'static str) -> Words {
        Words::parse(Lang::Zh, source)
    }

    #[test]
    fn an_argument_stays_text() {
        let rich = words("k\t`id` is {id}").rich("k", &[("id", "<b>`{id}`")]);
        assert_eq!(rich.0, [Span::Code("id".into()), Span::Plain(" is <b>`{id}`".into())]);
    }

    #[test]
    fn chinese_gets_spaces_only_next_to_latin() {
        let words = words("k\t于是{a}回查 {b} 一次");
        assert_eq!(
            words.fill("k", &[("a", "Broker"), ("b", "订单服务")]),
            "于是 Broker 回查订单服务一次"
        );
    }
}
