//! What RocketMQ's broker and clients report.

use halfwheel_sim::kernel::{Exception, Loss};
use halfwheel_sim::time::Millis;

/// Each event is about the key of the message that it concerns. Durations are in milliseconds, and
/// instants are by the broker's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    // Transactions
    HalfStored {
        offset: u32,
    },
    /// An END names a half message that the log no longer has.
    HalfNotFound,
    /// The producer's own END has come after the immunity time.
    EndRefused {
        limit: Millis,
    },
    /// `was_passed` means that the scan had already gone past this copy of the half message.
    Committed {
        was_passed: bool,
    },
    RolledBack,
    OpRecordWritten,

    // Check-back
    ScanSlept,
    /// The scan has found the half message in an op record.
    ScanSkipped,
    HalfTooYoung {
        age: i64,
        timeout: i64,
    },
    HalfImmune {
        nth: u32,
    },
    HalfDiscarded {
        checks: u32,
        is_too_old: bool,
    },
    /// `is_settled` means that the half message's END has been handled, but the op record is still
    /// in memory.
    Checked {
        nth: u32,
        max: u32,
        has_producer: bool,
        is_settled: bool,
    },
    /// The producer has started, and knows no broker that it could register with.
    ProducerHasNoRoute,
    /// The producer is still busy with an earlier check.
    CheckQueued,
    /// `reason` is the listener's own, and is absent if the listener threw.
    CheckAnswered {
        reason: Option<&'static str>,
    },

    // Consuming
    Delivered {
        kind: DeliveryKind,
        retries: u32,
    },
    Rebalanced {
        members: usize,
    },
    OffsetsCommitted,
    /// The listener has failed, and the consumer hands the message back.
    SentBack {
        exception: Option<Exception>,
    },
    /// The broker did not answer that, so the consumer sends the message to the retry topic itself.
    SentToRetryTopic,
    /// The listener still has the message after this long, and the consumer hands it back.
    ConsumeTimedOut {
        limit: Millis,
    },
    /// An orderly listener has failed, and its queue waits.
    RetriedInPlace {
        nth: u32,
        exception: Option<Exception>,
    },
    /// An orderly listener has run out of retries.
    OrderlyGaveUp,
    /// An orderly group's queues stay locked for an earlier owner, for at most this long.
    QueuesLocked {
        wait: Millis,
    },
    /// The group's subscription does not cover the message's tag. `is_wanted` means that a member's own does.
    FilteredByBroker {
        group: &'static str,
        tag: &'static str,
        is_wanted: bool,
    },
    /// The consumer's own subscription does not cover a tag that the broker has let through.
    FilteredByConsumer {
        tag: &'static str,
    },
    /// The consumer holds back its pulls, since the unfinished messages of a queue span too many offsets.
    SpanTooLong {
        limit: u32,
    },
    /// The broker could not be reached to take a message back.
    RetriedLocally,
    RetryScheduled {
        nth: u32,
        wait: Millis,
    },
    RetryDue,
    DeadLettered {
        group: &'static str,
        deliveries: u32,
    },
    DeadLetterDelayed {
        wait: Millis,
    },
    DeadLetterReplayed {
        group: &'static str,
    },
    DiscardedHalfReplayed,

    // Delays
    /// The delay that was asked for is none, or is already over.
    NotDelayed,
    StoredAtLevel {
        level: u32,
        highest: u32,
        wait: Millis,
    },
    Released {
        cause: ReleaseCause,
        is_repeat: bool,
    },
    TimerRefused {
        max_delay: i64,
    },
    /// `rolls` means that the slot is only on the way to one beyond the window.
    TimerSlotted {
        slot: i64,
        precision: i64,
        window: i64,
        rolls: bool,
        is_repeat: bool,
    },
    TimerRolled {
        nth: u32,
    },
    Recall(RecallResult),
    /// A recalled message has met its delete marker.
    TimerDeleted,
    /// The clean-up has deleted a file that held a delayed message. `disk_used` is given if the disk
    /// was too full to wait for the hour.
    LogFileDeleted {
        reserved_time: i64,
        disk_used: Option<u32>,
    },
    /// A delayed message is due, but its file has gone.
    RecordMissing,

    // Durability
    RecordsLost {
        loss: Loss,
        records: u32,
    },
    Replicating {
        is_synchronous: bool,
    },
    SlaveAcknowledged,
    SlaveNotAvailable,
    SlaveTimedOut,
    /// A send is answered as replicated, because the slave's log is longer with records that the master
    /// has lost.
    SlaveAhead,
    /// The slave has copied the master's offsets, which it does this often.
    OffsetsCopied {
        every: Millis,
    },
    SlavePromoted,
    ConsumerSwitchedToSlave,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeliveryKind {
    First,
    /// The group has been given this offset before, and has not committed past it.
    Repeat,
    /// The answer to the pull was lost.
    AfterLoss,
    FromSlave,
}

/// Why a delayed message is copied to its real topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReleaseCause {
    LevelDue,
    /// The clock has been set back, so that the message seems to have been stored in the future.
    StoredInTheFuture,
    TimerDue,
    /// The wheel's pointer had already passed the message's slot.
    BehindPointer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecallResult {
    Accepted,
    Disabled,
    TooLate,
}
