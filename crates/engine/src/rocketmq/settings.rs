//! The keys of `[rocketmq]`.

use super::{consumer, producer, route};
use crate::choices;
use crate::scenario::{Part, Refusal, Scenario, Setting, Shape, Value, action};
use crate::shop::half_message::is_used as has_halves;
use crate::shop::settings::{BROKER, Broker, DELAY, Delay, is_shop, uses_broker};
use crate::time::{LONGEST, MINUTE, Millis, SECOND};

choices! {
    pub enum Flush { Async = "async", Sync = "sync" }
}

choices! {
    pub enum Replication { None = "none", Async = "async", Sync = "sync" }
}

const MOST_LEVELS: usize = 64;
const USUAL_LEVELS_IN_SECONDS: [i64; 18] =
    [1, 5, 10, 30, 60, 120, 180, 240, 300, 360, 420, 480, 540, 600, 1_200, 1_800, 3_600, 7_200];

pub fn is_used(scenario: &Scenario) -> bool {
    (uses_broker(scenario) && scenario.get(&BROKER).is_rocketmq())
        || (is_shop(scenario) && matches!(scenario.get(&DELAY), Delay::DelayLevel | Delay::TimerMessage))
}

pub fn is_version_5(scenario: &Scenario) -> bool {
    scenario.get(&BROKER) != Broker::RocketMq4
}

pub static CHECK_INTERVAL: Setting<Millis> = Setting::period("rocketmq.check_interval")
    .or_else(|scenario| Value::Duration(if is_version_5(scenario) { 30 * SECOND } else { MINUTE } as i64))
    .real("transactionCheckInterval")
    .when(has_halves);
pub static CHECK_TIMEOUT: Setting<Millis> =
    Setting::duration("rocketmq.check_timeout").or(6 * SECOND).real("transactionTimeOut").when(has_halves);
pub static CHECK_MAX: Setting<u32> =
    Setting::number("rocketmq.check_max", 0, 1_000_000).or(15).real("transactionCheckMax").when(has_halves);
pub static IMMUNITY: Setting<Option<Millis>> =
    Setting::duration("rocketmq.immunity").real("CHECK_IMMUNITY_TIME_IN_SECONDS").when(has_halves);
pub static FLUSH: Setting<Flush> = Setting::choice("rocketmq.flush", Flush::NAMES).real("flushDiskType").when(is_used);
pub static REPLICATION: Setting<Replication> =
    Setting::choice("rocketmq.replication", Replication::NAMES).real("brokerRole").when(is_used);
pub static DELAY_LEVELS: Setting<Vec<Millis>> =
    Setting::new("rocketmq.delay_levels", Shape::List(&Shape::Duration { min: 1, max: LONGEST as i64 }))
        .or_else(|_| {
            Value::List(USUAL_LEVELS_IN_SECONDS.iter().map(|seconds| Value::Duration(seconds * 1_000)).collect())
        })
        .real("messageDelayLevel")
        .when(is_used);

pub static PART: Part = Part {
    settings: &[
        &CHECK_INTERVAL.spec,
        &CHECK_TIMEOUT.spec,
        &CHECK_MAX.spec,
        &IMMUNITY.spec,
        &FLUSH.spec,
        &REPLICATION.spec,
        &DELAY_LEVELS.spec,
    ],
    messages: &[
        "half",
        "half-ack",
        "end",
        "check",
        "check-reply",
        "send",
        "send-ack",
        "deliver",
        "ack",
        "send-back",
        "send-back-ack",
    ],
    routines: &[&producer::SEND, &consumer::CONSUME],
    actions: &["replay", route::FAIL_OVER],
    check,
    ..Part::EMPTY
};

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    action::refuse_order(route::FAIL_OVER, scenario)?;
    if (1..=MOST_LEVELS).contains(&scenario.get(&DELAY_LEVELS).len()) {
        return Ok(());
    }
    Err(Refusal::new("problem.level-count", &DELAY_LEVELS.spec).with("most", MOST_LEVELS))
}
