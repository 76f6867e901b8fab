//! The words for the events of queues whose messages are acknowledged one by one.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::queue::Event;

use super::why;

/// The text keys for what each product does in its own way.
pub(super) struct ProductKeys {
    pub system: &'static str,
    pub nack: &'static str,
    pub dead_letter: &'static str,
}

impl ProductKeys {
    fn of(system: &str) -> &'static Self {
        let keys = super::QUEUE_PRODUCTS.iter().find(|keys| keys.system == system);
        keys.expect("every product that has queues has keys")
    }
}

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::Delivered { is_auto_acked: true, .. } => entry.tell("acked.deliver-and-forget"),
        Event::Delivered { failures: 0, .. } => entry.tell("acked.deliver"),
        Event::Delivered { failures, .. } => entry.tell("acked.redeliver").with("nth", failures),
        Event::Acked => entry.note("acked.ack"),
        Event::Nacked { system, exception, delay: 0 } => {
            entry.tell(ProductKeys::of(system).nack).with("why", why(exception))
        }
        Event::Nacked { system, exception, delay } => entry
            .tell(ProductKeys::of(system).nack)
            .with("why", why(exception))
            .with("wait", Arg::duration(delay)),
        Event::FailedAfterAutoAck { exception } => {
            entry.tell("acked.failed-unheard").with("why", why(exception))
        }
        Event::ConnectionClosed { consumer } => {
            entry.tell("acked.connection-closed").with("consumer", consumer)
        }
        Event::DeadLettered { system, deliveries, .. } => {
            entry.tell(ProductKeys::of(system).dead_letter).with("deliveries", deliveries)
        }
        Event::Dropped { deliveries } => entry.tell("acked.dropped").with("deliveries", deliveries),
        Event::DeadLetterReplayed { .. } => entry.tell("acked.replayed"),
        Event::AckTimedOut { limit } => {
            entry.tell("acked.timed-out").with("limit", Arg::duration(limit))
        }
        Event::FailuresForgotten => entry.tell("acked.count-cleared"),
        Event::Lost => entry.tell("acked.lost"),
    };
}
