//! Finds the line of a syntax error. When a part fails, the parser backs up and blames the beginning
//! of whatever holds it, so the parts are parsed alone.

use std::ops::Range;

use java_lang::ast;

use super::Source;
use crate::{Problem, Reason};

/// Where the parser gave up, and its message.
type Failure = (usize, String);

/// What may come before the inside of a pair of braces.
const OPENINGS: [&str; 3] =
    ["class A { A() {", "class A { record B() {", "class A { interface B {"];

/// The text is the inside of braces that follow `opening`.
fn failure_in(opening: &str, text: &str) -> Option<Failure> {
    let error = java_lang::parse_str::<ast::TypeDecl>(&format!("{opening}{text}}}}}")).err()?;
    Some((error.span().start().saturating_sub(opening.len()), error.message().to_owned()))
}

/// The insides of the blocks and the bodies of classes, each after those that it holds.
fn blocks(text: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut open: Vec<(usize, bool)> = Vec::new();
    let (mut quote, mut skipped, mut header) = (None::<&str>, 0, 0);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            _ if at < skipped => {}
            (Some(_), '\\') => skipped = at + 2,
            (Some(end), _) if text[at..].starts_with(end) => {
                (quote, skipped) = (None, at + end.len())
            }
            (Some(_), _) => {}
            (None, '"' | '\'') => {
                quote = ["\"\"\"", "\"", "'"].into_iter().find(|each| text[at..].starts_with(each));
                skipped = at + quote.map_or(0, str::len);
            }
            (None, '{') => {
                let before = text[header..at].trim();
                let mut words = before.split(|each: char| !each.is_alphanumeric());
                let is_in_array =
                    open.last().is_some_and(|(_, is_block)| !is_block) && before.is_empty();
                let is_other = words.any(|word| matches!(word, "enum" | "switch"))
                    || before.ends_with(['=', ']', '(', ','])
                    || before.contains("@interface");
                open.push((at + 1, !is_other && !is_in_array));
                header = at + 1;
            }
            (None, '}' | ';') => {
                let closed = open.pop_if(|_| character == '}');
                blocks.extend(closed.filter(|(_, is_block)| *is_block).map(|(start, _)| start..at));
                header = at + 1;
            }
            (None, _) => {}
        }
    }
    blocks
}

impl Source {
    /// The parser has failed or dropped something at `at`.
    pub(super) fn syntax_error(&self, at: usize, message: &str) -> Problem {
        let mut text = self.text.clone();
        for block in blocks(&self.text) {
            let inside = &text[block.clone()];
            let failures =
                OPENINGS.iter().map(|opening| Some((failure_in(opening, inside)?, *opening)));
            let failures = failures.collect::<Option<Vec<_>>>().unwrap_or_default();
            if let Some((failure, opening)) =
                failures.into_iter().rev().max_by_key(|((at, _), _)| *at)
            {
                return self.error_in_block(block.start, inside, opening, failure);
            }
            let blank = inside.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            text.replace_range(block, &blank.collect::<String>());
        }
        let (at, message) = within_statement(&text, (at, message.to_owned()));
        self.problem_at(at, &message)
    }

    fn error_in_block(
        &self,
        start: usize,
        inside: &str,
        opening: &str,
        failure: Failure,
    ) -> Problem {
        let (at, message) = within_statement(inside, failure);
        let blamed = inside.get(at..).unwrap_or_default();
        let (line, rest) = inside.split_at(blamed.find('\n').map_or(inside.len(), |end| at + end));
        let fixed = failure_in(opening, &format!("{line};{rest}"));
        if !blamed.is_empty() && fixed.is_none_or(|(later, _)| later > line.len() + 1) {
            return Reason::Missing(';').at(self.line_at(start + at));
        }
        self.problem_at(start + at, &message)
    }

    fn problem_at(&self, at: usize, message: &str) -> Problem {
        let before = self.text.get(..at).unwrap_or_default().trim_end();
        let rest = self.after(at);
        let is_on_a_later_line = self.line_at(before.len()) < self.line_at(at);
        if message.contains(';') && (is_on_a_later_line || rest.starts_with('}')) {
            return Reason::Missing(';').at(self.line_at(before.len()));
        }
        let is_in_word = |next: char| next.is_alphanumeric() || next == '_';
        let word: String = rest.chars().take_while(|next| is_in_word(*next)).collect();
        let token = if word.is_empty() { rest.chars().take(1).collect() } else { word };
        Reason::Unexpected(token).at(self.line_at(at))
    }
}

/// A declaration or a `for` is blamed at its name, for a failure after its `=` or `:`.
fn within_statement(text: &str, failure: Failure) -> Failure {
    let inner = || {
        let found = failure.0 + text.get(failure.0..)?.find(['=', ':', '\n', ';'])?;
        let opening = match text.as_bytes()[found] {
            b'=' => "class A { { value =",
            b':' => "class A { { while (",
            _ => return None,
        };
        let (at, message) = failure_in(opening, &text[found + 1..])?;
        Some((found + 1 + at, message))
    };
    inner().unwrap_or(failure)
}
