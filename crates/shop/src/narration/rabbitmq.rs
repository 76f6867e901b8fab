//! The words for RabbitMQ's events.

use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::rabbitmq::Event;

use super::queue::ProductKeys;

pub(super) const QUEUE_KEYS: ProductKeys =
    ProductKeys { system: "rabbitmq", nack: "rabbitmq.nack", dead_letter: "rabbitmq.dead-letter" };

pub(super) fn describe(event: Event, entry: EventBuilder) {
    match event {
        Event::NotDelayed => entry.tell("later.no-delay"),
        Event::HeldByExchange { until, overtakes: true } => {
            entry.tell("plugin.overtakes").with("until", Arg::Instant(until))
        }
        Event::HeldByExchange { until, overtakes: false } => {
            entry.tell("plugin.held").with("until", Arg::Instant(until))
        }
        Event::RoutedByExchange => entry.tell("plugin.routed"),
        Event::QueuedWithTtl { until, behind: Some(ahead) } => {
            entry.tell("ttl.blocked").with("ahead", ahead).with("until", Arg::Instant(until))
        }
        Event::QueuedWithTtl { until, behind: None } => {
            entry.note("ttl.queued").with("until", Arg::Instant(until))
        }
        Event::Expired { late_by, was_blocked: true } => {
            entry.tell("ttl.expired-behind").with("by", Arg::Duration(late_by))
        }
        Event::Expired { late_by, was_blocked: false } => {
            entry.tell("ttl.expired").with("by", Arg::Duration(late_by))
        }
        Event::NotSaved { is_in_plugin: true } => entry.tell("plugin.not-saved"),
        Event::NotSaved { is_in_plugin: false } => entry.tell("ttl.not-synced"),
        Event::LostAtStart => entry.tell("ttl.lost-at-start"),
    };
}
