//! Pulsar: a shared subscription with negative acks and a dead-letter topic, delayed delivery, and
//! transactions.
//!
//! One node stands for the broker and its bookies, which sync their journal before a send is
//! answered.

mod client;
mod event;
mod tracker;
mod transaction;

pub use client::{
    DEFAULT_NACK_DELAY, DEFAULT_RECEIVER_QUEUE, SEND, SEND_TIMEOUT, shared_subscription,
};
pub use event::Event;
pub use tracker::{Tracker, TrackerConfig};
pub use transaction::{INVALID_TXN_STATUS, TRANSACTIONS};
