//! What a consumer keeps about one queue: how far it has pulled, and what it has yet to finish.

use halfwheel_sim::collections::Map;
use halfwheel_sim::time::Millis;

use super::store::{Queue, StoredMessage};
use super::wire::QueuePosition;

/// `pullThresholdForQueue`
const MAX_CACHED: usize = 1_000;
/// `consumeConcurrentlyMaxSpan`
pub(super) const MAX_SPAN: u32 = 2_000;
/// How many expired messages of a queue one round of `cleanExpiredMsg` hands back.
const MAX_EXPIRED: usize = 16;

/// A message on its way through a listener.
#[derive(Clone, Hash)]
pub(super) struct ConsumeRequest {
    pub queue: Queue,
    pub offset: u32,
    /// Which [`ProcessQueue`] the message came through. The listener's result is ignored if that one has
    /// been dropped since.
    pub owned_since: Millis,
    pub stored: StoredMessage,
}

#[derive(Clone, Default, Hash)]
pub(super) struct ProcessQueue {
    pub owned_since: Millis,
    pub next: u32,
    /// The messages that have been pulled and are not yet consumed. One that a listener has is given with
    /// the time at which it took it.
    pub in_flight: Map<u32, Option<(Millis, ConsumeRequest)>>,
    /// Whether the next pull is held back.
    pub is_throttled: bool,
    /// Whether the queue goes to another consumer as soon as the orderly listener has returned.
    pub is_leaving: bool,
}

impl ProcessQueue {
    pub fn position(&self, queue: Queue) -> QueuePosition {
        QueuePosition {
            queue,
            next: self.next,
            committed: self.in_flight.first().map_or(self.next, |(lowest, _)| *lowest),
        }
    }

    pub fn is_full(&self) -> bool {
        self.in_flight.len() > MAX_CACHED
    }

    /// The span is between unfinished messages. So one that is stuck slows the pulls, and does not stop
    /// them: once the later ones are done, the span is 0 again.
    pub fn spans_too_far(&self) -> bool {
        self.in_flight
            .first()
            .zip(self.in_flight.last())
            .is_some_and(|((first, _), (last, _))| last - first > MAX_SPAN)
    }

    /// When a listener took the oldest unfinished message, if one has it.
    pub fn busy_since(&self) -> Option<Millis> {
        self.in_flight.first()?.1.as_ref().map(|(since, _)| *since)
    }

    /// The oldest messages, as long as a listener took each before this time.
    pub fn taken_before(&self, time: Millis) -> impl Iterator<Item = &ConsumeRequest> {
        let taken = self
            .in_flight
            .iter()
            .map_while(move |(_, taken)| taken.as_ref().filter(|(since, _)| *since < time));
        taken.map(|(_, request)| request).take(MAX_EXPIRED)
    }
}
