//! `delay = "delay-level"` and `"timer-message"`: the service sends a message to itself through
//! RocketMQ.

use std::sync::Arc;

use halfwheel_sim::kernel::{Routine, Scope};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Arg, EventBuilder};
use halfwheel_systems::rocketmq;
use halfwheel_systems::rocketmq::{Accepted, DeliveryTime};

use super::{ON_TIMEOUT, STORE, arm_step, armed, install_service, remaining};
use crate::OrderPlan;
use crate::brokers::rocketmq::{TIMEOUT_TOPIC, cluster, delay_store_config};
use crate::model::Shop;
use crate::settings::rocketmq::DELAY_LEVELS;
use crate::settings::timeouts::LEVEL;

pub(super) fn install(shop: &mut Shop, arm: &'static Routine) {
    let config = Arc::new(delay_store_config(shop.scenario));
    let listener = &ON_TIMEOUT;
    rocketmq::Broker::install(&config, &mut shop.blueprint);
    install_service(shop, arm, |node| rocketmq::Consumer::new(&config, node, listener));
}

/// Sends the local message.
fn send_later<'s>(scope: &'s mut Scope, time: DeliveryTime) -> EventBuilder<'s> {
    let cluster = cluster(STORE.role, scope.scenario());
    rocketmq::send_later(scope, cluster, TIMEOUT_TOPIC, scope.var(), time)
}

/// The shortest level that is not early, or else the longest. Levels count from 1.
fn choose_level(delays: &[Millis], wanted: i64) -> (i64, Millis) {
    let levels = (1..).zip(delays.iter().copied());
    let best =
        levels.min_by_key(|(_, delay)| ((*delay as i64) < wanted, wanted.abs_diff(*delay as i64)));
    best.expect("there is at least one level")
}

fn send_at_level(scope: &mut Scope) {
    let OrderPlan { at, due, .. } = scope.var();
    let (level, delay) = choose_level(&scope.get(&DELAY_LEVELS), remaining(scope));
    let (level, key) = match scope.get(&LEVEL) {
        Some(given) => (given, "level.sent-fixed"),
        None if (delay as i64) < remaining(scope) => (level, "level.sent-longest"),
        None if delay > due - at => (level, "level.sent-next-up"),
        None => (level, "level.sent"),
    };
    let told = send_later(scope, DeliveryTime::Level(level)).tell(key).with("level", level);
    told.with("wanted", Arg::duration(due - at)).with("wait", Arg::duration(delay));
}

pub(super) static ARM_LEVEL: Routine =
    Routine { name: "arm-level", steps: &[arm_step(send_at_level)] };

pub(super) static ARM_TIMER: Routine = Routine {
    name: "arm-timer-message",
    steps: &[arm_step(|scope| {
        let due = scope.var::<OrderPlan>().due;
        send_later(scope, DeliveryTime::At(due as i64))
            .tell("timer-message.sent")
            .with("due", Arg::instant(due));
    })
    .then(|scope| {
        // A refusal is an answer, not an outage, so the service does not have the feed bring the
        // order again.
        if !scope.reply::<Accepted>().0 {
            scope.tell("timer-message.given-up");
        }
        armed(scope);
    })],
};
