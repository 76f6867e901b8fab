//! Kafka in the shop: `broker = "kafka"`, `publish = "kafka-transaction"` and `delay = "topic-ladder"`.

mod broker;
pub mod ladder;
pub mod two_commits;

pub use broker::PRODUCT;
