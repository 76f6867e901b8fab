//! The keys of `[pulsar]`, and the type of the timeout service's subscription.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_systems::pulsar::{DEFAULT_NACK_DELAY, DEFAULT_RECEIVER_QUEUE};

use super::shop::{BROKER, BrokerProduct, Delay, uses_broker};
use super::stock::MAX_RETRIES;
use super::timeouts::{INSTANCES, waits_by};

choices! {
    pub enum Subscription { Shared = "shared", Exclusive = "exclusive" }
}

pub static NACK_DELAY: Setting<Millis> = Setting::period("pulsar.nack_delay")
    .or(DEFAULT_NACK_DELAY)
    .real("negativeAckRedeliveryDelay")
    .when(is_used);

pub static RECEIVER_QUEUE: Setting<u32> = Setting::number("pulsar.receiver_queue", 1, 100_000)
    .or(DEFAULT_RECEIVER_QUEUE as u64)
    .real("receiverQueueSize")
    .when(is_used);

pub static SUBSCRIPTION: Setting<Subscription> =
    Setting::choice("timeouts.subscription", Subscription::NAMES)
        .real("subscriptionType")
        .when(holds_delays);

pub static TICK: Setting<Millis> = Setting::period("pulsar.delay_tick")
    .or(SECOND)
    .real("delayedDeliveryTickTimeMillis")
    .when(tracks_delays);

pub static STRICT: Setting<bool> = Setting::flag("pulsar.delay_strict")
    .real("isDelayedDeliveryDeliverAtTimeStrict")
    .when(tracks_delays);

pub(super) static PART: Part = Part {
    settings: &[&NACK_DELAY.spec, &RECEIVER_QUEUE.spec],
    check: check_retries,
    ..Part::EMPTY
};

pub(super) static DELAYS_PART: Part =
    Part { settings: &[&SUBSCRIPTION.spec, &TICK.spec, &STRICT.spec], check, ..Part::EMPTY };

/// Whether the stock service subscribes to Pulsar. The keys of [`PART`] configure that
/// subscription.
fn is_used(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER) == BrokerProduct::Pulsar
}

fn holds_delays(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::DeliverAfter)
}

/// An exclusive subscription ignores delays.
fn tracks_delays(scenario: &Scenario) -> bool {
    holds_delays(scenario) && scenario.get(&SUBSCRIPTION) == Subscription::Shared
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if holds_delays(scenario)
        && scenario.get(&SUBSCRIPTION) == Subscription::Exclusive
        && scenario.get(&INSTANCES) > 1
    {
        return Err(Refusal::new("problem.exclusive-has-one-consumer", &SUBSCRIPTION.spec));
    }
    Ok(())
}

/// The client refuses a `DeadLetterPolicy` whose `maxRedeliverCount` is 0.
fn check_retries(scenario: &Scenario) -> Result<(), Refusal> {
    if is_used(scenario) && scenario.get(&MAX_RETRIES) == Some(0) {
        return Err(Refusal::new("problem.pulsar-needs-a-retry", &MAX_RETRIES.spec));
    }
    Ok(())
}
