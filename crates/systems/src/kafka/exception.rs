//! The exceptions of the Java client.

use std::hash::{Hash, Hasher};

use halfwheel_sim::kernel::Exception;

use super::ErrorCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExceptionClass {
    pub name: &'static str,
    pub reason: Exception,
    /// Whether the producer can only be closed afterwards.
    pub is_fatal: bool,
    /// Whether later calls throw this class as the cause of a `KafkaException`, and not as itself.
    pub is_wrapped: bool,
}

impl Hash for ExceptionClass {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl ExceptionClass {
    pub const ILLEGAL_STATE: Self =
        Self::new("IllegalStateException", "exception.kafka-illegal-state");
    pub const PRODUCER_FENCED: Self =
        Self::new("ProducerFencedException", "exception.kafka-fenced").fatal();
    pub const INVALID_PRODUCER_EPOCH: Self =
        Self::new("InvalidProducerEpochException", "exception.kafka-stale-epoch");
    pub const INVALID_TXN_STATE: Self =
        Self::new("InvalidTxnStateException", "exception.kafka-already-ended").fatal().wrapped();
    pub const INVALID_PID_MAPPING: Self =
        Self::new("InvalidPidMappingException", "exception.kafka-id-expired").fatal().wrapped();
    pub const OUT_OF_ORDER_SEQUENCE: Self =
        Self::new("OutOfOrderSequenceException", "exception.kafka-out-of-order").wrapped();
    pub const TRANSACTION_ABORTABLE: Self =
        Self::new("TransactionAbortableException", "exception.kafka-abortable").wrapped();
    pub const TIMEOUT: Self = Self::new("TimeoutException", "exception.kafka-timeout").wrapped();
    pub const KAFKA: Self =
        Self::new("KafkaException", "exception.kafka-timeout-too-long").fatal().wrapped();
    /// What a `throw` fault throws.
    pub const RUNTIME: Self = Self::new("RuntimeException", Exception::FAULT.0).wrapped();

    const fn new(name: &'static str, reason: &'static str) -> Self {
        Self { name, reason: Exception(reason), is_fatal: false, is_wrapped: false }
    }

    const fn fatal(self) -> Self {
        Self { is_fatal: true, ..self }
    }

    const fn wrapped(self) -> Self {
        Self { is_wrapped: true, ..self }
    }

    /// The exception for an error that the client does not retry. Only a produce distinguishes a
    /// stale epoch from fencing.
    pub fn of(code: ErrorCode, is_produce: bool) -> Self {
        match code {
            ErrorCode::StaleEpoch if is_produce => Self::INVALID_PRODUCER_EPOCH,
            ErrorCode::Fenced | ErrorCode::StaleEpoch => Self::PRODUCER_FENCED,
            ErrorCode::InvalidState => Self::INVALID_TXN_STATE,
            ErrorCode::UnknownProducer => Self::INVALID_PID_MAPPING,
            ErrorCode::OutOfOrder => Self::OUT_OF_ORDER_SEQUENCE,
            ErrorCode::Abortable => Self::TRANSACTION_ABORTABLE,
            ErrorCode::InvalidTimeout
            | ErrorCode::Busy
            | ErrorCode::Unavailable
            | ErrorCode::NotEnoughReplicas => Self::KAFKA,
        }
    }

    /// How the exception comes back from each later call.
    pub(super) fn stored(self) -> Thrown {
        if self.is_wrapped { Thrown { class: Self::KAFKA, cause: Some(self) } } else { self.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thrown {
    pub class: ExceptionClass,
    pub cause: Option<ExceptionClass>,
}

impl From<ExceptionClass> for Thrown {
    fn from(class: ExceptionClass) -> Self {
        Self { class, cause: None }
    }
}

impl Thrown {
    pub fn exception(self) -> Exception {
        if self.cause.is_some() {
            Exception("exception.kafka-earlier-error")
        } else {
            self.class.reason
        }
    }
}
