//! What RabbitMQ reports of delayed messages. Its queues report [`crate::queue::Event`]s.

use halfwheel_sim::cast::EntityId;

/// Each event is about the key of the message that it concerns. Instants are by the broker's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The delayed exchange routes at once a message whose delay is not positive.
    NotDelayed,
    /// `overtakes` means that the exchange holds a message that is due later.
    HeldByExchange {
        until: i64,
        overtakes: bool,
    },
    RoutedByExchange,
    /// The last failure of the broker came before this delayed message had reached the disk.
    NotSaved {
        is_in_plugin: bool,
    },
    /// `behind` is the key of a message ahead in the queue that expires later.
    QueuedWithTtl {
        until: i64,
        behind: Option<EntityId>,
    },
    /// `was_blocked` means that the message had to wait for one ahead of it.
    Expired {
        late_by: i64,
        was_blocked: bool,
    },
    /// The message was dead-lettered as the broker started, before its target queue had a leader.
    LostAtStart,
}
