//! The menu of starting points.

use halfwheel_text::Words;
use halfwheel_view::sheet::{Start, StartGroup};

use crate::starts::{OPENING, STARTS, find};

/// A dozen starting points that between them show each part of the product, simplest first.
const FIRST: [&str; 12] = [
    OPENING,
    "commit-lost",
    "write-first",
    "no-row-means-rollback",
    "outbox-sent-twice",
    "consumer-crashes",
    "dead-letters",
    "kafka-client",
    "cancel-overtakes-try",
    "rounds",
    "kafka-wheel",
    "wheel-crash",
];

/// The dozen to try first, and then every starting point by its group.
pub fn start_menu(words: &Words) -> Vec<StartGroup> {
    let start = |id: &str| Start {
        id: id.into(),
        subject: None,
        title: words.get(&format!("start.{id}.title")),
        blurb: words.rich(&format!("start.{id}.blurb"), &[]),
    };
    let heading = |group: &str| words.get(&format!("group.{group}"));
    let featured = |id| Start { subject: find(id).map(|found| heading(found.group)), ..start(id) };
    let first = StartGroup { heading: heading("first"), starts: FIRST.map(featured).into() };
    let groups = STARTS.chunk_by(|one, other| one.group == other.group).map(|group| StartGroup {
        heading: heading(group[0].group),
        starts: group.iter().map(|member| start(member.id)).collect(),
    });
    [first].into_iter().chain(groups).collect()
}
