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
    run_lazily(&scenario(broker, keys))
}

/// Kafka gets a dead-letter topic, so that it parks what it gives up as the others do.
fn scenario(broker: &str, keys: &str) -> String {
    format!(
        "publish = 'write-then-send'\nbroker = '{broker}'\nkafka.dead_letter_topic = true\n{keys}"
    )
}

fn outcomes(report: &Report) -> Vec<&'static str> {
    first(report).consume_log.iter().map(|attempt| attempt.outcome.name()).collect()
}
