//! Every key of a scenario, with its default and the condition under which it applies.

pub mod action;
pub mod common;
pub mod coordinated;
pub mod cost;
pub mod figure;
pub mod half_message;
pub mod kafka;
pub mod outbox;
pub mod part;
pub mod pulsar;
pub mod rabbitmq;
pub mod reconcile;
pub mod redis;
pub mod release;
pub mod rocketmq;
pub mod search;
pub mod shop;
pub mod stock;
pub mod timeouts;
pub mod timers;
pub mod two_writes;
