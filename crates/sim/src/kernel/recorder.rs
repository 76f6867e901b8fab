//! What is kept of a run beside the world's state. A search or a bare report keeps no events.

use std::any::Any;

use super::FaultPoint;
use super::repeat_counter::RepeatCounter;
use crate::collections::Map;
use crate::trace::{Event, EventBuilder, EventDetail, EventId, EventNumber, Fate, Omitted};

/// Past this many events, repeats are only counted.
const RECORDED_IN_FULL: usize = 50_000;
/// Past this many events a run goes on unrecorded, so that the largest scenarios fit in a phone's
/// memory.
const MAX_RECORDED: usize = 600_000;
/// A run that outgrows its record goes on to build a large state, so the record is cut back to this
/// to make room.
pub const KEPT_WHEN_CUT: usize = 150_000;

#[derive(Default)]
pub struct Recorder {
    pub events: Option<Vec<Event>>,
    /// The run's fault points, up to the same limit as its events. Those of repeats are kept too,
    /// since a fault names a point by counting those before it.
    pub fault_points: Option<Vec<FaultPoint>>,
    /// What [`super::Ctx::inspect`] was given, if that is wanted.
    pub inspections: Option<Vec<Box<dyn Any + Send + Sync>>>,
    /// The number of each recorded event. A world refers to causes by number, since it cannot know
    /// which events are left out.
    numbers: Vec<EventNumber>,
    /// Where the events of the turn under way begin. Until it ends their causes are numbers.
    turn_start: usize,
    /// The latest recorded event of each entity.
    latest: Vec<Option<EventId>>,
    repeats: RepeatCounter,
    is_cut: bool,
}

impl Recorder {
    pub fn everything(expected_events: usize) -> Self {
        Self { events: Some(Vec::with_capacity(expected_events)), ..Self::fault_points_only() }
    }

    pub fn fault_points_only() -> Self {
        Self { fault_points: Some(Vec::new()), ..Self::default() }
    }

    pub fn inspections_only() -> Self {
        Self { inspections: Some(Vec::new()), ..Self::default() }
    }

    /// Whether events were left out at the end.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// Takes the counts of omitted repeats, keyed by the last recorded event of their kind before
    /// them.
    pub fn take_omitted(&mut self) -> Map<EventId, Omitted> {
        self.repeats.take_omitted()
    }

    pub(super) fn is_recording(&self) -> bool {
        self.events.is_some() && !self.is_cut && self.numbers.len() < MAX_RECORDED
    }

    pub(super) fn add(&mut self, number: EventNumber, event: Event) {
        if let Some(events) = &mut self.events {
            push_bounded(events, event);
            self.numbers.push(number);
        }
    }

    /// Keeps the turn's events, unless they are all repeats. An event without a cause gets the
    /// latest event of its entity.
    pub(super) fn end_turn(&mut self) {
        let start = self.turn_start;
        let Some(events) = self.events.as_mut().filter(|events| events.len() > start) else {
            return;
        };
        if start >= RECORDED_IN_FULL && self.repeats.omits(&events[start..], start as EventId) {
            events.truncate(start);
            self.numbers.truncate(start);
            return;
        }
        for (event, id) in events[start..].iter_mut().zip(start as EventId..) {
            event.cause = event
                .cause
                .and_then(|number| find(&self.numbers, number))
                .map(|index| index as EventId);
            if let Some(entity) = event.entity {
                self.latest.resize(self.latest.len().max(entity.index() + 1), None);
                let previous = self.latest[entity.index()].replace(id);
                event.cause = event.cause.or(previous);
            }
        }
        self.turn_start = events.len();
        if self.turn_start >= MAX_RECORDED {
            self.cut();
        }
    }

    fn cut(&mut self) {
        fn keep_start<T>(list: &mut Vec<T>) {
            list.truncate(KEPT_WHEN_CUT);
            list.shrink_to_fit();
        }
        if let Some(events) = &mut self.events {
            keep_start(events);
        }
        if let Some(fault_points) = &mut self.fault_points {
            keep_start(fault_points);
        }
        keep_start(&mut self.numbers);
        // Counts of repeats that stop part of the way through would disagree with the report.
        self.repeats = RepeatCounter::default();
        self.is_cut = true;
    }

    pub(super) fn add_fault_point(&mut self, fault_point: FaultPoint) {
        if let Some(fault_points) = self
            .fault_points
            .as_mut()
            .filter(|fault_points| !self.is_cut && fault_points.len() < MAX_RECORDED)
        {
            push_bounded(fault_points, fault_point);
        }
    }

    pub(super) fn builder(&mut self, event: Option<EventNumber>) -> EventBuilder<'_> {
        EventBuilder(
            event.and_then(|number| self.events.as_mut()?.get_mut(find(&self.numbers, number)?)),
        )
    }

    pub(super) fn set_fate(&mut self, send: Option<EventNumber>, new_fate: Fate) {
        if let Some(Event { what: EventDetail::Message { fate, .. }, .. }) = self.builder(send).0 {
            *fate = new_fate;
        }
    }
}

/// Appends an item. Doubling would overshoot the limit by nearly as much again, so a long list
/// grows straight to it.
fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() && list.len() > MAX_RECORDED / 4 {
        list.reserve_exact(MAX_RECORDED - list.len());
    }
    list.push(item);
}

/// The index of `number` in the sorted `numbers`. Most look-ups are for a recent event, with none
/// left out since.
fn find(numbers: &[EventNumber], number: EventNumber) -> Option<usize> {
    let since = numbers.last()?.checked_sub(number)? as usize;
    let earliest = (numbers.len() - 1).saturating_sub(since);
    if numbers[earliest] == number {
        return Some(earliest);
    }
    Some(earliest + numbers[earliest..].binary_search(&number).ok()?)
}
