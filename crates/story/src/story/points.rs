//! The fault points that belong to an event.

use halfwheel_shop::Run;
use halfwheel_sim::kernel::PointKind;
use halfwheel_sim::trace::{Event, EventDetail, Fate, FaultPointId};

pub fn send_point(event: &Event) -> Option<FaultPointId> {
    if let EventDetail::Message { fault_point, .. } = event.what { fault_point } else { None }
}

pub fn step_point(event: &Event) -> Option<FaultPointId> {
    event.code?.fault_point
}

/// Where the receiver of an event's message has handled it.
pub fn handled_point(event: &Event, run: &Run) -> Option<FaultPointId> {
    let EventDetail::Message { name, to, fate: Fate::Arrived { at, .. }, fault_point: Some(sent) } =
        event.what
    else {
        return None;
    };
    let orders = run.fault_points.get(sent as usize)?.entities.as_slice();
    let first = run.fault_points.partition_point(|point| point.at < at).max(sent as usize);
    let mut then = run.fault_points[first..].iter().take_while(|point| point.at == at);
    let found = then.position(|point| {
        (point.kind, point.name, point.node) == (PointKind::Handled, name, to)
            && point.entities.as_slice() == orders
    });
    found.map(|place| (first + place) as FaultPointId)
}

/// The step in which the receiver of an event's message waits for it.
pub fn waiting_point(event: &Event, run: &Run) -> Option<FaultPointId> {
    let EventDetail::Message { to, fate: Fate::Arrived { at, .. }, .. } = event.what else {
        return None;
    };
    let earlier = &run.fault_points[..run.fault_points.partition_point(|point| point.at < at)];
    let found = earlier.iter().rposition(|point| {
        (point.kind, point.node) == (PointKind::Step, to)
            && event.entity.is_some_and(|entity| point.entities.as_slice().contains(&entity))
    });
    found.map(|place| place as FaultPointId)
}

pub fn is_lost(event: &Event) -> bool {
    matches!(event.what, EventDetail::Message { fate: Fate::Lost(_), .. })
}
