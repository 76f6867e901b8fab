//! The words for Pulsar's events.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::pulsar::Event;

use super::queue::ProductKeys;

pub(super) const QUEUE_KEYS: ProductKeys = ProductKeys {
    system: "pulsar",
    nack: "pulsar.negative-ack",
    dead_letter: "pulsar.dead-letter",
};

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::Sent { is_retry: false } => entry.tell("pulsar.send"),
        Event::Sent { is_retry: true } => entry.tell("pulsar.send-again"),
        Event::DelayIgnored => entry.tell("tracker.ignored"),
        Event::Indexed { until } => {
            entry.tell("tracker.indexed").with("until", Arg::Instant(until))
        }
        Event::Released { early_by, tick } => entry
            .tell(if early_by > 0 { "tracker.within-a-tick" } else { "tracker.due" })
            .with("left", Arg::Duration(early_by.abs()))
            .with("tick", Arg::duration(tick)),
        Event::IndexRebuilt { messages } => entry.tell("tracker.rebuilt").with("count", messages),
    };
}
