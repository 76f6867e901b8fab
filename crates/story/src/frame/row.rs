//! A beat as a row of the sequence diagram.

use halfwheel_shop::role;
use halfwheel_sim::cast::{Member, NodeId, Role};
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind, KIND};
use halfwheel_sim::trace::{Event, EventDetail, EventId, Fate, LostTo, NodeStatus};
use halfwheel_view::frame::{Ending, Loss, Row, RowKind};
use halfwheel_view::state::Status;
use halfwheel_view::{MachineId, Step};

use crate::machines;
use crate::story::{Beat, BeatKind, Narrator, Story};

/// The row of the beat with this index, which appears at `step`.
pub fn row(narrator: &Narrator, story: &Story, index: usize, step: Step) -> Row {
    let beat = &story.beats[index];
    let event = beat.event(narrator.run);
    let kind = match event {
        Some(event) => feed(narrator, event).unwrap_or_else(|| kind(narrator, event)),
        None if beat.kind == BeatKind::End => RowKind::End(ending(narrator)),
        None => RowKind::Caption,
    };
    // A fault that stops a node is followed at once by the event of its fall.
    let events_shown = match kind {
        RowKind::Fault(_) => 2,
        RowKind::Caption | RowKind::End(_) => 0,
        _ => 1,
    };
    Row {
        step,
        event: beat.event,
        at: beat.at,
        gap: story.gap_label(index, narrator.localizer.words),
        label: label(narrator, story, beat),
        caption: story.caption(narrator, beat),
        entity: event.and_then(|event| event.entity).map(|order| narrator.localizer.entity(order)),
        kind,
        lookup: machines::lookup(narrator, beat),
        is_harm: beat.is_fault_or_breach(narrator.run),
        is_repeat: matches!(beat.kind, BeatKind::Repeat { .. }),
        is_detail: beat.is_detail,
        folded: beat.folded,
        stopped: stopped_before(narrator, story, beat.event + events_shown),
    }
}

fn kind(narrator: &Narrator, event: &Event) -> RowKind {
    let machine = |node: NodeId| {
        let place = narrator.run.cast().position(node).filter(|_| node.role != Role::OUTSIDE);
        place.map(|place| place as MachineId)
    };
    let from = machine(event.node);
    match (&event.what, Narrator::target(event).and_then(machine)) {
        (EventDetail::Message { fate, .. }, Some(to)) => {
            RowKind::Message { from, to, loss: loss(*fate) }
        }
        (_, Some(to)) => RowKind::Call { from, to },
        (EventDetail::Broken(_), _) => RowKind::Breach,
        (EventDetail::Fault { .. }, _) => RowKind::Fault(from),
        (EventDetail::Status(_), _) => from.map_or(RowKind::Note(None), RowKind::Recovery),
        _ => RowKind::Note(from),
    }
}

/// Draws what the timeout service does with a new order as that order's arrival from the database.
fn feed(narrator: &Narrator, event: &Event) -> Option<RowKind> {
    if !narrator.is_fed(event) || Narrator::target(event).is_some() {
        return None;
    }
    let machine = |node| narrator.run.cast().position(node).map(|place| place as MachineId);
    Some(RowKind::Message {
        from: machine(role::ORDERS_DB.first()),
        to: machine(event.node)?,
        loss: None,
    })
}

fn loss(fate: Fate) -> Option<Loss> {
    match fate {
        Fate::Lost(LostTo::ReceiverDown) => Some(Loss::ReceiverDown),
        Fate::Lost(_) => Some(Loss::OnTheWay),
        _ => None,
    }
}

fn ending(narrator: &Narrator) -> Ending {
    match narrator.ending() {
        "ending.broken" => Ending::Broken,
        "ending.holds" | "ending.timers" => Ending::Holds,
        _ => Ending::Open,
    }
}

/// A beat's label, with what a fault did to its message.
fn label(narrator: &Narrator, story: &Story, beat: &Beat) -> String {
    let scenario = narrator.run.scenario();
    let label = match (story.own_label(narrator, beat), beat.kind) {
        (Some(own), BeatKind::Repeat { times, .. }) => format!("{own} ×{times}"),
        (own, _) => own.unwrap_or_else(|| narrator.label(beat)),
    };
    let Some(index) = beat.fault_index else { return label };
    let event = narrator.run.event(beat.event);
    match (scenario.get_in(&scenario.entries(&FAULTS)[index as usize], &KIND), &event.what) {
        (FaultKind::Duplicate, _) => label + " ×2",
        (FaultKind::Delay, EventDetail::Message { fate: Fate::Arrived { at, .. }, .. }) => {
            format!("{label} +{}", narrator.localizer.words.duration((at - event.at) as i64))
        }
        _ => label,
    }
}

fn stopped_before(narrator: &Narrator, story: &Story, event: EventId) -> Vec<(MachineId, Status)> {
    let stopped = |(member, id): (&Member, MachineId)| {
        let status = story.status_before(member.id, event);
        (status != NodeStatus::Up).then(|| (id, machines::status(status)))
    };
    narrator.run.cast().nodes.iter().zip(0..).filter_map(stopped).collect()
}
