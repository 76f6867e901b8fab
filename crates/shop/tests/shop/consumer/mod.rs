//! The stock service, on every broker.

mod dedupe;
mod instances;
mod random;
mod retries;

use halfwheel_shop::Report;

use crate::support::{first, run_lazily};

const BROKERS: [&str; 5] = ["rocketmq-5", "rocketmq-4", "kafka", "rabbitmq", "pulsar"];

/// Runs the one design that every broker has. Nothing here fails on the producer's side.
#[track_caller]
fn on(broker: &str, keys: &str) -> Report {
    run_lazily(&format!("publish = 'write-then-send'\nbroker = '{broker}'\n{keys}"))
}

fn outcomes(report: &Report) -> Vec<&'static str> {
    first(report).consume_log.iter().map(|attempt| attempt.outcome.name()).collect()
}
