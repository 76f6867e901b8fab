//! The keys of `[rabbitmq]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting};
use halfwheel_sim::time::Millis;
use halfwheel_systems::rabbitmq::{DEFAULT_ACK_TIMEOUT, DEFAULT_PREFETCH};

use super::consumer::any_service;
use super::shop::{BROKER, BrokerProduct, uses_broker};
use super::stock::MAX_RETRIES;

choices! {
    enum QueueType { Quorum = "quorum", Classic = "classic" }
}

choices! {
    enum Ack { Manual = "manual", Auto = "auto" }
}

pub static CONFIRMS: Setting<bool> =
    Setting::flag("rabbitmq.confirms").or(1).real("confirm.select").when(is_used);

static QUEUE_TYPE: Setting<QueueType> =
    Setting::choice("rabbitmq.queue_type", QueueType::NAMES).real("x-queue-type").when(is_used);

pub static PERSISTENT: Setting<bool> =
    Setting::flag("rabbitmq.persistent").or(1).real("delivery_mode").when(is_classic);

static ACK: Setting<Ack> =
    Setting::choice("rabbitmq.ack", Ack::NAMES).real("autoAck").when(is_used);

/// The default is Spring AMQP's. The bare client has no limit.
pub static PREFETCH: Setting<u32> = Setting::number("rabbitmq.prefetch", 1, 65_535)
    .or(DEFAULT_PREFETCH as u64)
    .real("basic.qos")
    .when(acks_manually);

pub static DEAD_LETTER_EXCHANGE: Setting<bool> = Setting::flag("rabbitmq.dead_letter_exchange")
    .or(1)
    .real("x-dead-letter-exchange")
    .when(can_run_out_of_retries);

pub static CONSUMER_TIMEOUT: Setting<Millis> = Setting::period("rabbitmq.consumer_timeout")
    .or(DEFAULT_ACK_TIMEOUT.limit)
    .real("consumer_timeout")
    .when(acks_manually);
pub static CHANNEL_TICK: Setting<Millis> = Setting::period("rabbitmq.channel_tick")
    .or(DEFAULT_ACK_TIMEOUT.checked_every)
    .real("channel_tick_interval")
    .when(acks_manually);

pub(super) static PART: Part = Part {
    settings: &[
        &CONFIRMS.spec,
        &QUEUE_TYPE.spec,
        &PERSISTENT.spec,
        &ACK.spec,
        &PREFETCH.spec,
        &DEAD_LETTER_EXCHANGE.spec,
        &CONSUMER_TIMEOUT.spec,
        &CHANNEL_TICK.spec,
    ],
    check,
    ..Part::EMPTY
};

pub fn is_classic(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&QUEUE_TYPE) == QueueType::Classic
}

pub fn acks_manually(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&ACK) == Ack::Manual
}

/// Whether the stock service consumes from RabbitMQ. The keys here configure its queue.
fn is_used(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER) == BrokerProduct::RabbitMq
}

/// A classic queue has no delivery limit of its own.
fn can_run_out_of_retries(scenario: &Scenario) -> bool {
    acks_manually(scenario)
        && (!is_classic(scenario)
            || any_service(scenario, |service| service.get(&MAX_RETRIES).is_some()))
}

/// With no retries the consumer rejects without requeueing, which needs no count.
fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if is_classic(scenario) && scenario.get(&MAX_RETRIES).is_some_and(|most| most > 0) {
        return Err(Refusal::new("problem.classic-queue-keeps-no-count", &MAX_RETRIES.spec));
    }
    Ok(())
}
