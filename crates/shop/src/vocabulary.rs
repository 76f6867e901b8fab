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
    &orders::two_writes::NAMES,
    &outbox::NAMES,
    &reconcile::NAMES,
    &coordinated::NAMES,
    &brokers::rocketmq::NAMES,
    &brokers::rabbitmq::NAMES,
    &stock::NAMES,
    &orders::NAMES,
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
    let routines = PARTS.iter().flat_map(|part| part.routines);
    let steps =
        routines.flat_map(|(role, routine)| routine.fault_points().map(|step| (step, *role)));
    let of_stock = stock::NAMES.routines.iter().flat_map(|(_, routine)| routine.fault_points());
    let of_consumers = of_stock
        .flat_map(|step| (0..role::MAX_CONSUMERS).map(move |index| (step, role::consumer(index))));
    steps.chain(of_consumers).collect()
});

/// The names of one kind, each once. For nodes, they are the first instance of each role.
pub fn names(vocabulary: Vocabulary) -> Vec<&'static str> {
    let messages = PARTS.iter().flat_map(|part| part.messages).copied();
    let steps = STEPS.iter().map(|(step, _)| *step);
    let all: Vec<_> = match vocabulary {
        Vocabulary::Node => role::NAMES.into(),
        Vocabulary::Message => messages.collect(),
        Vocabulary::Step => steps.collect(),
        Vocabulary::StepOrMessage => steps.chain(messages).collect(),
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
