//! The exceptions of the Java client.

use super::settings::Protocol;
use super::wire::Code;
use crate::choices;
use crate::kernel::Exception;

choices! {
    pub enum Class {
        IllegalState = "IllegalStateException",
        ProducerFenced = "ProducerFencedException",
        InvalidProducerEpoch = "InvalidProducerEpochException",
        InvalidTxnState = "InvalidTxnStateException",
        InvalidPidMapping = "InvalidPidMappingException",
        OutOfOrderSequence = "OutOfOrderSequenceException",
        TransactionAbortable = "TransactionAbortableException",
        Timeout = "TimeoutException",
        Kafka = "KafkaException",
        /// Pulsar's, for a transaction that is no longer open.
        InvalidTxnStatus = "InvalidTxnStatusException",
        /// From a `throw` fault.
        Runtime = "RuntimeException",
    }
}

impl Class {
    /// What the client makes of an error that it does not retry. Only a produce tells a stale epoch from fencing.
    pub fn of(code: Code, produced: bool, protocol: Protocol) -> Self {
        match code {
            Code::Fenced | Code::StaleEpoch | Code::InvalidState if protocol == Protocol::Pulsar => {
                Self::InvalidTxnStatus
            }
            Code::StaleEpoch if produced => Self::InvalidProducerEpoch,
            Code::Fenced | Code::StaleEpoch => Self::ProducerFenced,
            Code::InvalidState => Self::InvalidTxnState,
            Code::UnknownProducer => Self::InvalidPidMapping,
            Code::OutOfOrder => Self::OutOfOrderSequence,
            Code::Abortable => Self::TransactionAbortable,
            Code::InvalidTimeout | Code::Busy | Code::Unavailable => Self::Kafka,
        }
    }

    pub fn is_fatal(self) -> bool {
        matches!(self, Self::ProducerFenced | Self::InvalidTxnState | Self::InvalidPidMapping | Self::Kafka)
    }

    /// How it comes back from each later call.
    pub fn stored(self) -> Thrown {
        match self {
            Self::ProducerFenced | Self::InvalidProducerEpoch | Self::IllegalState | Self::InvalidTxnStatus => {
                self.into()
            }
            _ => Thrown { class: Self::Kafka, cause: Some(self) },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thrown {
    pub class: Class,
    pub cause: Option<Class>,
}

impl From<Class> for Thrown {
    fn from(class: Class) -> Self {
        Self { class, cause: None }
    }
}

impl Thrown {
    /// Its reason, in words.
    pub fn exception(self) -> Exception {
        Exception(match self.class {
            Class::IllegalState => "exception.kafka-illegal-state",
            Class::ProducerFenced => "exception.kafka-fenced",
            Class::InvalidProducerEpoch => "exception.kafka-stale-epoch",
            Class::InvalidTxnState | Class::InvalidTxnStatus => "exception.kafka-already-ended",
            Class::InvalidPidMapping => "exception.kafka-id-expired",
            Class::OutOfOrderSequence => "exception.kafka-out-of-order",
            Class::TransactionAbortable => "exception.kafka-abortable",
            Class::Timeout => "exception.kafka-timeout",
            Class::Kafka if self.cause.is_some() => "exception.kafka-earlier-error",
            Class::Kafka => "exception.kafka-timeout-too-long",
            Class::Runtime => Exception::FAULT.0,
        })
    }
}
