//! The keys of `[stock]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use halfwheel_sim::time::{MAX_DURATION, MINUTE, Millis};

use super::action;
use super::action::{ACTIONS, SCALE};
use super::common::MAX_INSTANCES;
use super::kafka::uses_ladder;
use super::rabbitmq::acks_manually;
use super::shop::{BROKER, BrokerProduct, delays_in_broker, has_stock, uses_broker};

choices! {
    pub enum Dedupe {
        None = "none",
        UniqueKey = "unique-key",
        LookThenWrite = "look-then-write",
        RedisFirst = "redis-first",
        RedisThenUniqueKey = "redis-then-unique-key",
        UniqueKeyThenRedis = "unique-key-then-redis",
    }
}

choices! {
    pub(crate) enum DedupeBy { EntityId = "order-id", MessageId = "message-id" }
}

choices! {
    /// Where in its transaction the handler inserts its unique key.
    pub(crate) enum KeyPlace { First = "first", Last = "last" }
}

choices! {
    /// Who tries a failed message again.
    enum Retry { Broker = "broker", Ladder = "ladder" }
}

pub static DEDUPE: Setting<Dedupe> =
    Setting::choice("stock.dedupe", Dedupe::NAMES).when(uses_broker);

pub(crate) static DEDUPE_BY: Setting<DedupeBy> =
    Setting::choice("stock.dedupe_by", DedupeBy::NAMES)
        .when(|scenario| uses_broker(scenario) && scenario.get(&DEDUPE) != Dedupe::None);

pub(crate) static KEY: Setting<KeyPlace> = Setting::choice("stock.key", KeyPlace::NAMES)
    .when(|scenario| dedupes_by(scenario, &[Dedupe::UniqueKey]));

pub(crate) static REDIS_TTL: Setting<Millis> =
    Setting::period("stock.redis_ttl").or(5 * MINUTE).real("EX").when(uses_redis);

pub(crate) static DELETE_ON_ERROR: Setting<bool> = Setting::flag("stock.delete_on_error")
    .when(|scenario| dedupes_by(scenario, &[Dedupe::RedisFirst, Dedupe::RedisThenUniqueKey]));

pub(crate) static INSTANCES: Setting<u32> =
    Setting::number("stock.instances", 1, MAX_INSTANCES).or(1).when(uses_broker);

pub(crate) static QUEUES: Setting<u32> =
    Setting::number("stock.queues", 1, 64).or(4).when(has_queues);

/// The listener threads of each instance. A Kafka consumer always has one.
pub(crate) static THREADS: Setting<u32> = Setting::number("stock.threads", 1, 1_000)
    .or(20)
    .real("consumeThreadMin")
    .when(has_thread_pool);

pub(crate) static TAKES: Setting<Millis> = Setting::duration("stock.takes").or(50).when(has_stock);
pub(crate) static LOOK_UP: Setting<bool> = Setting::flag("stock.look_up").when(uses_broker);
pub(crate) static EMAIL: Setting<bool> = Setting::flag("stock.email").when(uses_broker);

/// The units in stock at the start. Absent means that stock never runs out.
pub static UNITS: Setting<Option<i64>> =
    Setting::number("stock.units", 0, 1_000_000).when(has_stock);

/// How many times the broker retries a failed message. Absent means the broker's own default.
pub(crate) static MAX_RETRIES: Setting<Option<u32>> =
    Setting::number("stock.max_retries", 0, 1_000_000)
        .real("maxReconsumeTimes")
        .when(broker_retries);

static RETRY: Setting<Retry> = Setting::choice("stock.retry", Retry::NAMES).when(uses_broker);

pub(crate) static WAITS: Setting<Vec<Millis>> = Setting::new(
    "stock.ladder",
    Shape::List(&Shape::Duration { min: 1, max: MAX_DURATION as i64 }),
)
.or_else(|_| Value::List(vec![Value::Duration(10_000), Value::Duration(30_000)]))
.when(has_ladder);

pub(super) static PART: Part = Part {
    settings: &[
        &DEDUPE.spec,
        &DEDUPE_BY.spec,
        &KEY.spec,
        &REDIS_TTL.spec,
        &DELETE_ON_ERROR.spec,
        &INSTANCES.spec,
        &QUEUES.spec,
        &THREADS.spec,
        &TAKES.spec,
        &LOOK_UP.spec,
        &EMAIL.spec,
        &UNITS.spec,
        &MAX_RETRIES.spec,
        &RETRY.spec,
        &WAITS.spec,
    ],
    check: check_scaling,
    ..Part::EMPTY
};

pub(crate) fn uses_redis(scenario: &Scenario) -> bool {
    dedupes_by(
        scenario,
        &[Dedupe::RedisFirst, Dedupe::RedisThenUniqueKey, Dedupe::UniqueKeyThenRedis],
    )
}

pub(crate) fn has_ladder(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&RETRY) == Retry::Ladder
}

fn dedupes_by(scenario: &Scenario, policies: &[Dedupe]) -> bool {
    uses_broker(scenario) && policies.contains(&scenario.get(&DEDUPE))
}

fn has_queues(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER).has_partitions()
}

/// The timeout service's consumers have the same number of threads, so a `threads` that is given
/// applies to them too.
fn has_thread_pool(scenario: &Scenario) -> bool {
    let is_given = scenario.keys.given(&THREADS.spec).is_some();
    (uses_broker(scenario) && scenario.get(&BROKER) != BrokerProduct::Kafka)
        || (is_given && delays_in_broker(scenario) && !uses_ladder(scenario))
}

/// RabbitMQ forgets a message that is acknowledged automatically, and so never sends it again.
fn broker_retries(scenario: &Scenario) -> bool {
    uses_broker(scenario)
        && (scenario.get(&BROKER) != BrokerProduct::RabbitMq || acks_manually(scenario))
}

fn check_scaling(scenario: &Scenario) -> Result<(), Refusal> {
    for (index, entry) in scenario.entries(&ACTIONS).iter().enumerate() {
        let scales =
            entry.given(&action::DO.spec).is_some() && scenario.get_in(entry, &action::DO) == SCALE;
        if scales != entry.given(&action::INSTANCES.spec).is_some() {
            return Err(
                Refusal::new("problem.scale-needs-instances", &action::DO.spec).in_entry(index)
            );
        }
    }
    action::refuse_order(SCALE, scenario)
}
