//! The requests and deliveries between the broker and its clients.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Envelope, Locals};
use halfwheel_sim::time::{Millis, SECOND};

use crate::Message;

/// A lost delivery or ack stands for a broken connection, which takes this long to notice.
pub(super) const BREAK_NOTICED: Millis = 30 * SECOND;

/// Names one delivery of one message.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct DeliveryTag {
    pub id: u32,
    pub sent_at: Millis,
    /// Which of its instance's consumers the delivery went to.
    pub thread: u32,
    /// How many deliveries of the message have failed before.
    pub failures: u32,
}

/// In a listener: how often its message has been delivered before.
pub fn redeliveries(locals: &Locals) -> Option<u32> {
    locals.find::<DeliveryTag>().map(|tag| tag.failures)
}

#[derive(Clone, Copy, Hash)]
pub(super) enum ToBroker {
    /// `is_new` means that the consumer has just started, and so holds no message.
    Subscribe {
        is_new: bool,
    },
    Ack(DeliveryTag),
    Nack(DeliveryTag),
    /// The ack or nack of this delivery was lost on a broken connection.
    Recover(DeliveryTag),
    /// A listener has taken this many messages from its consumer's window.
    Flow {
        thread: u32,
        permits: u32,
    },
    /// A consumer whose channel was closed has opened another.
    Reopen {
        thread: u32,
    },
}

#[derive(Clone, Hash)]
pub(super) enum ToConsumer {
    /// The consumer has a new connection, and what came over the last one has been requeued.
    Subscribed,
    Deliver(DeliveryTag, Message),
    /// The broker has closed a consumer's channel, and taken back what that held.
    ChannelClosed {
        thread: u32,
    },
}

/// A broker, and the topic or routing key to publish to.
#[derive(Clone, Copy, Hash)]
pub struct Destination {
    pub broker: NodeId,
    pub topic: &'static str,
}

#[derive(Hash)]
pub(super) struct Publish {
    pub topic: &'static str,
    pub message: Message,
    pub is_confirmed: bool,
}

/// A `send`. The broker answers one that `is_confirmed` with `send-ack`, once it has stored it.
pub fn publish(to: Destination, message: Message, is_confirmed: bool) -> Envelope {
    Envelope::new("send", to.broker, Publish { topic: to.topic, message, is_confirmed })
}
