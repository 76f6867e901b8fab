//! What a queue and its consumers report.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::Exception;
use halfwheel_sim::time::Millis;

/// Each event is about the key of the message that it concerns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// With `is_auto_acked`, the queue has forgotten the message in sending it.
    Delivered {
        failures: u32,
        is_auto_acked: bool,
    },
    Acked,
    /// The listener has failed, and the client asks for the message again after `delay`.
    Nacked {
        system: &'static str,
        exception: Exception,
        delay: Millis,
    },
    /// The listener has failed on a message that was acknowledged automatically.
    FailedAfterAutoAck {
        exception: Exception,
    },
    /// The queue takes back a message that this consumer held.
    ConnectionClosed {
        consumer: NodeId,
    },
    /// The queue closes a channel that has held this message for too long.
    AckTimedOut {
        limit: Millis,
    },
    /// The last consumer has gone, and with it the count of this message's failures.
    FailuresForgotten,
    DeadLettered {
        system: &'static str,
        group: &'static str,
        deliveries: u32,
    },
    /// The message has run out of retries, and there is no dead-letter queue.
    Dropped {
        deliveries: u32,
    },
    DeadLetterReplayed {
        group: &'static str,
    },
    /// The last failure of the broker took an unacknowledged message.
    Lost,
}
