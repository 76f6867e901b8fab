//! The commit log, and the queues that index it.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::{Log, Map};

use super::config::GroupId;
use super::timer::TimerRecord;
use crate::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Queue {
    /// `RMQ_SYS_TRANS_HALF_TOPIC`
    Half,
    /// `RMQ_SYS_TRANS_OP_HALF_TOPIC`
    Op,
    /// A queue of one of the application's topics.
    Topic {
        topic: u8,
        id: u8,
    },
    Retry(GroupId),
    DeadLetters(GroupId),
    /// `TRANS_CHECK_MAX_TIME_TOPIC`: the half messages that ran out of checks.
    Discarded,
    /// A queue of `SCHEDULE_TOPIC_XXXX`, whose id is the delay level less one.
    Level(u8),
    /// `rmq_sys_wheel_timer`
    Timer,
}

/// A message with the properties that the broker keeps on it.
#[derive(Clone, Hash)]
pub(super) struct StoredMessage {
    pub message: Message,
    /// `REAL_TOPIC` and `REAL_QID`: where a half or a delayed message is bound.
    pub bound_for: Queue,
    /// `bornTimestamp` of a half message, by its producer's clock.
    pub born: i64,
    /// `TRANSACTION_CHECK_TIMES`
    pub checks: u32,
    /// `TRAN_PREPARED_QUEUE_OFFSET`
    pub first_half: Option<u32>,
    /// `reconsumeTimes`
    pub retries: u32,
}

impl StoredMessage {
    pub fn new(message: Message, bound_for: Queue) -> Self {
        Self { message, bound_for, born: 0, checks: 0, first_half: None, retries: 0 }
    }
}

#[derive(Clone, Hash)]
pub(super) enum Content {
    Message(StoredMessage),
    Timer(TimerRecord),
    /// An op record: these offsets of the half queue are settled. It does not say how.
    Op(Vec<u32>),
}

#[derive(Clone, Hash)]
pub(super) struct Record {
    pub queue: Queue,
    /// `storeTimestamp`, by the broker's clock. It is 0 where nothing depends on it, so that a
    /// search can merge more states.
    pub stored_at: i64,
    pub content: Content,
}

impl Record {
    pub fn stored(&self) -> &StoredMessage {
        match &self.content {
            Content::Message(stored) | Content::Timer(TimerRecord { stored, .. }) => stored,
            Content::Op(_) => unreachable!("only the op queue holds op records"),
        }
    }

    /// The key of its message. An op record has none.
    pub fn key(&self) -> Option<EntityId> {
        (self.queue != Queue::Op).then(|| self.stored().message.key)
    }

    pub fn settled(&self) -> &[u32] {
        match &self.content {
            Content::Op(offsets) => offsets,
            Content::Message(_) | Content::Timer(_) => &[],
        }
    }
}

/// Where a record is stored. An END and a check name a half message by this, and not by its id.
#[derive(Clone, Copy, Hash)]
pub(super) struct RecordOffsets {
    pub log_offset: u32,
    pub queue_offset: u32,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Store {
    log: Log<Record>,
    /// The consume queues, each a list of offsets into the log.
    queues: Map<Queue, Log<u32>>,
    /// How much of the log is on disk. The rest is only in the page cache.
    flushed: u32,
}

impl Store {
    pub fn append(&mut self, record: Record) -> RecordOffsets {
        let index = self.queues.get_or_default(record.queue);
        let log_offset = self.log.push(record);
        let queue_offset = index.push(log_offset);
        RecordOffsets { log_offset, queue_offset }
    }

    pub fn end(&self, queue: Queue) -> u32 {
        self.queues.get(&queue).map_or(0, Log::end)
    }

    pub fn log_offset(&self, queue: Queue, offset: u32) -> Option<u32> {
        self.queues.get(&queue)?.get(offset).copied()
    }

    pub fn get(&self, queue: Queue, offset: u32) -> Option<&Record> {
        self.log.get(self.log_offset(queue, offset)?)
    }

    /// The records of a queue from `first` on, with their offsets.
    pub fn read(&self, queue: Queue, first: u32) -> impl Iterator<Item = (u32, &Record)> {
        (first..).map_while(move |offset| Some((offset, self.get(queue, offset)?)))
    }

    pub fn queues(&self) -> impl Iterator<Item = Queue> {
        self.queues.iter().map(|(queue, _)| *queue)
    }

    pub fn unflushed(&self) -> u32 {
        self.log.end() - self.flushed
    }

    pub fn flush(&mut self) {
        self.flushed = self.log.end();
    }

    pub fn log_end(&self) -> u32 {
        self.log.end()
    }

    pub fn log_from(&self, first: u32) -> impl Iterator<Item = &Record> {
        (first..).map_while(|offset| self.log.get(offset))
    }

    /// Cuts off the log's tail, and with it the queues' entries for that tail.
    pub fn truncate(&mut self, end: u32) {
        self.log.truncate(end);
        self.flushed = self.flushed.min(end);
        for index in self.queues.values_mut() {
            let lost = index.iter().rev().take_while(|offset| **offset >= end).count();
            index.truncate(index.end() - lost as u32);
        }
    }
}
