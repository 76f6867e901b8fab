//! The versions of the transaction protocol, as the few points on which they differ.

use std::hash::{Hash, Hasher};

use halfwheel_sim::trace::Arg;

use super::{ErrorCode, ExceptionClass, Isolation, TransactionState};

pub struct Protocol {
    /// The product that uses this protocol.
    pub system: &'static str,
    /// Whether each transaction ends with a new epoch.
    pub bumps_epoch: bool,
    /// Whether a transaction begins with a request, which gives it an id of its own and starts its
    /// timeout. Such a protocol has no init, no epochs and no fencing.
    pub begins_by_request: bool,
    /// Whether the leader adds a partition to a transaction. Otherwise the client does, by a
    /// request.
    pub leader_adds_partitions: bool,
    /// Whether the coordinator answers a commit only once every marker is written. Otherwise it
    /// answers as soon as the decision is in its log.
    pub answers_after_markers: bool,
    pub state_name: fn(TransactionState) -> &'static str,
    /// What the client throws for an error that it does not retry, given whether the request was a
    /// produce.
    pub exception_for: fn(ErrorCode, bool) -> ExceptionClass,
    /// The real name of the coordinator's log.
    pub log_name: &'static str,
    pub readers: &'static [ReaderKind],
}

/// A way to read a partition.
pub struct ReaderKind {
    pub name: Arg,
    pub isolation: Isolation,
    /// Whether the broker leaves out aborted records. Otherwise the consumer fetches and drops
    /// them.
    pub broker_filters: bool,
}

/// A node keeps one protocol for the whole run, so it need not be in the node's key.
impl Hash for Protocol {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// `transaction.version = 2` (KIP-890).
pub static V2: Protocol = Protocol { bumps_epoch: true, leader_adds_partitions: true, ..CLASSIC };

pub static CLASSIC: Protocol = Protocol {
    system: "kafka",
    bumps_epoch: false,
    begins_by_request: false,
    leader_adds_partitions: false,
    answers_after_markers: false,
    state_name: TransactionState::name,
    exception_for: ExceptionClass::of,
    log_name: "__transaction_state",
    readers: &[
        ReaderKind {
            name: Arg::Name("read_committed"),
            isolation: Isolation::ReadCommitted,
            broker_filters: false,
        },
        ReaderKind {
            name: Arg::Name("read_uncommitted"),
            isolation: Isolation::ReadUncommitted,
            broker_filters: false,
        },
    ],
};
