//! `delay = "ttl-dlx"`, `"delay-plugin"` and `"deliver-after"`: the service sends a message to itself through
//! RabbitMQ or Pulsar.

use super::settings::{QUEUES, Queues, TARGET, Target};
use super::{STORE, arm_step, group, handler, install_service, remaining};
use crate::Scenario;
use crate::acked::{Consumer, Delaying, Hold, Rules, publish_later};
use crate::cast::Role;
use crate::kernel::{Routine, Scope};
use crate::pulsar::{self, tracker::Tracker};
use crate::rabbitmq::{self, plugin::DelayedExchange, ttl::TtlQueues};
use crate::shop::Shop;
use crate::shop::brokers::Group;
use crate::shop::orders::Plan;
use crate::trace::Arg;

fn install<H: Hold>(shop: &mut Shop, rules: fn(&Scenario, Group) -> Rules, arm: &'static Routine) {
    let (rules, listener) = (rules(shop.scenario, group(shop.scenario)), handler(shop.scenario));
    shop.blueprint.add(STORE.role, Delaying::<H>::new(rules)).system = rules.words.system;
    let consumers: &dyn Fn(u32) -> Consumer =
        &|instance| Consumer::new(rules, instance, listener).finding_broker_by(Delaying::<H>::find_queue);
    install_service(shop, arm, consumers);
}

pub(super) fn install_ttl(shop: &mut Shop) {
    let arm = if shop.scenario.get(&QUEUES) == Queues::One { &ARM_MESSAGE_TTL } else { &ARM_QUEUE_TTL };
    install::<TtlQueues>(shop, target_rules, arm);
}

fn target_rules(scenario: &Scenario, group: Group) -> Rules {
    let quorum = rabbitmq::rules(scenario, group);
    match scenario.get(&TARGET) {
        Target::Classic => Rules { most_retries: None, counts_closures: false, ..quorum },
        Target::Quorum => quorum,
    }
}

pub(super) fn install_plugin(shop: &mut Shop) {
    install::<DelayedExchange>(shop, rabbitmq::rules, &ARM_PLUGIN);
}

pub(super) fn install_pulsar(shop: &mut Shop) {
    install::<Tracker>(shop, pulsar::rules, &ARM_PULSAR);
}

fn timeout(scope: &Scope) -> i64 {
    let Plan { at, due, .. } = scope.var();
    (due - at) as i64
}

fn publish(scope: &mut Scope, delay: i64, key: &'static str) {
    let delay = delay.max(0);
    let request = publish_later(STORE, scope.var(), delay);
    scope.call(request, Some(rabbitmq::CONFIRM_TIMEOUT)).tell(key).with("wait", Arg::Duration(delay));
}

pub(super) static ARM_MESSAGE_TTL: Routine = Routine {
    name: "arm-message-ttl",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| publish(scope, remaining(scope), "ttl.sent"))],
};

/// The TTL is the queue's, so an order that is armed late still waits for all of it.
pub(super) static ARM_QUEUE_TTL: Routine = Routine {
    name: "arm-queue-ttl",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| publish(scope, timeout(scope), "ttl.sent-to-its-queue"))],
};

pub(super) static ARM_PLUGIN: Routine = Routine {
    name: "arm-plugin",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| publish(scope, remaining(scope), "plugin.sent"))],
};

/// `deliverAfter` is `deliverAt`, worked out on the producer's clock.
pub(super) static ARM_PULSAR: Routine = Routine {
    name: "arm-deliver-after",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| {
        let deliver_at = scope.wall() + remaining(scope);
        let request = publish_later(STORE, scope.var(), deliver_at);
        scope
            .call_reconnecting(request, pulsar::SEND_TIMEOUT)
            .tell("tracker.sent")
            .with("until", Arg::Instant(deliver_at));
    })],
};
