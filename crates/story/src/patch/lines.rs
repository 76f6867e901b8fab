//! The lines of a text.

use std::ops::Range;

use super::Splice;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn start(text: &str, offset: usize) -> usize {
    let first = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    text[..offset].rfind('\n').map_or(first, |newline| newline + 1)
}

/// Where the line after the one with this offset starts, or else where the text ends.
pub fn next(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length + 1)
}

pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Adds whole lines at the start of a line, or at the end of the text.
pub fn insert(text: &str, offset: usize, lines: &str) -> Splice {
    let separator = if start(text, offset) == offset { "" } else { "\n" };
    Splice(offset..offset, format!("{separator}{lines}"))
}

/// Removes every line that a span touches.
pub fn remove(text: &str, span: Range<usize>) -> Splice {
    Splice(start(text, span.start)..next(text, span.end), String::new())
}

/// The line before the one with this offset, if that is blank.
pub fn blank_before(text: &str, offset: usize) -> Option<Range<usize>> {
    let end = start(text, offset);
    let previous = start(text, text[..end].rfind('\n')?)..end;
    text[previous.clone()].trim().is_empty().then_some(previous)
}
