//! The text of one language, and filling in its placeholders.

use halfwheel_sim::time::{DAY, HOUR, MINUTE, SECOND};

use crate::markup::{escape, is_wide};
use crate::put;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lang {
    En,
    Zh,
}

impl Lang {
    pub const ALL: [Self; 2] = [Self::En, Self::Zh];

    /// `zh`, `zh-CN` and `ZH_tw` are Chinese, and anything else is English.
    pub fn from_tag(tag: &str) -> Self {
        if tag.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("zh")) {
            Self::Zh
        } else {
            Self::En
        }
    }

    pub fn code(self) -> &'static str {
        self.pick("en", "zh")
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Self::En { english } else { chinese }
    }
}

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
    /// In HTML, the text is set in a `<b>` of this class.
    pub class: Option<&'static str>,
    /// The text takes a capital at the start of a sentence, as "the broker" does and an id does
    /// not.
    pub is_phrase: bool,
}

impl From<&str> for Filler {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    /// Plain text, with real names still in backticks.
    Terminal,
    /// Escaped text, with real names in `<code>`.
    Html,
}

pub struct Words {
    pub lang: Lang,
    /// The keys and their texts, sorted by key.
    entries: Vec<(&'static str, &'static str)>,
}

impl Words {
    /// Reads the text that [`source`] returns.
    pub fn parse(lang: Lang, source: &'static str) -> Self {
        Self {
            lang,
            entries: source.split('\u{1e}').filter_map(|record| record.split_once('\t')).collect(),
        }
    }

    pub fn built_in(lang: Lang) -> Self {
        Self::parse(lang, source(lang))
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

    pub fn fill(&self, key: &str, args: &[(&str, &str)]) -> String {
        self.render(key, Form::Plain, &|name| look_up(args, name))
    }

    /// Returns the text of a key as escaped markup. The arguments are escaped too.
    pub fn html(&self, key: &str, args: &[(&str, &str)]) -> String {
        self.render(key, Form::Html, &|name| look_up(args, name))
    }

    pub fn render(&self, key: &str, form: Form, args: &dyn Fn(&str) -> Option<Filler>) -> String {
        let mut rest = self.find(key).unwrap_or(key);
        let mut line = Line { text: String::new(), form, last: None };
        let mut in_code = false;
        while let Some(special) = rest.find(['`', '{']) {
            line.push(&rest[..special]);
            let (mark, after) = rest[special..].split_at(1);
            rest = after;
            if mark == "`" {
                in_code = !in_code;
                line.tag(if in_code { "<code>" } else { "</code>" });
            } else if let Some((filler, after)) = placeholder(rest, args) {
                rest = line.insert(filler, after);
            } else {
                line.push(mark);
            }
        }
        line.push(rest);
        line.text
    }

    /// A length of time in its two largest units: `50 ms`, `1.5 s`, `4 min 30 s`, `70 h`.
    pub fn duration(&self, millis: i64) -> String {
        let sign = if millis < 0 { "−" } else { "" };
        let length = millis.unsigned_abs();
        let amount =
            |count: &dyn ToString, unit: &str| format!("{} {}", count.to_string(), self.get(unit));
        let two = |large: u64, large_name, small: u64, small_name| {
            let rounded = (length + small / 2) / small * small;
            let whole = rounded / large;
            let part = rounded % large / small;
            let whole = amount(&whole, large_name);
            if part == 0 { whole } else { format!("{whole} {}", amount(&part, small_name)) }
        };
        let tenths = (length + 50) / 100;
        let text = match length {
            0 => amount(&0, "unit.s"),
            1..SECOND => amount(&length, "unit.ms"),
            _ if length < 2 * MINUTE && length != MINUTE => match tenths % 10 {
                0 => amount(&(tenths / 10), "unit.s"),
                tenth => amount(&format!("{}.{tenth}", tenths / 10), "unit.s"),
            },
            _ if length < HOUR && (length + 500) % MINUTE < SECOND => {
                two(MINUTE, "unit.minutes", SECOND, "unit.s")
            }
            _ if length < HOUR => two(MINUTE, "unit.min", SECOND, "unit.s"),
            _ if length < 4 * DAY => two(HOUR, "unit.h", MINUTE, "unit.min"),
            _ => two(DAY, "unit.d", HOUR, "unit.h"),
        };
        format!("{sign}{text}")
    }
}

/// Formats a number with its thousands apart.
pub fn count(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1_000), number % 1_000),
    }
}

