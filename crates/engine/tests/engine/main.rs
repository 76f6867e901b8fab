//! The engine from the outside: scenarios go in as text, and reports come out.

mod consumer;
mod coordinated;
mod cost;
mod delays;
mod durability;
mod faults;
mod goal;
mod half_message;
mod kafka;
mod kafka_ladder;
mod kafka_shop;
mod outbox;
mod rocketmq_consumer;
mod rocketmq_recordings;
mod scenario;
mod search;
mod support;
mod timers;
mod two_writes;
