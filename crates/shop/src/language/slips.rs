//! Names the cause when a value is typed as another language or a spreadsheet would have it.
//!
//! The TOML parser takes most of these for a string without its quotes, and quotes would not fix
//! them.

use std::ops::Range;

use halfwheel_sim::scenario::Shape;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::problem::line_around;
use super::{Problem, names};
use crate::settings::part;

const TRUE_WORDS: [&str; 8] = ["true", "yes", "y", "on", "enabled", "是", "开", "开启"];
const FALSE_WORDS: [&str; 8] = ["false", "no", "n", "off", "disabled", "否", "关", "关闭"];
const NULL_WORDS: [&str; 4] = ["none", "null", "nil", "undefined"];
const DIGIT_SEPARATORS: [char; 8] = [',', '，', ' ', '\'', '’', '\u{a0}', '\u{2009}', '\u{202f}'];

/// The `key = value` in which the parser stopped.
struct Assignment<'a> {
    /// The last part of a dotted key.
    name: &'a str,
    /// The span from the value to the end of the line.
    rest: Range<usize>,
    is_in_inline_table: bool,
}

/// The cause of a syntax error at `offset`, if it is a known slip in the value there.
pub(super) fn in_value_at(text: &str, offset: usize) -> Option<Problem> {
    let assignment = Assignment::around(text, offset)?;
    let rest = &text[assignment.rest.clone()];
    let (problem, span) =
        assignment.slip_in_word(rest).or_else(|| assignment.slip_after_value(rest))?;
    let start = assignment.rest.start;
    Some(problem.at(text, start + span.start..start + span.end))
}

/// The cause, if a number or a duration that could not be read has a separator among its digits.
pub(super) fn in_digits(word: &str) -> Option<Problem> {
    let word = word.trim();
    thousands_separators(word).or_else(|| decimal_comma(word)).map(|(problem, _)| problem)
}

impl<'a> Assignment<'a> {
    fn around(text: &'a str, offset: usize) -> Option<Self> {
        let line = line_around(text, offset);
        let mut found = None;
        let mut name = "";
        let mut open_tables = 0;
        for token in Source::new(text).lex().take_while(|token| token.span().start() < offset) {
            let span = token.span();
            match token.kind() {
                TokenKind::Atom => name = &text[span.start()..span.end()],
                TokenKind::LeftCurlyBracket => open_tables += 1,
                TokenKind::RightCurlyBracket => open_tables -= 1,
                TokenKind::Equals if span.start() >= line.start => {
                    let start = line.end - text[span.end()..line.end].trim_start().len();
                    found = Some(Self {
                        name,
                        rest: start..line.end,
                        is_in_inline_table: open_tables > 0,
                    });
                }
                _ => {}
            }
        }
        found
    }

    /// Whether a setting of this name has such a shape. Its table is unknown, since the text did
    /// not parse.
    fn may_be(&self, wanted: fn(Shape) -> bool) -> bool {
        part::settings().any(|spec| names::same(spec.name(), self.name) && wanted(spec.shape))
    }

    fn slip_in_word(&self, rest: &str) -> Option<(Problem, Range<usize>)> {
        let word = rest.split([' ', '\t', ',', ';', '#', '}', ']']).next()?;
        let is_one_of = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let is_flag = is_one_of(&TRUE_WORDS) || is_one_of(&FALSE_WORDS);
        let is_number = self.may_be(|shape| matches!(shape, Shape::Number { .. }));
        let takes_digits = self.may_be(|shape| {
            !matches!(shape, Shape::Text | Shape::Code | Shape::Choice(_) | Shape::Name(_))
        });
        if let Some(found) = thousands_separators(rest).filter(|_| takes_digits) {
            return Some(found);
        }
        let problem = if is_flag
            && !["true", "false"].contains(&word)
            && self.may_be(|shape| matches!(shape, Shape::Flag))
        {
            Problem::new("problem.syntax-flag")
                .with("meant", if is_one_of(&TRUE_WORDS) { "true" } else { "false" })
        } else if is_one_of(&NULL_WORDS) && !self.may_be(|shape| takes_word(shape, "none")) {
            Problem::new("problem.syntax-null")
        } else if is_number && is_misspelled_number(word) {
            Problem::new("problem.syntax-number")
        } else {
            return decimal_comma(rest)
                .filter(|_| self.may_be(|shape| matches!(shape, Shape::Duration { .. })));
        };
        Some((problem.quoting("found", word), 0..word.len()))
    }

    /// Finds a slip in what follows a complete value on its line.
    fn slip_after_value(&self, rest: &str) -> Option<(Problem, Range<usize>)> {
        if self.is_in_inline_table || rest.starts_with(['[', '{']) {
            return None;
        }
        let code = &rest[..position_of(rest, TokenKind::Comment).unwrap_or(rest.len())].trim_end();
        let is_bare = |token: &toml_parser::lexer::Token| token.kind() == TokenKind::Atom;
        let mut words = Source::new(code).lex().filter(is_bare).map(|token| token.span().start());
        if let Some(start) = words.find(|start| code[*start..].starts_with("//")) {
            return Some((Problem::new("problem.syntax-comment"), start..start + 2));
        }
        if code.ends_with([',', ';']) {
            let last = code.len() - 1;
            return Some((
                Problem::new("problem.syntax-line-end").quoting("found", &code[last..]),
                last..code.len(),
            ));
        }
        let takes_list = self.may_be(|shape| matches!(shape, Shape::List(_) | Shape::Nth));
        let is_list = position_of(code, TokenKind::Comma).is_some()
            && position_of(code, TokenKind::Equals).is_none();
        (takes_list && is_list)
            .then(|| (Problem::new("problem.needs-list").quoting("key", self.name), 0..code.len()))
    }
}

fn position_of(text: &str, kind: TokenKind) -> Option<usize> {
    Source::new(text).lex().find(|token| token.kind() == kind).map(|token| token.span().start())
}

fn takes_word(shape: Shape, word: &str) -> bool {
    matches!(shape, Shape::Choice(names) if names.contains(&word))
}

/// Whether a word is a number such as `10k`, `1万` or `007`.
fn is_misspelled_number(word: &str) -> bool {
    let has_leading_zero = word.len() > 1 && word.starts_with('0');
    let has_suffix = word.ends_with(char::is_alphabetic) || word.ends_with('%');
    leading_digits(word) > 0 && (has_leading_zero || has_suffix)
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The problem with a text that begins like `1,000`, and the number's span.
fn thousands_separators(text: &str) -> Option<(Problem, Range<usize>)> {
    let first_group = leading_digits(text);
    if !(1..=3).contains(&first_group) || text.starts_with('0') {
        return None;
    }
    let mut rest = &text[first_group..];
    while let Some(group) =
        rest.strip_prefix(DIGIT_SEPARATORS).filter(|group| leading_digits(group) == 3)
    {
        rest = &group[3..];
    }
    let number = &text[..text.len() - rest.len()];
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let problem = Problem::new("problem.thousands-separator")
        .quoting("found", number)
        .quoting("meant", &digits);
    (number.len() > first_group).then_some((problem, 0..number.len()))
}

/// The problem with a text that begins like `1,5`, and the number's span.
fn decimal_comma(text: &str) -> Option<(Problem, Range<usize>)> {
    let whole = leading_digits(text);
    let decimals = leading_digits(text[whole..].strip_prefix(',')?);
    let number = &text[..whole + 1 + decimals];
    let problem = Problem::new("problem.decimal-comma").quoting("found", number);
    (whole > 0 && decimals > 0)
        .then(|| (problem.quoting("meant", &number.replace(',', ".")), 0..number.len()))
}
