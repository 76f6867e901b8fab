//! The names that a scenario can use for nodes, messages, steps and actions.

use std::sync::LazyLock;

use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::Vocabulary;
use halfwheel_systems::redis;

use crate::model::FaultNames;
use crate::settings::action;
use crate::{
    brokers, coordinated, half_message, kafka_calls, orders, outbox, reconcile, role, stock,
    timeouts,
};

static REDIS: FaultNames =
    FaultNames { messages: &[redis::REQUEST, redis::REPLY], ..FaultNames::NONE };

/// Every part's names, in the order in which the reference and the forms list them.
static PARTS: &[&FaultNames] = &[
    &half_message::NAMES,
    &orders::NAMES,
    &outbox::NAMES,
    &reconcile::NAMES,
    &coordinated::NAMES,
    &brokers::rocketmq::NAMES,
    &brokers::rabbitmq::NAMES,
    &stock::NAMES,
    &timeouts::NAMES,
    &timeouts::release::NAMES,
    &REDIS,
    &kafka_calls::NAMES,
    &orders::kafka_transaction::NAMES,
    &timeouts::topic_ladder::NAMES,
    &brokers::kafka::NAMES,
];

/// Each step that a fault can name, with a role that takes it.
pub(crate) static STEPS: LazyLock<Vec<(&str, Role)>> = LazyLock::new(|| {
    let steps = PARTS.iter().flat_map(|part| steps_of(part));
    let of_stock = steps_of(&stock::NAMES).map(|(step, _)| step);
    let of_consumers = of_stock
        .flat_map(|step| (0..role::MAX_CONSUMERS).map(move |index| (step, role::consumer(index))));
    steps.chain(of_consumers).collect()
});

fn steps_of(part: &FaultNames) -> impl Iterator<Item = (&'static str, Role)> {
    let in_java =
        part.java_steps.iter().flat_map(|(role, steps)| steps.iter().map(|step| (*step, *role)));
    in_java.chain(
        part.routines
            .iter()
            .flat_map(|(role, routine)| routine.fault_points().map(|step| (step, *role))),
    )
}

/// The names of one kind, each once. For nodes, they are the first instance of each role.
pub fn names(vocabulary: Vocabulary) -> Vec<&'static str> {
    let messages = PARTS.iter().flat_map(|part| part.messages).copied();
    let steps = STEPS.iter().map(|(step, _)| *step);
    let all: Vec<_> = match vocabulary {
        Vocabulary::Node => role::NAMES.into(),
        Vocabulary::Message => messages.collect(),
        Vocabulary::Step => steps.collect(),
        Vocabulary::StepOrMessage | Vocabulary::Row => steps.chain(messages).collect(),
        Vocabulary::Action => action::NAMES.into(),
    };
    let mut names = Vec::new();
    for name in all {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
