//! What surrounds the editor's text.

use halfwheel_shop::language::Warnings;

use super::menus;
use crate::controls::button;
use crate::markup::escape;
use crate::session::Session;
use crate::words::Form;
use crate::{Words, put, warnings};

const MAX_UNUSED_FAULTS: usize = 3;

pub fn head(words: &Words) -> String {
    format!("<h2>{}</h2>", words.html("editor.title", &[]))
        + &button("open-file", "quiet", "", &words.get("editor.open"))
        + &button("save-file", "quiet", "", &words.get("editor.save"))
        + &button("edit", "quiet bare", "close", &words.get("page.close"))
}

/// A number for each line of the text, with the line at fault and those with a warning marked.
/// Not inlined, so that the page downloads it later.
#[inline(never)]
pub fn line_numbers(lines: usize, session: &Session) -> String {
    let at_fault =
        session.problem.as_ref().and_then(|problem| problem.place.as_ref()).map(|place| place.line);
    let places = session.warnings().listed.iter().filter_map(|warning| warning.place.as_ref());
    let idle: Vec<usize> = places.map(|place| place.line).collect();
    let mut html = String::new();
    for line in 1..=lines {
        if at_fault == Some(line) {
            put!(html, "<mark>{line}</mark>\n");
        } else if idle.contains(&line) {
            put!(html, "<mark class=\"idle\">{line}</mark>\n");
        } else {
            put!(html, "{line}\n");
        }
    }
    html
}

/// Why the text cannot run, or else what looks like a slip in it.
/// Not inlined, so that the page downloads it later.
#[inline(never)]
pub fn status(words: &Words, session: &Session) -> String {
    if let Some(problem) = &session.problem {
        let go = problem
            .place
            .as_ref()
            .map(|_| button("to-mistake", "small", "", &words.get("editor.to-mistake")));
        let cause = menus::problem(words, problem);
        let kept = words.html("editor.kept", &[]);
        return format!(
            r#"<div class="mistake">{cause}<p class="kept">{} {kept}</p></div>"#,
            go.unwrap_or_default()
        );
    }
    let mut html = idle_keys(words, session.warnings());
    for &fault in session.run.report.unused_faults.iter().take(MAX_UNUSED_FAULTS) {
        let fault = escape(&session.narrator(words).describe_fault(fault));
        put!(html, r#"<p class="caution">{} {fault}</p>"#, words.html("editor.unused-fault", &[]));
    }
    if html.is_empty() {
        format!(r#"<p class="empty">{}</p>"#, words.html("editor.hint", &[]))
    } else {
        html
    }
}

fn idle_keys(words: &Words, found: &Warnings) -> String {
    let mut html = String::new();
    for warning in &found.listed {
        let line = warning
            .place
            .as_ref()
            .map(|place| words.html("warning.line", &[("line", &place.line.to_string())]));
        let sentence = warnings::sentence(words, warning, Form::Html);
        put!(html, r#"<p class="caution">{}{sentence}</p>"#, line.unwrap_or_default());
    }
    if found.unlisted > 0 {
        put!(
            html,
            r#"<p class="caution">{}</p>"#,
            warnings::unlisted(words, found.unlisted, Form::Html)
        );
    }
    html
}
