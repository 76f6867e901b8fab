//! Folds beats that come round again and again, such as checks 3 to 15, into one.

use halfwheel_engine::Run;
use halfwheel_engine::trace::{Fate, What};

use super::{Act, Beat, Focus};

const LONGEST_ROUND: usize = 8;
const FEWEST_FOLDED: usize = 2;

fn are_alike(one: &Beat, other: &Beat, run: &Run) -> bool {
    let (first, second) = (run.event(one.event), run.event(other.event));
    let is_lost = |fate| matches!(fate, Fate::Lost(_));
    let same_thing = match (&first.what, &second.what) {
        (What::Message { name, fate, .. }, What::Message { name: other, fate: other_fate, .. }) => {
            name == other && is_lost(*fate) == is_lost(*other_fate)
        }
        (What::Note { .. }, What::Note { .. }) => true,
        (What::Fault { index }, What::Fault { index: other }) => index == other,
        (What::Status(status), What::Status(other)) => status == other,
        _ => false,
    };
    same_thing
        && (first.key, first.order, first.node.role, one.struck_by)
            == (second.key, second.order, second.node.role, other.struck_by)
}

/// The length of the round that starts these beats, and how many times it comes again.
fn find_round(beats: &[Beat], run: &Run) -> Option<(usize, usize)> {
    (1..=LONGEST_ROUND.min(beats.len())).find_map(|length| {
        let alike = beats.iter().zip(&beats[length..]).take_while(|(one, other)| are_alike(one, other, run)).count();
        // The same thing at one instant is a fan-out, such as a marker to each partition, and not a repeat.
        (alike / length >= FEWEST_FOLDED && beats[length].at > beats[0].at).then_some((length, alike / length))
    })
}

/// The first round is kept as it is. Outside the shop the reader scripts each call, so it takes more repeats to fold them.
pub(super) fn fold(beats: Vec<Beat>, run: &Run, focus: &Focus) -> Vec<Beat> {
    if focus.everything {
        return beats;
    }
    let fewest = if run.report.orders().is_empty() { 6 } else { FEWEST_FOLDED };
    let (mut folded, mut rest) = (Vec::new(), &beats[..]);
    while let Some(first) = rest.first() {
        let Some((length, times)) = find_round(rest, run) else {
            folded.push(*first);
            rest = &rest[1..];
            continue;
        };
        let (rounds, after) = rest.split_at(length * (times + 1));
        let (again, end) = (rounds[length], rounds[rounds.len() - 1]);
        if times < fewest || focus.unfolded.contains(&again.event) {
            folded.extend_from_slice(rounds);
        } else {
            let act = Act::Repeat { times: times as u32, last: rounds[length * times].event };
            folded.extend_from_slice(&rounds[..length]);
            folded.push(Beat { act, turn: end.turn, at: end.at, folded: (length * times) as u32, ..again });
        }
        rest = after;
    }
    folded
}
