//! What Pulsar's producer and its tracker of delays report. A subscription reports
//! [`crate::queue::Event`]s.

use halfwheel_sim::time::Millis;

/// Each event is about the key of the message that it concerns. Instants are by the broker's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Sent {
        is_retry: bool,
    },
    /// An exclusive subscription has delivered a delayed message at once.
    DelayIgnored,
    Indexed {
        until: i64,
    },
    /// `early_by` is negative for a message that is released late.
    Released {
        early_by: i64,
        tick: Millis,
    },
    IndexRebuilt {
        messages: usize,
    },
}
