//! `delay = "ttl-dlx"`, `"delay-plugin"` and `"deliver-after"`: the service sends a message to
//! itself through RabbitMQ or Pulsar.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Routine, Scope};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::pulsar::{Tracker, TrackerConfig};
use halfwheel_systems::queue::{Consumer, DelayStore, Delaying, QueueConfig, publish_later};
use halfwheel_systems::rabbitmq::{
    DelayedExchange, TtlConfig, TtlQueues, classic_queue, quorum_queue,
};
use halfwheel_systems::{pulsar, rabbitmq};

use super::{STORE, arm_step, handler, install_service, remaining};
use crate::brokers::queues::TIMEOUTS;
use crate::model::Shop;
use crate::settings::timeouts::{QUEUES, Queues, TARGET, Target};
use crate::{OrderPlan, brokers, settings};

fn install<S: DelayStore>(shop: &mut Shop, store: S, config: QueueConfig, arm: &'static Routine) {
    let listener = handler(shop.scenario);
    shop.blueprint.add(STORE.role, Delaying::new(store, &[config])).system = config.system;
    let consumer: &dyn Fn(NodeId) -> Consumer = &|node| {
        Consumer::new(config, node.instance.into(), listener)
            .finding_broker_by(Delaying::<S>::find_broker)
    };
    install_service(shop, arm, consumer);
}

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

pub(super) fn install_pulsar(shop: &mut Shop) {
    let tracker = Tracker::new(TrackerConfig {
        tick: shop.scenario.get(&settings::pulsar::TICK),
        is_strict: shop.scenario.get(&settings::pulsar::STRICT),
        is_exclusive: shop.scenario.get(&settings::pulsar::SUBSCRIPTION)
            == settings::pulsar::Subscription::Exclusive,
    });
    install(shop, tracker, brokers::pulsar::timeouts_subscription(shop.scenario), &ARM_PULSAR);
}

fn timeout(scope: &Scope) -> i64 {
    let OrderPlan { at, due, .. } = scope.var();
    (due - at) as i64
}

fn publish(scope: &mut Scope, delay: i64, key: &'static str) {
    let delay = delay.max(0);
    let request = publish_later(TIMEOUTS, scope.var(), delay);
    scope
        .call(request, Some(rabbitmq::CONFIRM_TIMEOUT))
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

/// `deliverAfter` is `deliverAt`, worked out on the producer's clock.
pub(super) static ARM_PULSAR: Routine = Routine {
    name: "arm-deliver-after",
    steps: &[arm_step(|scope| {
        let deliver_at = scope.wall() + remaining(scope);
        let request = publish_later(TIMEOUTS, scope.var(), deliver_at);
        scope
            .call_reconnecting(request, pulsar::SEND_TIMEOUT)
            .tell("tracker.sent")
            .with("until", Arg::Instant(deliver_at));
    })],
};
