//! Puts the beats of a call to a store where the store did the work.
//!
//! A client tells of a call when the answer arrives, one hop after the store has acted. Left there,
//! a commit would be drawn into a database that has crashed meanwhile, or after the broken promise
//! that it caused.

use halfwheel_shop::settings::common::LATENCY;
use halfwheel_shop::{COMMIT_REPLY, Run};
use halfwheel_sim::trace::{Event, EventDetail, EventId};

use super::{Beat, BeatKind};

pub(super) fn restore(beats: &mut [Beat], run: &Run) {
    for step in 1..beats.len() {
        put_call_before_outage(beats, step, run);
    }
    put_breaches_after_their_writes(beats, run);
}

/// The store's answer that a note sums up.
fn answer_of(beat: &Beat, run: &Run) -> Option<EventId> {
    let note = run.event(beat.event);
    let (BeatKind::Event, EventDetail::Note { toward: Some(store) }) = (beat.kind, &note.what)
    else {
        return None;
    };
    let mut causes = std::iter::successors(note.cause, |id| run.event(*id).cause);
    let answer = causes.find(|id| run.event(*id).turn != note.turn)?;
    let Event { node, what: EventDetail::Message { to, .. }, .. } = run.event(answer) else {
        return None;
    };
    (node == store && *to == note.node).then_some(answer)
}

fn put_call_before_outage(beats: &mut [Beat], step: usize, run: &Run) {
    let Some(answer) = answer_of(&beats[step], run) else { return };
    let Event { node: store, at, turn, .. } = *run.event(answer);
    let is_outage = |earlier: &usize| {
        let event = run.event(beats[*earlier].event);
        event.node == store && matches!(event.what, EventDetail::Fault { .. })
    };
    let since_answer = (0..step).rev().take_while(|earlier| beats[*earlier].event > answer);
    let Some(outage) = since_answer.filter(is_outage).last() else { return };
    // Time never goes back from one beat to the next.
    let before =
        outage.checked_sub(1).map_or((at, turn), |before| (beats[before].at, beats[before].turn));
    let (at, turn) = before.max((at, turn));
    beats[step] = Beat { begins: at, at, turn, ..beats[step] };
    beats[outage..=step].rotate_right(1);
}

/// The checker sees a commit before the service that made it can report it.
fn put_breaches_after_their_writes(beats: &mut [Beat], run: &Run) {
    let hop = run.scenario().get(&LATENCY);
    for step in (1..beats.len()).rev() {
        let breach = run.event(beats[step - 1].event);
        let write = run.event(beats[step].event);
        let is_its_write = match write.what {
            EventDetail::Note { toward: Some(_) } => write.at == breach.at + hop,
            EventDetail::Message { .. } => {
                write.key == Some(COMMIT_REPLY) && write.turn == breach.turn
            }
            _ => false,
        };
        if matches!(breach.what, EventDetail::Broken(_))
            && is_its_write
            && (beats[step].kind, write.entity) == (BeatKind::Event, breach.entity)
        {
            let Beat { at, turn, .. } = beats[step];
            beats[step - 1] = Beat { begins: at, at, turn, ..beats[step - 1] };
            beats.swap(step - 1, step);
        }
    }
}
