//! The code that is running, with its line marked.

use halfwheel_sim::trace::{Event, EventDetail};

use crate::markup::escape;
use crate::put;
use crate::story::{Beat, Narrator};

/// How many events away from a beat a listing is looked for.
const REACH: usize = 400;

const KEYWORDS: [&str; 16] = [
    "void", "return", "if", "else", "try", "catch", "finally", "for", "while", "throw", "new",
    "break", "continue", "true", "false", "null",
];

/// An event's listing and step: the innermost routine's, or if that is library code the
/// outermost's.
fn line_of(event: &Event, narrator: &Narrator) -> Option<(&'static str, &'static str)> {
    let code = event.code?;
    let listed =
        |(routine, &step)| Some((narrator.localizer.words.find(&format!("code.{routine}"))?, step));
    listed((code.routine, code.step)).or_else(|| listed(code.outermost))
}

/// The code of the beat itself, or that its message sets going; or else, unmarked, the last that
/// ran.
pub fn listing(narrator: &Narrator, beat: &Beat) -> Option<String> {
    let (before, after) = narrator.run.events.split_at(beat.event as usize);
    let with_code = |event| line_of(event, narrator).map(|line| (event, line));
    let is_message =
        after.first().is_some_and(|event| matches!(event.what, EventDetail::Message { .. }));
    let effects =
        after.iter().take(REACH).filter(|event| is_message && event.cause == Some(beat.event));
    let running = beat.event(narrator.run).into_iter().chain(effects).find_map(with_code);
    let nearby =
        || before.iter().rev().take(REACH).chain(after.iter().take(REACH)).find_map(with_code);
    let (event, (source, step)) = running.or_else(nearby)?;

    let mut html = format!(
        r#"<h2>{}</h2><pre tabindex="0">"#,
        escape(&narrator.localizer.node_name(event.node))
    );
    for line in source.lines() {
        let is_a_name = |name: &str| {
            name.bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        };
        let (owner, text) =
            line.split_once("| ").filter(|(name, _)| is_a_name(name)).unwrap_or(("", line));
        let tag = if running.is_some() && owner == step { "mark" } else { "span" };
        put!(html, "<{tag}>{}\n</{tag}>", highlight(text));
    }
    Some(html + "</pre>")
}

fn highlight(line: &str) -> String {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    let mut html = String::new();
    for piece in code.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if KEYWORDS.contains(&word) {
            put!(html, "<b>{word}</b>{}", escape(&piece[word.len()..]));
        } else {
            html += &escape(piece);
        }
    }
    if !comment.is_empty() {
        put!(html, "<i>{}</i>", escape(comment));
    }
    html
}
