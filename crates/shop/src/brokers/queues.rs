//! What the brokers whose messages are acknowledged one by one have in common.

use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::queue::{Binding, Broker, Consumer, Destination, QueueConfig};

use crate::intern::intern;
use crate::model::Shop;
use crate::settings::consumer::Service;
use crate::settings::stock::given_threads;
use crate::{role, settings, stock};

pub const ORDERS: Destination = Destination { broker: role::BROKER.first(), topic: "orders" };
pub const TIMEOUTS: Destination =
    Destination { broker: role::DELAY_STORE.first(), topic: "timeouts" };

/// A service's queue, under a product's own names.
pub(super) fn binding(queue: &str, dead_letter_queue: &str, service: &Service) -> Binding {
    Binding {
        broker: ORDERS.broker,
        topics: &[ORDERS.topic],
        queue: intern(queue),
        dead_letter_queue: intern(dead_letter_queue),
        group: service.name,
        consumers: service.role,
        members: service.settings.get(&settings::stock::INSTANCES),
        threads: service.settings.get(&settings::stock::THREADS),
    }
}

/// The timeout service's queue.
pub(super) fn timeouts_binding(
    queue: &'static str,
    dead_letter_queue: &'static str,
    scenario: &Scenario,
) -> Binding {
    Binding {
        broker: TIMEOUTS.broker,
        topics: &[TIMEOUTS.topic],
        queue,
        dead_letter_queue,
        group: role::name(role::TIMEOUTS),
        consumers: role::TIMEOUTS,
        members: scenario.get(&settings::timeouts::INSTANCES),
        threads: given_threads(scenario).unwrap_or(1),
    }
}

pub(super) fn install(shop: &mut Shop, queue_of: fn(&Service) -> QueueConfig) {
    let queues: Vec<_> = shop.services.iter().map(queue_of).collect();
    shop.blueprint.add(role::BROKER, Broker::new(&queues)).system = queues[0].system;
    stock::add_instances(shop, |service, node| {
        Consumer::new(queue_of(service), node.instance.into(), stock::handler(service))
    });
}
