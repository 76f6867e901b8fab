//! The code that is running, with its line marked.

use halfwheel_shop::settings::code;
use halfwheel_shop::settings::coordinated::TCC_BUSINESS_KEY;
use halfwheel_shop::settings::kafka::is_pulsar;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::trace::{Event, EventDetail, EventId};
use halfwheel_spring::built_in;
use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::pane::{Line, Listing, Token};

use crate::Session;
use crate::story::Narrator;

/// How many events away from a beat a listing is looked for.
const REACH: usize = 400;

const KEYWORDS: [&str; 16] = [
    "void", "return", "if", "else", "try", "catch", "finally", "for", "while", "throw", "new",
    "break", "continue", "true", "false", "null",
];

/// The event whose code a step shows, and whether that code is running. It is the step's own, or
/// one that its message sets going; or else the nearest that has any.
pub fn shown_code(session: &Session, words: &Words, step: Step) -> Option<(EventId, bool)> {
    let narrator = session.narrator(words);
    let events = &narrator.run.events;
    let beat = session.beat(0, step);
    let at = beat.event as usize;
    let later = at..events.len().min(at + REACH);
    let has_code = |id: &usize| source_of(&events[*id], &narrator).is_some();
    let is_message =
        events.get(at).is_some_and(|event| matches!(event.what, EventDetail::Message { .. }));
    let effects = later.clone().filter(|id| is_message && events[*id].cause == Some(beat.event));
    let running = beat.event(narrator.run).map(|_| at).into_iter().chain(effects).find(has_code);
    let nearby = || (at.saturating_sub(REACH)..at).rev().chain(later).find(has_code);
    Some((running.or_else(nearby)? as EventId, running.is_some()))
}

/// The code that a step shows, with its line marked if it is running.
pub fn listing(session: &Session, words: &Words, step: Step) -> Option<Listing> {
    let narrator = session.narrator(words);
    let (event, is_running) = shown_code(session, words, step)?;
    let event = narrator.run.event(event);
    let (source, running_step) = source_of(event, &narrator)?;
    if let Some((java, marked)) = java_of(event, narrator.run.scenario()) {
        let line = |(text, number)| Line {
            tokens: tokens(text),
            is_running: is_running && number == marked,
        };
        let lines = java.lines().zip(1..).map(line).collect();
        return Some(Listing { machine: narrator.localizer.node_name(event.node), lines });
    }
    let line = |(step, text)| Line {
        tokens: tokens(text),
        is_running: is_running && step == running_step,
    };
    let written = source
        .lines()
        .map(split_step)
        .filter(|(step, _)| is_written(step, narrator.run.scenario()));
    let lines = written.map(line).collect();
    Some(Listing { machine: narrator.localizer.node_name(event.node), lines })
}

/// Whether the code has the lines with this mark, which for some depends on a setting.
fn is_written(mark: &str, scenario: &Scenario) -> bool {
    mark != "business-key" || scenario.get(&TCC_BUSINESS_KEY)
}

/// The Java that an event is in, and its line there.
fn java_of(event: &Event, scenario: &Scenario) -> Option<(String, u32)> {
    let line = event.code.map(|code| code.line).filter(|line| *line > 0)?;
    match built_in::locate(line) {
        Some((file, line)) => Some((file.text(), line)),
        None => Some((code::source(scenario)?.into(), line)),
    }
}

/// An event's listing and step: the innermost routine's, or if that is library code the
/// outermost's.
fn source_of(event: &Event, narrator: &Narrator) -> Option<(&'static str, &'static str)> {
    let code = event.code?;
    if code.line > 0 {
        return Some(("", ""));
    }
    let words = narrator.localizer.words;
    let listed = |(routine, &step)| {
        let of_pulsar = words
            .find(&format!("code.pulsar.{routine}"))
            .filter(|_| is_pulsar(narrator.run.scenario()));
        Some((of_pulsar.or(words.find(&format!("code.{routine}")))?, step))
    };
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
