//! What the brokers whose messages are acknowledged one by one have in common.

use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::queue::{Binding, Broker, Consumer, Destination, QueueConfig};

use crate::model::Shop;
use crate::{role, settings, stock};

pub const ORDERS: Destination = Destination { broker: role::BROKER.first(), topic: "orders" };
pub const TIMEOUTS: Destination =
    Destination { broker: role::DELAY_STORE.first(), topic: "timeouts" };

/// The stock service's queue, under a product's own names.
pub(super) fn stock_binding(
    queue: &'static str,
    dead_letter_queue: &'static str,
    scenario: &Scenario,
) -> Binding {
    Binding {
        broker: ORDERS.broker,
        topics: &[ORDERS.topic],
        queue,
        dead_letter_queue,
        group: role::name(role::STOCK),
        consumers: role::STOCK,
        members: scenario.get(&settings::stock::INSTANCES),
        threads: scenario.get(&settings::stock::THREADS),
    }
}

/// The timeout service's queue. Its consumers have as many threads as the stock service's.
pub(super) fn timeouts_binding(
    queue: &'static str,
    dead_letter_queue: &'static str,
    scenario: &Scenario,
) -> Binding {
    Binding {
        broker: TIMEOUTS.broker,
        topics: &[TIMEOUTS.topic],
        group: role::name(role::TIMEOUTS),
        consumers: role::TIMEOUTS,
        members: scenario.get(&settings::timeouts::INSTANCES),
        ..stock_binding(queue, dead_letter_queue, scenario)
    }
}

pub(super) fn install(shop: &mut Shop, config: QueueConfig) {
    let listener = stock::handler(shop.scenario);
    shop.blueprint.add(role::BROKER, Broker::new(&[config])).system = config.system;
    stock::add_instances(shop, |node| Consumer::new(config, node.instance.into(), listener));
}
