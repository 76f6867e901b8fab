//! `delay = "delay-level"` and `"timer-message"`: the service sends a message to itself through RocketMQ.

use super::settings::LEVEL;
use super::{STORE, arm_step, armed, group, handler, install_service, remaining};
use crate::cast::Role;
use crate::kernel::{Routine, Scope};
use crate::rocketmq::settings::DELAY_LEVELS;
use crate::rocketmq::{self, Accepted, Later};
use crate::shop::Shop;
use crate::shop::orders::Plan;
use crate::time::Millis;
use crate::trace::Arg;

pub(super) fn install(shop: &mut Shop, arm: &'static Routine) {
    let (scenario, group) = (shop.scenario, group(shop.scenario));
    rocketmq::Broker::install(scenario, &mut shop.blueprint, group);
    install_service(shop, arm, |instance| rocketmq::Consumer::new(scenario, group, instance, handler(scenario)));
}

/// The shortest level that is not early, or else the longest. Levels count from 1.
fn choose_level(delays: &[Millis], wanted: i64) -> (i64, Millis) {
    let levels = (1..).zip(delays.iter().copied());
    let best = levels.min_by_key(|(_, delay)| ((*delay as i64) < wanted, wanted.abs_diff(*delay as i64)));
    best.expect("there is at least one level")
}

fn send_at_level(scope: &mut Scope) {
    let Plan { at, due, .. } = scope.var();
    let (level, delay) = choose_level(&scope.get(&DELAY_LEVELS), remaining(scope));
    let (level, key) = match scope.get(&LEVEL) {
        Some(given) => (given, "level.sent-fixed"),
        None if (delay as i64) < remaining(scope) => (level, "level.sent-longest"),
        None if delay > due - at => (level, "level.sent-next-up"),
        None => (level, "level.sent"),
    };
    let told = rocketmq::send_later(scope, STORE, Later::Level(level)).tell(key).with("level", level);
    told.with("wanted", Arg::duration(due - at)).with("wait", Arg::duration(delay));
}

pub(super) static ARM_LEVEL: Routine =
    Routine { name: "arm-level", role: Role::Timeouts, steps: &[arm_step(send_at_level)] };

pub(super) static ARM_TIMER: Routine = Routine {
    name: "arm-timer-message",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| {
        let due = scope.var::<Plan>().due;
        rocketmq::send_later(scope, STORE, Later::At(due as i64))
            .tell("timer-message.sent")
            .with("due", Arg::instant(due));
    })
    .then(|scope| {
        // A refusal is an answer, not an outage, so the service does not have the feed bring the order again.
        if !scope.reply::<Accepted>().0 {
            scope.tell("timer-message.given-up");
        }
        armed(scope);
    })],
};
