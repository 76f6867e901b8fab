//! Pulsar in the shop.

use halfwheel_sim::kernel::Scope;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::pulsar;
use halfwheel_systems::queue::QueueConfig;

use super::{Product, queues};
use crate::role;
use crate::settings::consumer::Service;
use crate::settings::pulsar::{NACK_DELAY, RECEIVER_QUEUE};
use crate::settings::stock::MAX_RETRIES;

pub(super) static PRODUCT: Product =
    Product { install: |shop| queues::install(shop, subscription), send };

fn send(scope: &mut Scope) {
    scope.set(queues::ORDERS);
    scope.run(&pulsar::SEND);
}

fn subscription(service: &Service) -> QueueConfig {
    let Service { name, settings: scenario, role } = service;
    let queue = if *role == role::STOCK { "orders".into() } else { format!("orders/{name}") };
    let binding = queues::binding(&queue, &format!("orders-{name}-DLQ"), service);
    QueueConfig {
        window: scenario.get(&RECEIVER_QUEUE),
        max_retries: scenario.get(&MAX_RETRIES),
        nack_delay: scenario.get(&NACK_DELAY),
        ..pulsar::shared_subscription(binding)
    }
}

/// The timeout service's subscription. The settings of the stock service's do not apply to it.
pub fn timeouts_subscription(scenario: &Scenario) -> QueueConfig {
    pulsar::shared_subscription(queues::timeouts_binding(
        "timeouts",
        "timeouts-timeouts-DLQ",
        scenario,
    ))
}
