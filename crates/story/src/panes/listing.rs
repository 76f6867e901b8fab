//! The code that is running, with its line marked.

use halfwheel_sim::trace::{Event, EventDetail};
use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::pane::{Line, Listing, Token};

use crate::Session;

/// How many events away from a beat a listing is looked for.
const REACH: usize = 400;

const KEYWORDS: [&str; 16] = [
    "void", "return", "if", "else", "try", "catch", "finally", "for", "while", "throw", "new",
    "break", "continue", "true", "false", "null",
];

/// The code of the step itself, or that its message sets going; or else, unmarked, the last that
/// ran.
pub fn listing(session: &Session, words: &Words, step: Step) -> Option<Listing> {
    let narrator = session.narrator(words);
    let beat = session.beat(0, step);
    let (before, after) = narrator.run.events.split_at(beat.event as usize);
    let with_code = |event| source_of(event, words).map(|source| (event, source));
    let is_message =
        after.first().is_some_and(|event| matches!(event.what, EventDetail::Message { .. }));
    let effects =
        after.iter().take(REACH).filter(|event| is_message && event.cause == Some(beat.event));
    let running = beat.event(narrator.run).into_iter().chain(effects).find_map(with_code);
    let nearby =
        || before.iter().rev().take(REACH).chain(after.iter().take(REACH)).find_map(with_code);
    let (event, (source, running_step)) = running.or_else(nearby)?;

    let line = |line| {
        let (step, text) = split_step(line);
        Line { tokens: tokens(text), is_running: running.is_some() && step == running_step }
    };
    let lines = source.lines().map(line).collect();
    Some(Listing { machine: narrator.localizer.node_name(event.node), lines })
}

/// An event's listing and step: the innermost routine's, or if that is library code the
/// outermost's.
fn source_of(event: &Event, words: &Words) -> Option<(&'static str, &'static str)> {
    let code = event.code?;
    let listed = |(routine, &step)| Some((words.find(&format!("code.{routine}"))?, step));
    listed((code.routine, code.step)).or_else(|| listed(code.outermost))
}

/// A line that belongs to a step starts with its name and `| `.
fn split_step(line: &str) -> (&str, &str) {
    let is_in_name = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    line.split_once("| ").filter(|(name, _)| name.bytes().all(is_in_name)).unwrap_or(("", line))
}

fn tokens(line: &str) -> Vec<(Token, String)> {
    let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
    let mut tokens = Vec::<(Token, String)>::new();
    let mut push = |token, text: &str| match tokens.last_mut() {
        _ if text.is_empty() => {}
        Some((last, so_far)) if *last == token => *so_far += text,
        _ => tokens.push((token, text.into())),
    };
    for piece in code.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        push(if KEYWORDS.contains(&word) { Token::Keyword } else { Token::Plain }, word);
        push(Token::Plain, &piece[word.len()..]);
    }
    push(Token::Comment, comment);
    tokens
}
