//! RabbitMQ in the shop.

use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::queue;
use halfwheel_systems::queue::{AckTimeout, Binding, QueueConfig};
use halfwheel_systems::rabbitmq::{CONFIRM_TIMEOUT, classic_queue, quorum_queue};

use super::{Product, queues};
use crate::model::FaultNames;
use crate::settings::consumer::Service;
use crate::settings::rabbitmq::{
    CHANNEL_TICK, CONFIRMS, CONSUMER_TIMEOUT, DEAD_LETTER_EXCHANGE, PERSISTENT, PREFETCH,
    acks_manually, is_classic,
};
use crate::settings::stock::MAX_RETRIES;

pub(super) static PRODUCT: Product =
    Product { install: |shop| queues::install(shop, queue_of), send: |scope| scope.run(&SEND) };

pub static NAMES: FaultNames = FaultNames { messages: &["nack"], ..FaultNames::NONE };

static SEND: Routine = Routine {
    name: "rabbitmq-send",
    steps: &[Step::plain("send", |scope| {
        let is_confirmed = scope.get(&CONFIRMS);
        let publish = queue::publish(queues::ORDERS, scope.var(), is_confirmed);
        if is_confirmed {
            scope.call(publish.refusable(1), Some(CONFIRM_TIMEOUT)).tell("rabbitmq.publish");
        } else if scope.is_refusing(publish.to) {
            scope.tell("rabbitmq.no-connection");
            scope.throw(Exception::REFUSED);
        } else {
            scope.send(publish).tell("rabbitmq.publish-blind");
        }
    })],
};

fn queue_of(service: &Service) -> QueueConfig {
    let Service { name, settings: scenario, .. } = service;
    let binding = queues::binding(&format!("{name}.queue"), &format!("{name}.dlq"), service);
    let is_classic = is_classic(scenario);
    let defaults = if is_classic { classic_queue(binding) } else { quorum_queue(binding) };
    QueueConfig {
        ack_timeout: Some(AckTimeout {
            limit: scenario.get(&CONSUMER_TIMEOUT),
            checked_every: scenario.get(&CHANNEL_TICK),
        }),
        window: scenario.get(&PREFETCH),
        max_retries: scenario.get(&MAX_RETRIES).or(defaults.max_retries),
        keeps_dead_letters: scenario.get(&DEAD_LETTER_EXCHANGE),
        acks_itself: !acks_manually(scenario),
        is_persistent: !is_classic || scenario.get(&PERSISTENT),
        ..defaults
    }
}

/// The timeout service's queue. The settings of `[rabbitmq]` are the stock service's, so this one
/// keeps its defaults.
pub fn timeouts_binding(scenario: &Scenario) -> Binding {
    queues::timeouts_binding("timeouts.queue", "timeouts.dlq", scenario)
}
