//! Models of real systems, a folder each, with their clients.
//!
//! They know no application. Each takes a plain configuration, carries any [`Message`], and reports
//! what it does as values of its own `Event` type, to which the application gives meaning and
//! words.

mod clients;
pub mod database;
pub mod kafka;
mod message;
mod operator;
mod page_cache;
pub mod pulsar;
pub mod queue;
pub mod rabbitmq;
pub mod redis;
pub mod rocketmq;
pub mod timers;

pub use message::Message;
pub use operator::{FAIL_OVER, RECALL, REPLAY, alert_parked};
