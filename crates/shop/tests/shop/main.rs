//! The shop from the outside: scenarios go in as text, and reports come out.

mod consumer;
mod coordinated;
mod cost;
mod delays;
mod durability;
mod faults;
mod goal;
mod half_message;
mod java;
mod kafka;
mod kafka_ladder;
mod kafka_shop;
mod long_runs;
mod outbox;
mod real_systems;
mod release;
mod rocketmq_consumer;
mod rocketmq_recordings;
mod scenario;
mod search;
mod search_coverage;
mod support;
mod timers;
mod two_writes;
