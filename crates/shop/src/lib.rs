//! The application: a shop built on the simulated systems, with its scenario files, promises and
//! reports. Bare timers and Kafka's client are two further kinds of scenario.
//!
//! A customer places an order. It must be stored, its stock deducted exactly once, and the order
//! cancelled if it stays unpaid. A run is a pure function of its scenario.

mod assembly;
mod beans;
mod brokers;
mod checker;
pub mod compiled;
mod coordinated;
pub mod cost;
pub mod goal;
mod half_message;
pub mod homework;
mod intern;
mod java;
mod kafka_calls;
pub mod language;
pub mod link;
mod model;
mod narration;
mod orders;
mod outbox;
mod outside;
pub mod promise;
mod reconcile;
mod report;
pub mod role;
mod run;
pub mod search;
pub mod settings;
mod stock;
mod tasks;
mod timeouts;
pub mod vocabulary;

pub use assembly::world;
pub use checker::{Attempt, OrderReport};
pub use java::built_in::built_in_files;
pub use java::tables::OWN_TABLE;
pub use kafka_calls::{CallReport, KafkaReport};
pub use model::OrderPlan;
pub use model::facts::AttemptOutcome;
pub use narration::COMMIT_REPLY;
pub use report::{Details, Report, Totals, report, report_of_every_tick};
pub use run::{Replay, Run};
pub use tasks::{TaskPlacement, TaskReport};
