//! The requests and responses between clients, partition leaders and the transaction coordinator.

use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::choices;
use halfwheel_sim::kernel::{ActivationId, Ctx, Envelope};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::Arg;

use crate::Message;

pub const OFFSETS_TOPIC: &str = "__consumer_offsets";

/// `request.timeout.ms`
pub const REQUEST_TIMEOUT: Millis = 30 * SECOND;
/// `delivery.timeout.ms`
pub(super) const DELIVERY_TIMEOUT: Millis = 120 * SECOND;
/// `retry.backoff.ms`
pub(super) const RETRY_BACKOFF: Millis = 100;
/// The back-off when a partition cannot be added because the last transaction's markers are still
/// out.
pub(super) const ADD_PARTITION_BACKOFF: Millis = 20;

pub type Name = Arc<str>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Partition {
    pub name: Name,
    /// The broker that leads at first.
    pub leader: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ProducerId {
    /// The id that the coordinator keeps for a `transactional.id`, across restarts.
    Transactional(u32),
    /// An idempotent producer's id. Any broker hands these out and none is ever used again, so the
    /// routine that first sends, and a count of its own, stand for the number.
    Idempotent(ActivationId, u32),
    /// No producer: the group coordinator wrote the record, or it was there before the run.
    None,
}

/// `ProducerIdAndEpoch`
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Session {
    pub producer: ProducerId,
    pub epoch: u32,
}

impl Session {
    pub const NONE: Self = Self { producer: ProducerId::None, epoch: 0 };

    pub fn next(self) -> Self {
        Self { epoch: self.epoch + 1, ..self }
    }

    /// What a transaction is called where each has an id of its own.
    pub fn transaction_name(self) -> Name {
        format!("txn-{}", self.number()).into()
    }

    /// The producer id to show.
    pub fn number(self) -> i64 {
        if let ProducerId::Transactional(number) = self.producer { number.into() } else { -1 }
    }
}

choices! {
    pub enum TransactionResult { Commit = "commit", Abort = "abort" }
}

#[derive(Clone, Hash)]
pub struct OffsetCommit {
    pub group: Name,
    pub partition: Name,
    pub offset: u64,
}

#[derive(Clone, Hash)]
pub enum Payload {
    Message(Message),
    /// A record with a text for its value, and no key.
    Value(Name),
    Offset(OffsetCommit),
}

impl Payload {
    pub fn message(&self) -> Option<&Message> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }

    pub fn key(&self) -> Option<EntityId> {
        self.message().map(|message| message.key)
    }

    pub fn shown(&self) -> Arg {
        match self {
            Self::Message(message) => message.key.into(),
            Self::Value(value) => value.into(),
            Self::Offset(commit) => Arg::Text(format!("{}:{}", commit.partition, commit.offset)),
        }
    }
}

#[derive(Clone, Hash)]
pub struct Batch {
    pub session: Session,
    /// The sequence number of the first record. Offset commits have none, and neither do the records
    /// of a producer that is not idempotent.
    pub sequence: Option<u32>,
    /// Which of the application's transactions the batch belongs to. Kafka sees only that there is
    /// one; the number is for a checker.
    pub transaction: Option<u32>,
    pub records: Vec<Payload>,
}

impl Batch {
    pub fn is_offset_commit(&self) -> bool {
        matches!(self.records[..], [Payload::Offset(_)])
    }

    /// A batch of one record, with no producer id.
    pub fn bare(record: Payload) -> Self {
        Self { session: Session::NONE, sequence: None, transaction: None, records: vec![record] }
    }
}

choices! {
/// Whom a send waits for. Only `all` leaves the producer idempotent.
pub enum Acks { All = "all", Leader = "1", None = "0" }
}

/// Produce or TxnOffsetCommit, for a partition's leader.
#[derive(Clone, Hash)]
pub struct Produce {
    pub partition: Partition,
    pub transactional_id: Option<Name>,
    pub batch: Batch,
    pub acks: Acks,
}

impl Produce {
    pub fn into_envelope(self, ctx: &Ctx) -> Envelope {
        let name = if self.batch.is_offset_commit() { "send-offsets" } else { "send" };
        Envelope::new(name, ctx.primary(self.partition.leader), self)
    }
}

#[derive(Clone, Hash)]
pub struct Marker {
    pub session: Session,
    pub result: TransactionResult,
    pub coordinator_epoch: u32,
}

/// WriteTxnMarkers.
#[derive(Clone, Hash)]
pub(super) struct WriteMarker {
    pub partition: Partition,
    pub marker: Marker,
}

/// A request to the transaction coordinator.
#[derive(Clone, Hash)]
pub struct CoordinatorRequest {
    pub transactional_id: Name,
    pub kind: RequestKind,
}

#[derive(Clone, Hash)]
pub enum RequestKind {
    /// InitProducerId, with the client's session if it only wants the next epoch.
    Init(Option<Session>),
    /// Opens a new transaction, where that takes a request.
    Begin,
    /// AddPartitionsToTxn.
    Add(Session, Partition),
    /// AddPartitionsToTxn with `verifyOnly`.
    Verify(Session, Partition),
    /// EndTxn.
    End(Session, TransactionResult),
    /// The coordinator's own scan has found that the transaction has timed out.
    Expire,
}

choices! {
    pub enum ErrorCode {
        Busy = "CONCURRENT_TRANSACTIONS",
        Unavailable = "COORDINATOR_NOT_AVAILABLE",
        NotEnoughReplicas = "NOT_ENOUGH_REPLICAS", Fenced = "PRODUCER_FENCED",
        StaleEpoch = "INVALID_PRODUCER_EPOCH",
        InvalidState = "INVALID_TXN_STATE",
        UnknownProducer = "INVALID_PRODUCER_ID_MAPPING",
        OutOfOrder = "OUT_OF_ORDER_SEQUENCE_NUMBER",
        Abortable = "TRANSACTION_ABORTABLE",
        InvalidTimeout = "INVALID_TRANSACTION_TIMEOUT",
    }
}

impl ErrorCode {
    pub fn is_retriable(self) -> bool {
        matches!(self, Self::Busy | Self::Unavailable | Self::NotEnoughReplicas)
    }
}

/// The response to every produce and every coordinator request, with the session that the client is
/// to go on with.
pub type Response = Result<Session, ErrorCode>;
