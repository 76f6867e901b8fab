//! The Java client: a subscription with its defaults, and the producer.

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};

use super::Event;
use crate::queue;
use crate::queue::{Binding, QueueConfig};

/// `sendTimeout`
pub const SEND_TIMEOUT: Millis = 30 * SECOND;

/// `negativeAckRedeliveryDelay`
pub const DEFAULT_NACK_DELAY: Millis = MINUTE;

/// `receiverQueueSize`
pub const DEFAULT_RECEIVER_QUEUE: u32 = 1_000;

/// A shared subscription. There is no `DeadLetterPolicy` unless the application sets one, so a
/// message is retried for ever.
pub fn shared_subscription(binding: Binding) -> QueueConfig {
    QueueConfig {
        system: "pulsar",
        binding,
        window: DEFAULT_RECEIVER_QUEUE,
        returns_permits: true,
        ack_timeout: None,
        heartbeat_timeout: MINUTE,
        reconnect_every: 200,
        max_retries: None,
        counts_closures: false,
        keeps_dead_letters: true,
        nack_delay: DEFAULT_NACK_DELAY,
        has_channels: false,
        acks_itself: false,
        is_persistent: true,
        syncs: true,
    }
}

#[derive(Clone, Copy, Hash)]
struct Deadline(Millis);

/// Sends the local [`crate::Message`] to the local [`queue::Destination`].
///
/// The client keeps a message until it has a receipt, and sends it again on a new connection.
/// Deduplication is off by default.
pub static SEND: Routine = Routine {
    name: "pulsar-send",
    steps: &[
        Step::plain("begin", |scope| scope.set(Deadline(scope.now() + SEND_TIMEOUT))),
        Step::plain("send", |scope| {
            let time_left = scope.var::<Deadline>().0.saturating_sub(scope.now());
            let publish = queue::publish(scope.var(), scope.var(), true);
            scope.call_reconnecting(publish, time_left);
            scope.annotate(&Event::Sent { is_retry: time_left != SEND_TIMEOUT });
        })
        .then(|scope| scope.finish())
        .catch("reconnect"),
        Step::plain("reconnect", |scope| match scope.caught() {
            Some(Exception::DISCONNECTED) => scope.goto("send"),
            _ => scope.throw(Exception::TIMEOUT),
        }),
    ],
};
