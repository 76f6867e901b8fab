//! The words for Redis's events.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::redis::Event;

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::KeyExpired { at } => entry.tell("redis.key-expired").with("at", Arg::Instant(at)),
        Event::LeaseExpired => entry.tell("redis.lease-over"),
        Event::SnapshotSaved => entry.note("redis.snapshot"),
        Event::WritesLost { writes, is_append_only: true } => {
            entry.tell("redis.lost-tail").with("lost", writes)
        }
        Event::WritesLost { writes, is_append_only: false } => {
            entry.tell("redis.lost").with("lost", writes)
        }
    };
}
