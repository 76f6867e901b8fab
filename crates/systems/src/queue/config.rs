//! How a queue behaves, which is where the products differ.

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::time::Millis;

/// What an application declares: a queue, the topics bound to it, and who consumes from it.
#[derive(Clone, Copy)]
pub struct Binding {
    pub broker: NodeId,
    pub topics: &'static [&'static str],
    pub queue: &'static str,
    pub dead_letter_queue: &'static str,
    /// The name of the consumer group, whose members are the nodes of one role.
    pub group: &'static str,
    pub consumers: Role,
    /// How many instances are connected at time 0.
    pub members: u32,
    /// The listener threads of each instance. Each is a consumer of its own to the broker, with its own
    /// window, as in Spring's containers.
    pub threads: u32,
}

#[derive(Clone, Copy)]
pub struct QueueConfig {
    /// The product that this configuration stands for.
    pub system: &'static str,
    pub binding: Binding,
    /// The most messages that one consumer is given ahead.
    pub window: u32,
    /// Whether a message leaves the window when the listener takes it, and not when it is acknowledged.
    pub returns_permits: bool,
    pub ack_timeout: Option<AckTimeout>,
    /// How long after its last heartbeat a silent consumer is dropped.
    pub heartbeat_timeout: Millis,
    /// How long a client waits between attempts to connect again.
    pub reconnect_every: Millis,
    /// A message that comes back more often than this is given up.
    pub max_retries: Option<u32>,
    /// Whether a closed connection counts as a failure of each message that it had not
    /// acknowledged.
    pub counts_closures: bool,
    /// Whether there is a dead-letter queue. Without one, a message that is given up is dropped.
    pub keeps_dead_letters: bool,
    /// How long the client keeps a failed message before it asks for it again.
    pub nack_delay: Millis,
    /// Whether deliveries belong to a channel, so that an ack from an earlier one is void.
    /// Otherwise acks go by message id, and failures are counted only in the broker's memory.
    pub has_channels: bool,
    /// Whether the broker forgets a message as it sends it, as with `autoAck`.
    pub acks_itself: bool,
    pub is_persistent: bool,
    /// Whether a message is synced to disk before it is confirmed.
    pub syncs: bool,
}

/// The broker closes a channel on which a delivery has gone unacknowledged for too long.
#[derive(Clone, Copy)]
pub struct AckTimeout {
    pub limit: Millis,
    pub checked_every: Millis,
}
