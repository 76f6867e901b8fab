//! Writing to a terminal or a pipe.

use std::io::{ErrorKind, Write};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use halfwheel_shop::language::Place;

use crate::error::CommandError;
use crate::language::say;

/// Makes text into one line that cannot move the cursor, change colours or reverse the text around
/// it. A scenario may come from anyone.
pub fn sanitize(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if c.is_control() || reorders(c) { ' ' } else { c }).collect()
}

/// Writes text and a line ending to standard output. A reader that has seen enough, such as `head`,
/// is no failure.
pub fn print(text: &str) -> Result<(), CommandError> {
    match writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(CommandError::new("cli.cannot-write", &[("why", &error.to_string())]))
        }
        _ => Ok(()),
    }
}

/// JSON escapes most control characters already, but not those above ASCII, which some terminals
/// obey.
pub fn print_json(json: &str) -> Result<(), CommandError> {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() && c != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    print(&escaped)
}

pub fn warn(message: &str) {
    print_diagnostic(warning(message));
}

/// Prints a warning about a place in the input called `name`.
pub fn warn_at(message: &str, name: &str, place: &Place) {
    print_diagnostic(warning(message).element(snippet(name, place)));
}

fn warning(message: &str) -> Group<'static> {
    let level = Level::WARNING.with_name(say("cli.warning", &[]));
    Group::with_title(level.primary_title(sanitize(message)))
}

/// A line of an input, with a part of it underlined.
pub fn snippet(name: &str, place: &Place) -> Snippet<'static, Annotation<'static>> {
    // The snippet counts the column itself, so spaces stand for what was clipped from the start of
    // the line.
    let clipped = " ".repeat(
        (place.column - 1).saturating_sub(place.excerpt[..place.mark.start].chars().count()),
    );
    let up_to = |end: usize| clipped.clone() + &sanitize(&place.excerpt[..end]);
    let mark =
        AnnotationKind::Primary.span(up_to(place.mark.start).len()..up_to(place.mark.end).len());
    Snippet::source(up_to(place.excerpt.len()))
        .path(sanitize(name))
        .line_start(place.line)
        .annotation(mark)
}

/// Prints to standard error, in colour if that is a terminal.
pub fn print_diagnostic(group: Group) {
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
