//! Pulsar's transactions.
//!
//! Like Kafka's, they have a coordinator with a log, and markers in each partition that hold
//! readers back. So they run on that model's coordinator and log, and this is all that differs.

use halfwheel_sim::kernel::Exception;
use halfwheel_sim::trace::Arg;

use crate::kafka::{
    ErrorCode, ExceptionClass, Isolation, Protocol, ReaderKind, TransactionResult, TransactionState,
};

/// The exception for a transaction that is no longer open, whatever ended it. The producer can
/// begin another.
pub const INVALID_TXN_STATUS: ExceptionClass = ExceptionClass {
    name: "InvalidTxnStatusException",
    reason: Exception("exception.kafka-already-ended"),
    is_fatal: false,
    is_wrapped: false,
};

pub static TRANSACTIONS: Protocol = Protocol {
    system: "pulsar",
    bumps_epoch: false,
    begins_by_request: true,
    leader_adds_partitions: false,
    answers_after_markers: true,
    state_name,
    exception_for,
    log_name: "",
    // The broker filters out aborted messages, and a consumer cannot ask for uncommitted ones.
    readers: &[ReaderKind {
        name: Arg::Word("figure.pulsar-consumer"),
        isolation: Isolation::ReadCommitted,
        broker_filters: true,
    }],
};

/// `TxnStatus`
fn state_name(state: TransactionState) -> &'static str {
    match state {
        TransactionState::Empty => "-",
        TransactionState::Ongoing => "OPEN",
        TransactionState::Prepare(TransactionResult::Commit) => "COMMITTING",
        TransactionState::Prepare(TransactionResult::Abort) => "ABORTING",
        TransactionState::Complete(TransactionResult::Commit) => "COMMITTED",
        TransactionState::Complete(TransactionResult::Abort) => "ABORTED",
    }
}

/// Each of these errors means that the transaction has ended.
fn exception_for(code: ErrorCode, is_produce: bool) -> ExceptionClass {
    match code {
        ErrorCode::Abortable | ErrorCode::InvalidState => INVALID_TXN_STATUS,
        _ => ExceptionClass::of(code, is_produce),
    }
}
