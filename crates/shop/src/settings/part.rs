//! The table of settings: every part, in the order in which files and forms list their keys.

use halfwheel_sim::scenario::{List, Part, Refusal, Scenario, Spec, fault, variant};

use super::{
    action, code, common, consumer, coordinated, cost, database, figure, half_message, homework,
    kafka, outbox, pulsar, rabbitmq, reconcile, redis, release, rocketmq, search, shop, stock,
    timeouts, timers, two_writes, words,
};

static PARTS: &[&Part] = &[
    &common::PART,
    &code::PART,
    &shop::PART,
    &database::PART,
    &half_message::PART,
    &two_writes::PART,
    &outbox::PART,
    &reconcile::PART,
    &coordinated::PART,
    &rocketmq::PART,
    &rocketmq::DELAYS_PART,
    &rabbitmq::PART,
    &pulsar::PART,
    &pulsar::DELAYS_PART,
    &stock::PART,
    &consumer::PART,
    &timeouts::PART,
    &release::PART,
    &cost::PART,
    &redis::PART,
    &timers::PART,
    &kafka::PART,
    &search::PART,
    &fault::PART,
    &action::PART,
    &figure::PART,
    &words::PART,
    &homework::PART,
    &variant::PART,
];

pub fn settings() -> impl Iterator<Item = &'static Spec> {
    PARTS.iter().flat_map(|part| part.settings).copied()
}

pub fn lists() -> impl Iterator<Item = &'static List> {
    PARTS.iter().flat_map(|part| part.lists).copied()
}

/// Whether a key only shapes how a run is shown.
pub fn is_cosmetic(spec: &Spec) -> bool {
    let mut keys = figure::PART.settings.iter().chain(words::PART.settings);
    spec.key == common::TITLE.spec.key || keys.any(|known| known.key == spec.key)
}

/// Asks every part whether the scenario can run.
pub fn check(scenario: &Scenario) -> Result<(), Refusal> {
    PARTS.iter().try_for_each(|part| (part.check)(scenario))
}
