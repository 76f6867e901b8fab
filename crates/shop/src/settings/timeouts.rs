//! The keys of `[timeouts]` that belong to the service and its mechanisms.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape};
use halfwheel_sim::time::{MAX_DURATION, Millis, SECOND};

use super::common::MAX_INSTANCES;
use super::shop::{DELAY, Delay, MAX_ORDERS, is_shop, uses_delay};

const MAX_ADDS: usize = 16;

choices! {
    /// What keeps a cancellation from overwriting a payment.
    pub enum Guard {
        ConditionalUpdate = "conditional-update",
        LookThenWrite = "look-then-write",
        None = "none",
    }
}

choices! {
    /// How a poller makes a member of the sorted set its own.
    pub enum Claim { Zrem = "zrem", None = "none", Lua = "lua", Lease = "lease" }
}

choices! {
    pub enum ZsetMember { EntityId = "order-id", TaskId = "task-id" }
}

choices! {
    /// How many queues hold the messages that are waiting to expire.
    pub enum Queues { One = "one", PerDelay = "per-delay" }
}

choices! {
    /// The type of the queue that expired messages are dead-lettered to. Classic is RabbitMQ's
    /// default.
    pub enum Target { Classic = "classic", Quorum = "quorum" }
}

pub static INSTANCES: Setting<u32> =
    Setting::number("timeouts.instances", 1, MAX_INSTANCES).or(1).when(uses_delay);

pub static GUARD: Setting<Guard> = Setting::choice("timeouts.guard", Guard::NAMES).when(uses_delay);

pub static POLL_EVERY: Setting<Millis> =
    Setting::period("timeouts.poll_every").or(SECOND).when(polls);

pub static BATCH: Setting<u32> =
    Setting::number("timeouts.batch", 1, MAX_ORDERS as i64).or(100).real("LIMIT").when(polls);

pub static CLAIM: Setting<Claim> =
    Setting::choice("timeouts.claim", Claim::NAMES).when(polls_redis);

pub static LEASE: Setting<Millis> = Setting::period("timeouts.lease")
    .or(30 * SECOND)
    .when(|scenario| polls_redis(scenario) && scenario.get(&CLAIM) == Claim::Lease);

/// When an order is added to the sorted set again. Each time counts from the order's `at`.
pub static ADD_AGAIN: Setting<Vec<Millis>> = Setting::new(
    "timeouts.add_again",
    Shape::List(&Shape::Duration { min: 0, max: MAX_DURATION as i64 }),
)
.when(polls_redis);

pub static MEMBER: Setting<ZsetMember> = Setting::choice("timeouts.member", ZsetMember::NAMES)
    .when(|scenario| polls_redis(scenario) && !scenario.get(&ADD_AGAIN).is_empty());

/// The delay level to send with. Absent means the shortest that is not early. The client takes any
/// `int`.
pub static LEVEL: Setting<Option<i64>> =
    Setting::number("timeouts.level", i32::MIN as i64, i32::MAX as i64)
        .real("setDelayTimeLevel")
        .when(|scenario| waits_by(scenario, Delay::DelayLevel));

pub static TARGET: Setting<Target> = Setting::choice("timeouts.target", Target::NAMES)
    .real("x-queue-type")
    .when(|scenario| waits_by(scenario, Delay::TtlDlx));

pub static QUEUES: Setting<Queues> = Setting::choice("timeouts.queues", Queues::NAMES)
    .when(|scenario| waits_by(scenario, Delay::TtlDlx));

pub(super) static PART: Part = Part {
    settings: &[
        &INSTANCES.spec,
        &GUARD.spec,
        &POLL_EVERY.spec,
        &BATCH.spec,
        &CLAIM.spec,
        &LEASE.spec,
        &ADD_AGAIN.spec,
        &MEMBER.spec,
        &LEVEL.spec,
        &QUEUES.spec,
        &TARGET.spec,
    ],
    check,
    ..Part::EMPTY
};

pub fn waits_by(scenario: &Scenario, mechanism: Delay) -> bool {
    is_shop(scenario) && scenario.get(&DELAY) == mechanism
}

fn polls_redis(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::RedisZset)
}

fn polls(scenario: &Scenario) -> bool {
    polls_redis(scenario) || waits_by(scenario, Delay::DbPolling)
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if scenario.get(&ADD_AGAIN).len() > MAX_ADDS {
        return Err(Refusal::new("problem.too-many-adds", &ADD_AGAIN.spec).with("most", MAX_ADDS));
    }
    Ok(())
}
