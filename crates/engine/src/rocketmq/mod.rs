//! Apache RocketMQ 5.3.3 and 4.9.7, with the classic Java client.
//!
//! The broker has no table of transactions. It has an append-only log, a half queue, an op queue and
//! two cursors. A commit appends a copy to the real topic each time it is asked, and a check appends
//! a new half with a new offset. Most of its surprises follow from those two facts.

mod broker;
mod consumer;
mod dispatch;
mod later;
mod levels;
mod log_panel;
mod panels;
mod parked;
mod producer;
mod recovery;
mod replication;
mod retention;
mod route;
mod scan;
pub mod settings;
mod store;
mod timer;
mod timer_panels;
mod timer_wheel;
mod transaction;
mod wire;

pub use crate::shop::brokers::Group;
pub use broker::Broker;
pub use consumer::Consumer;
pub use later::{Accepted, Later, PART as DELAYS_PART, send_later};
pub use producer::{NO_SLAVE, SEND, TransactionProducer, end, keep_receipt, send_half};
pub use wire::Verdict;
