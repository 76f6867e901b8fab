//! The two types of queue, with their defaults.

use halfwheel_sim::time::{Millis, SECOND};

use crate::queue::{Binding, QueueConfig};

/// Spring AMQP's `basic.qos`. The bare client has no limit.
pub const DEFAULT_PREFETCH: u32 = 250;
/// A confirm has no deadline. This is what an application gives `waitForConfirmsOrDie`.
pub const CONFIRM_TIMEOUT: Millis = 5 * SECOND;
/// A quorum queue's `delivery-limit`.
const DEFAULT_DELIVERY_LIMIT: u32 = 20;

pub fn quorum_queue(binding: Binding) -> QueueConfig {
    QueueConfig {
        system: "rabbitmq",
        binding,
        window: DEFAULT_PREFETCH,
        max_retries: Some(DEFAULT_DELIVERY_LIMIT),
        counts_closures: true,
        keeps_dead_letters: true,
        nack_delay: 0,
        has_channels: true,
        acks_itself: false,
        is_persistent: true,
    }
}

/// A classic queue keeps no count of deliveries, so it requeues a message for ever.
pub fn classic_queue(binding: Binding) -> QueueConfig {
    QueueConfig { max_retries: None, counts_closures: false, ..quorum_queue(binding) }
}
