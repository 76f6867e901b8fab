//! Every key of a scenario, with its default and the condition under which it applies.

pub mod action;
pub mod code;
pub mod common;
pub mod consumer;
pub mod coordinated;
pub mod cost;
pub mod database;
pub mod figure;
pub mod half_message;
pub mod homework;
pub mod kafka;
pub(crate) mod outbox;
pub mod part;
pub(crate) mod pulsar;
pub(crate) mod rabbitmq;
pub(crate) mod reconcile;
pub(crate) mod redis;
pub(crate) mod release;
pub(crate) mod rocketmq;
pub mod search;
pub mod shop;
pub mod stock;
pub(crate) mod timeouts;
pub mod timers;
pub(crate) mod two_writes;
pub mod words;
