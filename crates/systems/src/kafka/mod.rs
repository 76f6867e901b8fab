//! Apache Kafka 4.3.1: partitions, replicas, consumer groups, transactions and the Java client.

mod client;
mod cluster;
mod consumer;
mod controller;
mod coordinator;
mod coordinator_routines;
mod dead_letters;
mod event;
mod exception;
mod fetch;
mod follower;
mod group;
mod group_coordinator;
mod leader;
mod listener;
mod log;
mod offsets;
mod panels;
mod protocol;
mod publish;
mod replication;
pub mod sender;
mod transaction;
mod verification;
mod wire;

pub use client::{Call, Client, Outgoing, ProducerMethod};
pub use consumer::{CommitMode, Consumer, ConsumerConfig, DEFAULT_RETRIES, PauseUntil};
pub use controller::{BROKER_SESSION, ClusterConfig};
pub use coordinator::{Coordinator, CoordinatorConfig};
pub use coordinator_routines::{COMPLETE, SERVE};
pub use dead_letters::DEAD_LETTER;
pub use event::{Event, LogReason};
pub use exception::{ExceptionClass, Thrown};
pub use fetch::{Fetch, Fetched, Isolation};
pub use group::{DEFAULT_SESSION_TIMEOUT, Subscription};
pub use leader::{Leader, LeaderConfig, Replica};
pub use log::LogEntry;
pub use offsets::FetchOffset;
pub use panels::{client_panel, replicas_of};
pub use protocol::{CLASSIC, Protocol, ReaderKind, V2};
pub use publish::{PUBLISH, ProducerRecord};
pub use transaction::TransactionState;
pub use wire::{
    Acks, Batch, CoordinatorRequest, ErrorCode, Name, OFFSETS_TOPIC, OffsetCommit, Partition,
    Payload, Produce, REQUEST_TIMEOUT, RequestKind, Response, Session, TransactionResult,
};
