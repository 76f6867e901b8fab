//! RabbitMQ 4.2 on one node: publisher confirms, acks, requeue, the delivery limit and a
//! dead-letter exchange, and its two ways to delay a message.

mod event;
mod plugin;
mod queues;
mod ttl;

pub use event::Event;
pub use plugin::DelayedExchange;
pub use queues::{
    CONFIRM_TIMEOUT, DEFAULT_ACK_TIMEOUT, DEFAULT_PREFETCH, classic_queue, quorum_queue,
};
pub use ttl::{TtlConfig, TtlQueues};
