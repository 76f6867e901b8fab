//! The two types of queue, with their defaults.

use halfwheel_sim::time::{MINUTE, Millis, SECOND};

use crate::queue::{AckTimeout, Binding, QueueConfig};

/// Spring AMQP's `basic.qos`. The bare client has no limit.
pub const DEFAULT_PREFETCH: u32 = 250;
/// A confirm has no deadline. This is what an application gives `waitForConfirmsOrDie`.
pub const CONFIRM_TIMEOUT: Millis = 5 * SECOND;
/// `consumer_timeout`, and `channel_tick_interval`
pub const DEFAULT_ACK_TIMEOUT: AckTimeout =
    AckTimeout { limit: 30 * MINUTE, checked_every: MINUTE };
/// The broker looks at a connection once in each 60 s heartbeat timeout, and closes it when it has
/// found it silent twice running.
const HEARTBEAT_TIMEOUT: Millis = 150 * SECOND;
/// Spring AMQP's `recoveryInterval`.
const RECOVERY_INTERVAL: Millis = 5 * SECOND;
/// A quorum queue's `delivery-limit`.
const DEFAULT_DELIVERY_LIMIT: u32 = 20;

pub fn quorum_queue(binding: Binding) -> QueueConfig {
    QueueConfig {
        system: "rabbitmq",
        binding,
        window: DEFAULT_PREFETCH,
        returns_permits: false,
        ack_timeout: Some(DEFAULT_ACK_TIMEOUT),
        heartbeat_timeout: HEARTBEAT_TIMEOUT,
        reconnect_every: RECOVERY_INTERVAL,
        max_retries: Some(DEFAULT_DELIVERY_LIMIT),
        counts_closures: true,
        keeps_dead_letters: true,
        nack_delay: 0,
        has_channels: true,
        acks_itself: false,
        is_persistent: true,
        syncs: true,
    }
}

/// A classic queue keeps no count of deliveries, so it requeues a message for ever. It confirms
/// a message once the operating system has it.
pub fn classic_queue(binding: Binding) -> QueueConfig {
    QueueConfig { max_retries: None, counts_closures: false, syncs: false, ..quorum_queue(binding) }
}
