//! RabbitMQ in the shop.

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::queue;
use halfwheel_systems::queue::{Binding, QueueConfig};
use halfwheel_systems::rabbitmq::{CONFIRM_TIMEOUT, classic_queue, quorum_queue};

use super::{Product, queues};
use crate::model::{FaultNames, Shop};
use crate::settings::rabbitmq::{
    CONFIRMS, DEAD_LETTER_EXCHANGE, PERSISTENT, PREFETCH, acks_manually, is_classic,
};
use crate::settings::stock::MAX_RETRIES;

pub(super) static PRODUCT: Product = Product { install, send: |scope| scope.run(&SEND) };

pub static NAMES: FaultNames = FaultNames { messages: &["nack"], ..FaultNames::NONE };

static SEND: Routine = Routine {
    name: "rabbitmq-send",
    steps: &[Step::plain("send", |scope| {
        let is_confirmed = scope.get(&CONFIRMS);
        let publish = queue::publish(queues::ORDERS, scope.var(), is_confirmed);
        if is_confirmed {
            scope.call(publish, Some(CONFIRM_TIMEOUT)).tell("rabbitmq.publish");
        } else {
            scope.send(publish).tell("rabbitmq.publish-blind");
        }
    })],
};

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let binding = queues::stock_binding("stock.queue", "stock.dlq", scenario);
    let is_classic = is_classic(scenario);
    let defaults = if is_classic { classic_queue(binding) } else { quorum_queue(binding) };
    let config = QueueConfig {
        window: scenario.get(&PREFETCH),
        max_retries: scenario.get(&MAX_RETRIES).or(defaults.max_retries),
        keeps_dead_letters: scenario.get(&DEAD_LETTER_EXCHANGE),
        acks_itself: !acks_manually(scenario),
        is_persistent: !is_classic || scenario.get(&PERSISTENT),
        ..defaults
    };
    queues::install(shop, config);
}

/// The timeout service's queue. The settings of `[rabbitmq]` are the stock service's, so this one
/// keeps its defaults.
pub fn timeouts_binding(scenario: &Scenario) -> Binding {
    queues::timeouts_binding("timeouts.queue", "timeouts.dlq", scenario)
}
