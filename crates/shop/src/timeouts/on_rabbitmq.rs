//! `delay = "ttl-dlx"` and `"delay-plugin"`: the service sends a message to itself through RabbitMQ.

use halfwheel_sim::kernel::{Routine, Scope};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::queue::publish_later;
use halfwheel_systems::rabbitmq;
use halfwheel_systems::rabbitmq::{
    DelayedExchange, TtlConfig, TtlQueues, classic_queue, quorum_queue,
};

use super::on_queue::install;
use super::{arm_step, remaining};
use crate::brokers::queues::TIMEOUTS;
use crate::model::Shop;
use crate::settings::timeouts::{QUEUES, Queues, TARGET, Target};
use crate::{OrderPlan, brokers};

pub(super) fn install_ttl(shop: &mut Shop) {
    let has_queue_per_delay = shop.scenario.get(&QUEUES) == Queues::PerDelay;
    let has_quorum_target = shop.scenario.get(&TARGET) == Target::Quorum;
    let binding = brokers::rabbitmq::timeouts_binding(shop.scenario);
    let target = if has_quorum_target { quorum_queue(binding) } else { classic_queue(binding) };
    let arm = if has_queue_per_delay { &ARM_QUEUE_TTL } else { &ARM_MESSAGE_TTL };
    install(
        shop,
        TtlQueues::new(TtlConfig { has_queue_per_delay, has_quorum_target }),
        target,
        arm,
    );
}

pub(super) fn install_plugin(shop: &mut Shop) {
    let target = quorum_queue(brokers::rabbitmq::timeouts_binding(shop.scenario));
    install(shop, DelayedExchange::default(), target, &ARM_PLUGIN);
}

fn timeout(scope: &Scope) -> i64 {
    let OrderPlan { at, due, .. } = scope.var();
    (due - at) as i64
}

fn publish(scope: &mut Scope, delay: i64, key: &'static str) {
    let delay = delay.max(0);
    let request = publish_later(TIMEOUTS, scope.var(), delay);
    scope
        .call(request.refusable(1), Some(rabbitmq::CONFIRM_TIMEOUT))
        .tell(key)
        .with("wait", Arg::Duration(delay));
}

pub(super) static ARM_MESSAGE_TTL: Routine = Routine {
    name: "arm-message-ttl",
    steps: &[arm_step(|scope| publish(scope, remaining(scope), "ttl.sent"))],
};

/// The TTL is the queue's, so an order that is armed late still waits for all of it.
pub(super) static ARM_QUEUE_TTL: Routine = Routine {
    name: "arm-queue-ttl",
    steps: &[arm_step(|scope| publish(scope, timeout(scope), "ttl.sent-to-its-queue"))],
};

pub(super) static ARM_PLUGIN: Routine = Routine {
    name: "arm-plugin",
    steps: &[arm_step(|scope| publish(scope, remaining(scope), "plugin.sent"))],
};
