//! Folds beats that come round again and again, such as checks 3 to 15, into one.

use halfwheel_shop::Run;
use halfwheel_sim::trace::{EventDetail, Fate, Omitted};

use super::{Beat, BeatKind, Focus};

const MAX_ROUND: usize = 8;
const MIN_FOLDED: usize = 2;

fn are_alike(one: &Beat, other: &Beat, run: &Run) -> bool {
    let first = run.event(one.event);
    let second = run.event(other.event);
    let is_lost = |fate| matches!(fate, Fate::Lost(_));
    let same_thing = match (&first.what, &second.what) {
        (
            EventDetail::Message { name, fate, .. },
            EventDetail::Message { name: other, fate: other_fate, .. },
        ) => name == other && is_lost(*fate) == is_lost(*other_fate),
        (EventDetail::Note { .. }, EventDetail::Note { .. }) => true,
        (EventDetail::Fault { index }, EventDetail::Fault { index: other }) => index == other,
        (EventDetail::Status(status), EventDetail::Status(other)) => status == other,
        _ => false,
    };
    same_thing
        && one.annotated_by == other.annotated_by
        && (first.key, first.entity, first.node.role, one.fault_index)
            == (second.key, second.entity, second.node.role, other.fault_index)
}

/// The length of the round that starts these beats, and how many times it comes again.
fn find_round(beats: &[Beat], run: &Run) -> Option<(usize, usize)> {
    (1..=MAX_ROUND.min(beats.len())).find_map(|length| {
        let alike = beats
            .iter()
            .zip(&beats[length..])
            .take_while(|(one, other)| are_alike(one, other, run))
            .count();
        // The same thing at one instant is a fan-out, such as a marker to each partition, and not a
        // repeat.
        (alike / length >= MIN_FOLDED && beats[length].at > beats[0].at)
            .then_some((length, alike / length))
    })
}

/// Folds repeated rounds, and keeps the first as it is. Outside the shop the reader scripts each
/// call, so it takes more repeats to fold them.
pub(super) fn fold(beats: Vec<Beat>, run: &Run, focus: &Focus) -> Vec<Beat> {
    let fewest = if run.report.orders().is_empty() { 6 } else { MIN_FOLDED };
    let mut folded = Vec::new();
    let mut rest = &beats[..];
    while !rest.is_empty() {
        let round = if focus.everything { None } else { find_round(rest, run) };
        let (length, times) = round.unwrap_or((1, 0));
        let taken = if times < fewest || focus.unfolded.contains(&rest[length].event) {
            let taken = length * (times + 1);
            for beat in &rest[..taken] {
                push_with_omitted(&mut folded, *beat, run);
            }
            taken
        } else {
            fold_rounds(&mut folded, rest, length, times, run)
        };
        rest = &rest[taken..];
    }
    // Other orders' beats may have been recorded while this one's repeats were only counted.
    for step in (1..folded.len()).rev() {
        let next = folded[step];
        if folded[step - 1].at > next.begins {
            folded[step - 1].at = next.begins;
            folded[step - 1].turn = run.event(next.event).turn;
        }
    }
    folded
}

fn push_with_omitted(folded: &mut Vec<Beat>, beat: Beat, run: &Run) {
    folded.push(beat);
    if let Some(&Omitted { times, at, turn }) = run.omitted.get(&beat.event) {
        folded.push(Beat {
            kind: BeatKind::Repeat { times, last: beat.event, until: at },
            at,
            turn,
            folded: 0,
            ..beat
        });
    }
}

/// Adds the first round and a beat for the others, and returns how many beats these stand for.
fn fold_rounds(
    folded: &mut Vec<Beat>,
    beats: &[Beat],
    length: usize,
    times: usize,
    run: &Run,
) -> usize {
    let omitted = |beat: &Beat| run.omitted.get(&beat.event);
    let whole = length * (times + 1);
    // Recording may have stopped in the middle of a round, whose first beats then belong to the
    // loop too.
    let part = beats[whole..]
        .iter()
        .zip(beats)
        .take_while(|(one, other)| are_alike(one, other, run))
        .count();
    let taken = if beats[..whole + part].iter().any(|beat| omitted(beat).is_some()) {
        whole + part
    } else {
        whole
    };
    let rounds = &beats[..taken];

    let firsts = rounds.iter().step_by(length);
    let times =
        firsts.map(|beat| 1 + omitted(beat).map_or(0, |omitted| omitted.times)).sum::<u32>() - 1;
    let ends = rounds
        .iter()
        .map(|beat| omitted(beat).map_or((beat.at, beat.turn), |last| (last.at, last.turn)));
    let (at, turn) = ends.max().unwrap_or_default();
    let kind = BeatKind::Repeat { times, last: rounds[whole - length].event, until: at };
    folded.extend_from_slice(&rounds[..length]);
    folded.push(Beat { kind, turn, at, folded: (taken - length) as u32, ..rounds[length] });
    taken
}
