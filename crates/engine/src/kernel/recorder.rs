//! What is kept of a run beside the world's state. A search or a bare report keeps no events.

use super::Opening;
use crate::trace::{Event, EventId, Fate, Telling, What};

/// Past this a run goes on unrecorded, so that the largest scenarios fit in a phone's memory.
const MOST_RECORDED: usize = 1_000_000;

#[derive(Default)]
pub struct Recorder {
    pub events: Option<Vec<Event>>,
    pub openings: Option<Vec<Opening>>,
    /// Per order.
    latest: Vec<Option<EventId>>,
}

impl Recorder {
    pub fn everything(expected_events: usize) -> Self {
        Self { events: Some(Vec::with_capacity(expected_events)), ..Self::openings_only() }
    }

    pub fn openings_only() -> Self {
        Self { openings: Some(Vec::new()), ..Self::default() }
    }

    /// Whether events were left out at the end.
    pub fn is_full(&self) -> bool {
        self.events.as_ref().is_some_and(|events| events.len() >= MOST_RECORDED)
    }

    pub(super) fn is_recording(&self) -> bool {
        self.events.is_some() && !self.is_full()
    }

    /// An event without a cause gets the latest event of its order.
    pub(super) fn add(&mut self, mut event: Event) -> Option<EventId> {
        let events = self.events.as_mut()?;
        let id = events.len() as EventId;
        if let Some(order) = event.order {
            self.latest.resize(self.latest.len().max(order.index() + 1), None);
            event.cause = event.cause.or(self.latest[order.index()].replace(id));
        }
        events.push(event);
        Some(id)
    }

    pub(super) fn add_opening(&mut self, opening: Opening) {
        if !self.is_full()
            && let Some(openings) = &mut self.openings
        {
            openings.push(opening);
        }
    }

    pub(super) fn telling(&mut self, event: Option<EventId>) -> Telling<'_> {
        Telling(event.and_then(|id| self.events.as_mut()?.get_mut(id as usize)))
    }

    pub(super) fn settle_fate(&mut self, message: Option<EventId>, outcome: Fate) {
        if let Some(Event { what: What::Message { fate, .. }, .. }) = self.telling(message).0 {
            *fate = outcome;
        }
    }
}
