//! Queues whose messages are acknowledged one by one. Several products work this way, and each
//! describes itself by a [`QueueConfig`].
//!
//! There is no offset and no assignment of partitions. The broker copies a message to every queue
//! that is bound to its topic. A queue hands messages to whoever is connected, and takes back what
//! a closed connection had not acknowledged.

mod broker;
mod config;
mod consumer;
mod delaying;
mod deliveries;
mod dispatch;
mod event;
mod panels;
mod wire;

pub use broker::Broker;
pub use config::{AckTimeout, Binding, QueueConfig};
pub use consumer::{Consumer, Finder};
pub use delaying::{DelayStore, DelayedMessage, Delaying, publish_later, waiting_table};
pub use event::Event;
pub use wire::{Destination, publish, redeliveries};
