//! The keys of `[rocketmq]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use halfwheel_sim::time::{DAY, HOUR, MAX_DURATION, Millis, SECOND};
use halfwheel_systems::FAIL_OVER;
use halfwheel_systems::rocketmq::Version;
use halfwheel_systems::rocketmq::config::{
    DEFAULT_CHECK_MAX, DEFAULT_CHECK_TIMEOUT, DEFAULT_DELAY_LEVELS_IN_SECONDS,
    DEFAULT_FILE_RESERVED_TIME, TIMER_SLOTS,
};

use super::action;
use super::half_message::is_used as uses_half_messages;
use super::shop::{BROKER, BrokerProduct, DELAY, Delay, is_shop, uses_broker};
use super::timeouts::waits_by;

const MAX_LEVELS: usize = 64;

choices! {
    pub enum Flush { Async = "async", Sync = "sync" }
}

choices! {
    pub enum Replication { None = "none", Async = "async", Sync = "sync" }
}

pub static CHECK_INTERVAL: Setting<Millis> = Setting::period("rocketmq.check_interval")
    .or_else(|scenario| Value::Duration(version(scenario).default_check_interval() as i64))
    .real("transactionCheckInterval")
    .when(uses_half_messages);

pub static CHECK_TIMEOUT: Setting<Millis> = Setting::duration("rocketmq.check_timeout")
    .or(DEFAULT_CHECK_TIMEOUT)
    .real("transactionTimeOut")
    .when(uses_half_messages);

pub static CHECK_MAX: Setting<u32> = Setting::number("rocketmq.check_max", 0, 1_000_000)
    .or(DEFAULT_CHECK_MAX as u64)
    .real("transactionCheckMax")
    .when(uses_half_messages);

pub static IMMUNITY: Setting<Option<Millis>> = Setting::duration("rocketmq.immunity")
    .real("CHECK_IMMUNITY_TIME_IN_SECONDS")
    .when(uses_half_messages);

pub static FLUSH: Setting<Flush> =
    Setting::choice("rocketmq.flush", Flush::NAMES).real("flushDiskType").when(is_used);

pub static REPLICATION: Setting<Replication> =
    Setting::choice("rocketmq.replication", Replication::NAMES).real("brokerRole").when(is_used);

/// 4.x serves pulls at a slave whatever this says.
pub static SLAVE_READ: Setting<bool> =
    Setting::flag("rocketmq.slave_read").real("slaveReadEnable").when(|scenario| {
        is_used(scenario)
            && scenario.get(&REPLICATION) != Replication::None
            && version(scenario) == Version::V5
    });

pub static DELAY_LEVELS: Setting<Vec<Millis>> = Setting::new(
    "rocketmq.delay_levels",
    Shape::List(&Shape::Duration { min: 1, max: MAX_DURATION as i64 }),
)
.or_else(|_| {
    Value::List(
        DEFAULT_DELAY_LEVELS_IN_SECONDS
            .map(|seconds| Value::Duration((seconds * SECOND) as i64))
            .into(),
    )
})
.real("messageDelayLevel")
.when(is_used);

/// How long a file of the commit log takes to fill. Absent means a broker so quiet that it never
/// leaves its first file. The newest file is never deleted.
pub static FILE_FILLS_IN: Setting<Option<i64>> =
    Setting::period("rocketmq.file_fills_in").real("mappedFileSizeCommitLog").when(holds_delays);

pub static LOG_KEPT: Setting<i64> = Setting::duration("rocketmq.log_kept")
    .or(DEFAULT_FILE_RESERVED_TIME)
    .real("fileReservedTime")
    .when(closes_files);

/// The time of day at which old files are deleted. A run begins at midnight.
pub static DELETE_WHEN: Setting<i64> =
    Setting::new("rocketmq.delete_when", Shape::Duration { min: 0, max: DAY as i64 })
        .or(4 * HOUR)
        .real("deleteWhen")
        .when(closes_files);

/// How full the disk is, in percent. Above 90 a broker takes no more writes.
pub static DISK_USED: Setting<u32> = Setting::number("rocketmq.disk_used", 0, 90)
    .or(50)
    .real("diskMaxUsedSpaceRatio")
    .when(closes_files);
pub static PRECISION: Setting<i64> = Setting::period("rocketmq.timer_precision")
    .or(SECOND)
    .real("timerPrecisionMs")
    .when(uses_timer_messages);

pub static MAX_DELAY: Setting<i64> = Setting::period("rocketmq.timer_max_delay")
    .or(72 * HOUR)
    .real("timerMaxDelaySec")
    .when(uses_timer_messages);

pub static ROLL_WINDOW: Setting<i64> =
    Setting::number("rocketmq.timer_roll_window", 2, TIMER_SLOTS)
        .or(172_800)
        .real("timerRollWindowSlot")
        .when(uses_timer_messages);

pub static RECALL_ENABLED: Setting<bool> =
    Setting::flag("rocketmq.recall").real("recallMessageEnable").when(uses_timer_messages);

pub(super) static PART: Part = Part {
    settings: &[
        &CHECK_INTERVAL.spec,
        &CHECK_TIMEOUT.spec,
        &CHECK_MAX.spec,
        &IMMUNITY.spec,
        &FLUSH.spec,
        &REPLICATION.spec,
        &SLAVE_READ.spec,
        &DELAY_LEVELS.spec,
    ],
    check,
    ..Part::EMPTY
};

pub(super) static DELAYS_PART: Part = Part {
    settings: &[
        &PRECISION.spec,
        &MAX_DELAY.spec,
        &ROLL_WINDOW.spec,
        &RECALL_ENABLED.spec,
        &LOG_KEPT.spec,
        &FILE_FILLS_IN.spec,
        &DELETE_WHEN.spec,
        &DISK_USED.spec,
    ],
    check: check_delays,
    ..Part::EMPTY
};

pub fn is_used(scenario: &Scenario) -> bool {
    (uses_broker(scenario) && scenario.get(&BROKER).is_rocketmq())
        || (is_shop(scenario)
            && matches!(scenario.get(&DELAY), Delay::DelayLevel | Delay::TimerMessage))
}

pub fn version(scenario: &Scenario) -> Version {
    if scenario.get(&BROKER) == BrokerProduct::RocketMq4 { Version::V4 } else { Version::V5 }
}

fn holds_delays(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::DelayLevel) || waits_by(scenario, Delay::TimerMessage)
}

fn closes_files(scenario: &Scenario) -> bool {
    holds_delays(scenario) && scenario.get(&FILE_FILLS_IN).is_some()
}

fn uses_timer_messages(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::TimerMessage)
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    action::refuse_order(FAIL_OVER, scenario)?;
    if (1..=MAX_LEVELS).contains(&scenario.get(&DELAY_LEVELS).len()) {
        return Ok(());
    }
    Err(Refusal::new("problem.level-count", &DELAY_LEVELS.spec).with("most", MAX_LEVELS))
}

fn check_delays(scenario: &Scenario) -> Result<(), Refusal> {
    if uses_timer_messages(scenario) && version(scenario) != Version::V5 {
        return Err(Refusal::new("problem.timer-message-needs-5", &BROKER.spec));
    }
    Ok(())
}
