//! Why a text or a link is not a scenario, and where.

use std::ops::Range;

use halfwheel_sim::scenario::Refusal;
use halfwheel_sim::trace::Arg;

/// How many characters of the user's text are kept on either side of a mistake, and of the mistake
/// itself.
const MAX_EXCERPT_CHARS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// The text key of the sentence that explains the problem.
    pub key: &'static str,
    /// The sentence's arguments. No argument is an order or a node, so the sentence can be worded
    /// without a cast.
    pub args: Vec<(&'static str, Arg)>,
    /// Where the mistake is. Absent when the text as a whole is at fault, or the link around it.
    pub place: Option<Box<Place>>,
    /// For a mistake in `code`: its line there.
    pub code_line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The span, in bytes of the text.
    pub span: Range<usize>,
    /// The line number, counted from 1.
    pub line: usize,
    /// The column, counted in characters from 1.
    pub column: usize,
    /// The line, clipped around the span.
    pub excerpt: String,
    /// The span, in bytes of the excerpt.
    pub mark: Range<usize>,
}

impl Problem {
    pub fn new(key: &'static str) -> Self {
        Self { key, args: Vec::new(), place: None, code_line: None }
    }

    pub fn with(mut self, name: &'static str, arg: impl Into<Arg>) -> Self {
        self.args.push((name, arg.into()));
        self
    }

    /// Adds words of the user's as an argument, clipped.
    pub fn quoting(self, name: &'static str, words: &str) -> Self {
        self.with(name, clip_end(words))
    }

    /// Points at a span of the text, unless the problem already points at something.
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.place.get_or_insert_with(|| Box::new(Place::new(text, span)));
        self
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self { key: refusal.reason, args: refusal.args, place: None, code_line: refusal.line }
    }
}

impl Place {
    pub(super) fn new(text: &str, span: Range<usize>) -> Self {
        let span =
            text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
        let line = line_around(text, span.start);
        let marked_end = span.end.min(line.end);
        let before = text[line.start..span.start].trim_start_matches('\u{feff}');
        let mut excerpt = clip_start(before);
        let mark_start = excerpt.len();
        excerpt += &clip_end(&text[span.start..marked_end]);
        let mark = mark_start..excerpt.len();
        excerpt += &clip_end(&text[marked_end..line.end]);
        let line = text[..span.start].bytes().filter(|&byte| byte == b'\n').count() + 1;
        Self { span, line, column: before.chars().count() + 1, excerpt, mark }
    }
}

/// The line that holds a byte, without its ending.
pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length)
}

/// A line of the code in a string's span. A string on one line of the file is taken as a whole.
pub(super) fn line_of_code(text: &str, string: Range<usize>, line: u32) -> Range<usize> {
    let quoted = &text[string.clone()];
    let Some(body) = ["'''", "\"\"\""].iter().find_map(|quotes| quoted.strip_prefix(quotes)) else {
        return string;
    };
    let body = body.strip_prefix("\r\n").or(body.strip_prefix('\n')).unwrap_or(body);
    let before: usize =
        body.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let start = string.end - body.len() + before;
    let end = line_around(text, start).end.min(string.end);
    end - text[start.min(end)..end].trim_start().len()..end
}

pub(super) fn clip_end(words: &str) -> String {
    words
        .char_indices()
        .nth(MAX_EXCERPT_CHARS)
        .map_or_else(|| words.into(), |(cut, _)| format!("{}…", &words[..cut]))
}

fn clip_start(words: &str) -> String {
    words
        .char_indices()
        .nth_back(MAX_EXCERPT_CHARS)
        .map_or_else(|| words.into(), |(cut, _)| format!("…{}", &words[cut..]))
}