/// An instant as a stopwatch shows it: `00:31.0`, or `4:45:40` past an hour.
pub fn clock(millis: i64) -> String {
    let sign = if millis < 0 { "−" } else { "" };
    let time = millis.unsigned_abs();
    let minutes = time % HOUR / MINUTE;
    let seconds = time % MINUTE / SECOND;
    match time / HOUR {
        0 => format!("{sign}{minutes:02}:{seconds:02}.{}", time % SECOND / 100),
        hours => format!("{sign}{hours}:{minutes:02}:{seconds:02}"),
    }
}

fn look_up(args: &[(&str, &str)], name: &str) -> Option<Filler> {
    args.iter().find(|(known, _)| *known == name).map(|(_, text)| (*text).into())
}

/// Reads `name}` or `name|one|many}`, and returns what it stands for and the text after it.
fn placeholder<'t>(
    text: &'t str,
    args: &dyn Fn(&str) -> Option<Filler>,
) -> Option<(Filler, &'t str)> {
    let (inside, after) = text.split_once('}')?;
    let Some((name, forms)) = inside.split_once('|') else { return Some((args(inside)?, after)) };
    let (one, many) = forms.split_once('|')?;
    Some((if args(name)?.text == "1" { one } else { many }.into(), after))
}

struct Line {
    text: String,
    form: Form,
    /// The last character that the reader will see.
    last: Option<char>,
}

fn is_han(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

/// Chinese sets a space between its own characters and Latin ones.
fn needs_space(left: Option<char>, right: Option<char>) -> bool {
    let apart = |han, latin: char| is_han(han) && latin.is_ascii_alphanumeric();
    left.zip(right).is_some_and(|(left, right)| apart(left, right) || apart(right, left))
}

impl Line {
    fn push(&mut self, text: &str) {
        self.last = text.chars().next_back().or(self.last);
        match self.form {
            Form::Plain | Form::Terminal => self.text += text,
            Form::Html => self.text += &escape(text),
        }
    }

    fn tag(&mut self, tag: &str) {
        match self.form {
            Form::Plain => {}
            Form::Terminal => self.text += "`",
            Form::Html => self.text += tag,
        }
    }

    /// A placeholder may turn out Chinese or Latin, so the spaces around it are settled here.
    /// Returns what is left of `after`.
    fn insert<'t>(
        &mut self,
        Filler { mut text, class, is_phrase }: Filler,
        after: &'t str,
    ) -> &'t str {
        let first = text.chars().next();
        let last = text.chars().next_back();
        if is_phrase
            && (self.last.is_none() || self.text.ends_with(". "))
            && let Some(initial) = text.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        if needs_space(self.last, first) {
            self.push(" ");
        } else if first.is_some_and(is_han)
            && self.text.strip_suffix(' ').is_some_and(|start| start.ends_with(is_wide))
        {
            self.text.pop();
        }
        if let Some(class) = class.filter(|_| self.form == Form::Html) {
            put!(self.text, r#"<b class="chip {class}">{}</b>"#, escape(&text));
            self.last = last;
        } else {
            self.push(&text);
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
        let html = words("k\t`id` is {id}").html("k", &[("id", "<b>`{id}`")]);
        assert_eq!(html, "<code>id</code> is &lt;b&gt;`{id}`");
    }

    #[test]
    fn chinese_gets_spaces_only_next_to_latin() {
        let words = words("k\t于是{a}回查 {b} 一次");
        assert_eq!(
            words.fill("k", &[("a", "Broker"), ("b", "订单服务")]),
            "于是 Broker 回查订单服务一次"
        );
    }

    #[test]
    fn durations_read_as_people_say_them() {
        let english = Words::built_in(Lang::En);
        let read = [50, 1_500, 60_000, 90_000, 270_000, 17_140_000, -2_000]
            .map(|millis| english.duration(millis));
        assert_eq!(read, ["50 ms", "1.5 s", "1 min", "90 s", "4 min 30 s", "4 h 46 min", "−2 s"]);
        assert_eq!(Words::built_in(Lang::Zh).duration(900_000), "15 分钟");
    }
}
