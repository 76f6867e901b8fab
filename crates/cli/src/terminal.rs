//! Text that is safe for a terminal, and diagnostics on standard error.

use std::io::Write;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use halfwheel_shop::language::Place;

use crate::language::say;

/// Makes text into one line that cannot move the cursor, change colours or reverse the text around
/// it. A scenario may come from anyone.
pub fn sanitize(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if c.is_control() || reorders(c) { ' ' } else { c }).collect()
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
