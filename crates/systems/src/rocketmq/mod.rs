//! Apache RocketMQ 5.3.3 and 4.9.7, with the classic Java client.
//!
//! The broker has no table of transactions. It has an append-only log, a half queue, an op queue
//! and two cursors. A commit appends a copy to the real topic each time it is asked, and a check
//! appends a new half with a new offset. Most of its surprises follow from those two facts.

mod broker;
mod cluster;
pub mod config;
mod consumer;
mod cursors;
mod delay;
mod dispatch;
mod event;
mod levels;
mod listener;
mod log_panel;
mod offset_sync;
mod panels;
mod parked;
mod persistence;
mod process_queue;
mod producer;
mod pull;
mod queue_locks;
mod recovery;
mod replication;
mod retention;
mod scan;
mod store;
mod tags;
mod timer;
mod timer_panels;
mod timer_wheel;
mod transaction;
mod wire;

pub use broker::Broker;
pub use cluster::Cluster;
pub use config::{
    BrokerConfig, GroupConfig, RetentionConfig, TimerConfig, TopicConfig, TransactionConfig,
    Version,
};
pub use consumer::Consumer;
pub use delay::{Accepted, DeliveryTime};
pub use event::{DeliveryKind, Event, RecallResult, ReleaseCause};
pub use listener::reconsume_times;
pub use producer::{
    CheckAnswer, CheckTimes, NO_SLAVE, TransactionProducer, end, keep_receipt, send, send_half,
    send_later,
};
pub use tags::TagFilter;
pub use wire::LocalTransactionState;
