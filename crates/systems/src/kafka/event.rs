//! What Kafka's brokers and clients report.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Exception, Loss};
use halfwheel_sim::time::Millis;

use super::sender::SendReason;
use super::wire::Acks;
use super::{
    ErrorCode, Name, Outgoing, ProducerMethod, RequestKind, Response, Thrown, TransactionResult,
};

/// An event that concerns a record is about that record's key. `id` is a `transactional.id`.
#[derive(Clone)]
pub enum Event {
    // The producer
    TransactionBegun,
    /// The protocol has no such call as init.
    NothingToInit,
    RequestSent {
        request: Outgoing,
        reason: SendReason,
    },
    /// A commit waits for records that the client has kept and will never send.
    CommitBlocked,
    /// A transaction with no partition ends without a request.
    EndedEmpty {
        method: ProducerMethod,
    },
    /// `is_kept` means that the record stays in the client's buffer although its send threw.
    Threw {
        method: ProducerMethod,
        thrown: Thrown,
        is_kept: bool,
    },
    /// A send outside any transaction, with the label that its sender gave it.
    Published {
        label: &'static str,
        partition: Name,
        is_retry: bool,
        acks: Acks,
    },

    // The transaction coordinator
    Logged {
        id: Name,
        state: &'static str,
        epoch: u32,
        reason: LogReason,
    },
    /// `has_decided` means that this very request has ended the transaction.
    Answered {
        request: RequestKind,
        response: Response,
        has_decided: bool,
    },
    AnsweredAfterMarkers,
    MarkerSent {
        partition: Name,
        result: TransactionResult,
    },
    TransactionTimedOut {
        id: Name,
        timeout: Millis,
    },
    /// After a restart the coordinator has found an unfinished transaction in its log.
    TransactionRecovered {
        id: Name,
        state: &'static str,
        is_decided: bool,
    },

    // A partition's leader
    Appended {
        partition: Name,
        offset: u32,
    },
    /// The batch is a retry of the one at this offset.
    DuplicateBatch {
        offset: u32,
        sequence: u32,
    },
    ProduceRefused {
        code: ErrorCode,
        epoch: u32,
    },
    MarkerWritten {
        offset: u32,
        last_stable_offset: u32,
    },
    StaleMarker,
    RecordsLost {
        loss: Loss,
        records: u32,
        has_replicas: bool,
    },

    // Replication
    /// A follower is being sent records.
    Replicated,
    /// A send is being answered. Without `waited` that is before any follower has it.
    Acknowledged {
        copies: u32,
        waited: bool,
    },
    /// A follower has dropped a record that the leader does not have.
    RecordTruncated,
    InSyncChanged {
        count: u32,
        min: u32,
        has_grown: bool,
    },
    LeaderElected {
        session: Millis,
        in_sync: u32,
    },

    // Consumer groups
    Delivered {
        group: &'static str,
        has_uncommitted: bool,
    },
    AbortedRecordSkipped,
    OffsetsCommitted,
    /// The member is no longer in the group's current generation.
    CommitFailed {
        member: NodeId,
    },
    Rebalanced {
        members: usize,
    },
    SessionExpired {
        member: NodeId,
        timeout: Millis,
    },
    /// A restarted consumer has joined as a new member, and the group waits for its old self.
    AwaitsOldMember {
        member: NodeId,
        left: Millis,
    },
    /// A static member has taken its old place.
    StaticMemberReturned {
        member: NodeId,
    },
    /// The offsets that are being committed cover a record that the listener has not finished.
    CommittedAhead,
    /// The error handler has given a record up, and there is no dead-letter topic.
    RecordSkipped {
        tries: u32,
    },
    PollIntervalExceeded {
        limit: Millis,
    },
    RetriedInPlace {
        nth: u32,
        exception: Option<Exception>,
    },
    DeadLettered {
        group: &'static str,
    },
    DeadLetterReplayed {
        group: &'static str,
    },
}

/// Why the coordinator has written to its log.
#[derive(Clone, Copy)]
pub enum LogReason {
    /// A transaction has its first partition, from which its timeout counts.
    Opened {
        timeout: Millis,
    },
    /// A new producer has taken over the id, which aborts the transaction that was open.
    Fenced,
    Decided,
    Other,
}
