//! Pulsar in the shop.

use halfwheel_sim::kernel::Scope;
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::pulsar;
use halfwheel_systems::queue::QueueConfig;

use super::{Product, queues};
use crate::model::Shop;
use crate::settings::pulsar::{NACK_DELAY, RECEIVER_QUEUE};
use crate::settings::stock::MAX_RETRIES;

pub(super) static PRODUCT: Product = Product { install, send };

fn send(scope: &mut Scope) {
    scope.set(queues::ORDERS);
    scope.run(&pulsar::SEND);
}

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let binding = queues::stock_binding("orders", "orders-stock-DLQ", scenario);
    let config = QueueConfig {
        window: scenario.get(&RECEIVER_QUEUE),
        max_retries: scenario.get(&MAX_RETRIES),
        nack_delay: scenario.get(&NACK_DELAY),
        ..pulsar::shared_subscription(binding)
    };
    queues::install(shop, config);
}

/// The timeout service's subscription. The settings of the stock service's do not apply to it.
pub fn timeouts_subscription(scenario: &Scenario) -> QueueConfig {
    pulsar::shared_subscription(queues::timeouts_binding(
        "timeouts",
        "timeouts-timeouts-DLQ",
        scenario,
    ))
}
