//! What the broker and its clients say to each other.

use super::DeliveryTime;
use super::store::{Queue, StoredMessage};
use crate::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocalTransactionState {
    Commit,
    Rollback,
    Unknown,
}

/// Where a half is stored. An END and a check name it by this, and not by its message id.
#[derive(Clone, Copy, Hash)]
pub(super) struct HalfOffsets {
    pub log_offset: u32,
    pub queue_offset: u32,
}

/// How far a consumer has got in one queue.
#[derive(Clone, Copy, Hash)]
pub(super) struct QueuePosition {
    pub queue: Queue,
    /// The offset that it wants next.
    pub next: u32,
    /// The lowest that it has not finished with.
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
        half: HalfOffsets,
        state: LocalTransactionState,
        from_check: bool,
    },
    Heartbeat,
    /// A consumer's heartbeat. One that has just started holds no queue.
    Join {
        is_new: bool,
    },
    /// A consumer has gone over to another broker.
    Leave,
    /// A long poll, which the broker holds until it has something.
    Pull(Vec<QueuePosition>),
    Commit(Vec<QueuePosition>),
    SendBack(StoredMessage),
}

impl ToBroker {
    /// What a slave can serve.
    pub fn only_reads(&self) -> bool {
        matches!(self, Self::Join { .. } | Self::Leave | Self::Pull(_) | Self::Commit(_))
    }
}

#[derive(Clone, Hash)]
pub(super) enum ToConsumer {
    /// Its queues, each at the group's stored offset.
    Assign(Vec<QueuePosition>),
    /// `OFFSET_ILLEGAL`: the broker has lost the end of the queue, which now ends here.
    Rewind(Queue, u32),
    Deliver {
        queue: Queue,
        first: u32,
        messages: Vec<StoredMessage>,
    },
}
