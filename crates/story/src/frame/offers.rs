//! The faults that a beat can take.

use halfwheel_shop::Run;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::{Event, EventDetail, FaultPointId};
use halfwheel_view::edit::{self, Edit, Offer};

use crate::story::points::{handled_point, send_point, step_point};
use crate::story::{Beat, Narrator};

/// An outage outlasts RocketMQ's first scan, so that the first fault that anyone tries shows a
/// check-back.
pub const DEFAULT_LENGTH: Millis = 40 * SECOND;

const KINDS: [(FaultKind, edit::FaultKind); 11] = [
    (FaultKind::Drop, edit::FaultKind::Drop),
    (FaultKind::Delay, edit::FaultKind::Delay),
    (FaultKind::Duplicate, edit::FaultKind::Duplicate),
    (FaultKind::Throw, edit::FaultKind::Throw),
    (FaultKind::Slow, edit::FaultKind::Slow),
    (FaultKind::Crash, edit::FaultKind::Crash),
    (FaultKind::PowerLoss, edit::FaultKind::PowerLoss),
    (FaultKind::DiskLoss, edit::FaultKind::DiskLoss),
    (FaultKind::Pause, edit::FaultKind::Pause),
    (FaultKind::Partition, edit::FaultKind::Partition),
    (FaultKind::Clock, edit::FaultKind::Clock),
];
/// The kinds that are offered at a message or a step. The rest are offered at a machine.
const KINDS_AT_POINTS: usize = 6;

pub fn simulated_kind(kind: edit::FaultKind) -> FaultKind {
    KINDS.iter().find(|pair| pair.1 == kind).expect("every kind is listed").0
}

pub fn offered_kind(kind: FaultKind) -> edit::FaultKind {
    KINDS.iter().find(|pair| pair.0 == kind).expect("every kind is listed").1
}

/// The removal of the beat's fault, or else the faults of its message, or else those of its step.
pub fn of_beat(narrator: &Narrator, side: u32, beat: &Beat) -> Vec<Offer> {
    let Some(event) = beat.event(narrator.run) else { return Vec::new() };
    if let Some(index) = fault_of(beat, narrator.run) {
        let label = narrator.localizer.words.get("break.take-back");
        let edit = Edit::Remove { list: FAULTS.name.into(), index };
        return vec![Offer { label, entity: None, edit }];
    }
    let offers = of_message(narrator, side, event);
    if offers.is_empty() { at_point(narrator, side, step_point(event)) } else { offers }
}

/// The faults at the sending of an event's message, and once it has been handled.
pub fn of_message(narrator: &Narrator, side: u32, event: &Event) -> Vec<Offer> {
    let points = [send_point(event), handled_point(event, narrator.run)];
    points.into_iter().flat_map(|point| at_point(narrator, side, point)).collect()
}

/// An offer for each kind of fault that can be injected at a fault point.
pub fn at_point(narrator: &Narrator, side: u32, point: Option<FaultPointId>) -> Vec<Offer> {
    let run = narrator.run;
    let Some(id) = point else { return Vec::new() };
    let Some(point) = run.fault_points.get(id as usize) else { return Vec::new() };
    let offer = |&(kind, offered): &(FaultKind, edit::FaultKind)| {
        let key = if kind == FaultKind::Crash { "crash-after" } else { kind.name() };
        let label =
            narrator.localizer.plain(&format!("break.{key}"), &[("node", point.node.into())]);
        let length = Some(DEFAULT_LENGTH);
        let edit = Edit::Inject { side, fault_point: id, kind: offered, length };
        Offer { label, entity: None, edit }
    };
    let kinds = KINDS[..KINDS_AT_POINTS].iter();
    kinds.filter(|(kind, _)| point.admits(*kind, run.cast())).map(offer).collect()
}

/// The index of the fault that a beat shows.
pub fn fault_of(beat: &Beat, run: &Run) -> Option<u32> {
    match beat.event(run)?.what {
        EventDetail::Fault { index } => Some(index),
        _ => beat.fault_index,
    }
}
