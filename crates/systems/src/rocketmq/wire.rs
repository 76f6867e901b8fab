//! The requests and replies between the broker and its clients.

use std::ops::Range;

use super::DeliveryTime;
use super::store::{Queue, RecordOffsets, StoredMessage};
use crate::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocalTransactionState {
    Commit,
    Rollback,
    Unknown,
}

/// The reply to the send of a half message.
#[derive(Clone, Copy, Hash)]
pub(super) struct HalfAck {
    pub offsets: RecordOffsets,
    /// Whether the status is `SLAVE_NOT_AVAILABLE`.
    pub lacks_slave: bool,
}

#[derive(Clone, Hash)]
pub(super) struct CheckRequest {
    pub half: RecordOffsets,
    pub message: Message,
    pub nth: u32,
}

/// How far a consumer has got in one queue.
#[derive(Clone, Copy, Hash)]
pub(super) struct QueuePosition {
    pub queue: Queue,
    /// The offset that the consumer wants next.
    pub next: u32,
    /// The lowest offset that the consumer has not finished with.
    pub committed: u32,
}

#[derive(Clone, Hash)]
pub(super) enum ToBroker {
    Send {
        topic: &'static str,
        message: Message,
    },
    SendLater {
        topic: &'static str,
        message: Message,
        time: DeliveryTime,
    },
    /// `born` is read from the producer's clock.
    Half {
        topic: &'static str,
        message: Message,
        born: i64,
    },
    End {
        half: RecordOffsets,
        state: LocalTransactionState,
        from_check: bool,
    },
    /// A producer's heartbeat.
    Heartbeat,
    /// A consumer's heartbeat. `is_new` means that it has just started, and so holds no queue.
    Join {
        is_new: bool,
    },
    /// A consumer has gone over to another broker.
    Leave,
    /// A long poll, which the broker holds until it has something.
    Pull(Vec<QueuePosition>),
    Commit(Vec<QueuePosition>),
    /// An orderly consumer gives up its locks on these queues.
    Unlock(Vec<Queue>),
    SendBack(StoredMessage, SendBackKind),
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum SendBackKind {
    /// The listener has failed, and the message waits longer each time.
    Failed,
    /// The listener has taken too long, and the message always waits at the first level of retries.
    Expired,
    /// The consumer sends the message to the retry topic as any producer would.
    PlainSend,
}

impl ToBroker {
    /// Whether this request leaves the log as it is, so that a slave can serve it.
    pub fn only_reads(&self) -> bool {
        matches!(
            self,
            Self::Join { .. } | Self::Leave | Self::Pull(_) | Self::Commit(_) | Self::Unlock(_)
        )
    }
}

#[derive(Clone, Hash)]
pub(super) enum ToConsumer {
    /// The consumer's queues, each at the group's stored offset.
    Assign(Vec<QueuePosition>),
    /// `OFFSET_ILLEGAL`: the broker has lost the end of the queue, which now ends here.
    Rewind(Queue, u32),
    /// The messages, with their offsets, that the broker's filter has left of a range of the queue.
    Deliver { queue: Queue, offsets: Range<u32>, messages: Vec<(u32, StoredMessage)> },
}
