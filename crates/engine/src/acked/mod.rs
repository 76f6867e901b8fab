//! A queue whose messages are acknowledged one by one, as RabbitMQ's are and those of a shared Pulsar subscription.
//!
//! There is no offset and no assignment of queues. The broker deals messages to whoever is connected, and
//! takes back what a closed connection had not acknowledged. What the two products do differently is in [`Rules`].

mod broker;
mod consumer;
mod delaying;
mod panels;

pub use broker::Broker;
pub use consumer::{Consumer, Finder};
pub use delaying::{Delaying, Hold, Waiting, publish_later, waiting_table};

use crate::cast::NodeId;
use crate::kernel::Message;
use crate::shop::brokers::{Group, Letter};
use crate::time::{Millis, SECOND};

/// A lost delivery or ack stands for a broken connection, which takes this long to notice.
const BREAK_NOTICED: Millis = 30 * SECOND;

#[derive(Clone, Copy, Hash)]
pub struct Rules {
    pub group: Group,
    pub words: &'static Words,
    /// The most unacknowledged messages that one consumer is given.
    pub window: u32,
    /// A message that comes back more often than this is given up.
    pub most_retries: Option<u32>,
    /// Whether a closed connection counts as a failure of what it held.
    pub counts_closures: bool,
    /// Without a dead-letter queue, what is given up is gone.
    pub keeps_dead_letters: bool,
    /// How long the client keeps a failed message before it asks for it again.
    pub nack_delay: Millis,
    /// Deliveries belong to a channel, so an ack from an earlier one is void.
    /// Otherwise acks go by message id, and failures are counted only in the broker's memory.
    pub has_channels: bool,
    /// The broker forgets a message as it sends it.
    pub acks_itself: bool,
    pub is_persistent: bool,
}

/// A product's real names, and the text keys of what it does in its own way.
#[derive(Hash)]
pub struct Words {
    pub system: &'static str,
    /// The queue and its dead letters: the stock service's, and then those of the timeouts.
    pub queues: [(&'static str, &'static str); 2],
    pub failed: &'static str,
    pub dead_letter: &'static str,
}

/// Names one delivery of one message.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Tag {
    id: u32,
    sent_at: Millis,
}

#[derive(Clone, Copy, Hash)]
enum ToBroker {
    Publish {
        letter: Letter,
        is_confirmed: bool,
    },
    /// One that has just started holds no message.
    Subscribe {
        is_new: bool,
    },
    Ack(Tag),
    Nack(Tag),
    /// The connection broke under the answer to this delivery.
    Recover(Tag),
}

#[derive(Clone, Copy, Hash)]
enum ToConsumer {
    /// A new connection: what came over the last one has been taken back.
    Subscribed,
    Deliver(Tag, Letter),
}

/// A `send`. The broker answers one that `is_confirmed` with `send-ack`, once it has stored it.
pub fn publish(broker: NodeId, letter: Letter, is_confirmed: bool) -> Message {
    Message::new("send", broker, ToBroker::Publish { letter, is_confirmed })
}
