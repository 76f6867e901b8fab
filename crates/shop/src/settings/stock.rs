//! The keys of `[stock]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Refusal, Scenario, Setting, Shape, Value};
use halfwheel_sim::time::{MAX_DURATION, MINUTE, Millis};
use halfwheel_systems::kafka::{CommitMode, Isolation};
use halfwheel_systems::rocketmq::TagFilter;
use halfwheel_systems::rocketmq::config::DEFAULT_CONSUME_TIMEOUT;

use super::action::{ACTIONS, SCALE};
use super::common::MAX_INSTANCES;
use super::kafka::uses_ladder;
use super::rabbitmq::acks_manually;
use super::shop::{
    BROKER, BrokerProduct, Publish, delays_in_broker, has_stock, publishes_by, uses_broker,
};
use super::{action, code};

choices! {
    pub enum Dedupe {
        None = "none",
        UniqueKey = "unique-key",
        LookThenWrite = "look-then-write", LockThenWrite = "lock-then-write",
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
    pub(super) enum Retry { Broker = "broker", Ladder = "ladder" }
}

pub(crate) const ROCKETMQ_THREADS: u32 = 20;
/// The longest tag, or expression of tags.
pub(crate) const MAX_TAG_LENGTH: usize = 200;

pub static DEDUPE: Setting<Dedupe> =
    Setting::choice("stock.dedupe", Dedupe::NAMES).when(has_built_in_listener);

pub(crate) static DEDUPE_BY: Setting<DedupeBy> =
    Setting::choice("stock.dedupe_by", DedupeBy::NAMES).when(|scenario| {
        (has_built_in_listener(scenario) && scenario.get(&DEDUPE) != Dedupe::None)
            || code::reads(scenario, &DEDUPE_BY.spec)
    });

pub(crate) static KEY: Setting<KeyPlace> = Setting::choice("stock.key", KeyPlace::NAMES)
    .when(|scenario| dedupes_by(scenario, &[Dedupe::UniqueKey]));

pub(crate) static REDIS_TTL: Setting<Millis> = Setting::period("stock.redis_ttl")
    .or(5 * MINUTE)
    .real("EX")
    .when(|scenario| uses_redis(scenario) || code::reads(scenario, &REDIS_TTL.spec));

pub(crate) static DELETE_ON_ERROR: Setting<bool> =
    Setting::flag("stock.delete_on_error").when(|scenario| {
        dedupes_by(scenario, &[Dedupe::RedisFirst, Dedupe::RedisThenUniqueKey])
            || code::reads(scenario, &DELETE_ON_ERROR.spec)
    });

pub(crate) static INSTANCES: Setting<u32> =
    Setting::number("stock.instances", 1, MAX_INSTANCES).or(1).when(uses_broker);

pub(crate) static QUEUES: Setting<u32> =
    Setting::number("stock.queues", 1, 64).or(4).when(has_queues);

/// The listener threads of each instance. RocketMQ's client has a pool, and Spring AMQP and a Pulsar
/// listener have one thread. So does a Kafka consumer, always.
pub(crate) static THREADS: Setting<u32> = Setting::number("stock.threads", 1, 1_000)
    .or_else(|scenario| {
        Value::Number(if scenario.get(&BROKER).is_rocketmq() { ROCKETMQ_THREADS.into() } else { 1 })
    })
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

pub(super) static RETRY: Setting<Retry> =
    Setting::choice("stock.retry", Retry::NAMES).when(uses_broker);

pub(crate) static WAITS: Setting<Vec<Millis>> = Setting::new(
    "stock.ladder",
    Shape::List(&Shape::Duration { min: 1, max: MAX_DURATION as i64 }),
)
.or_else(|_| Value::List(vec![Value::Duration(10_000), Value::Duration(30_000)]))
.when(has_ladder);

pub(crate) static TAGS: Setting<String> = Setting::text("stock.tags")
    .or_else(|scenario| {
        Value::Text(
            code::listener(scenario).and_then(|listener| listener.tags).unwrap_or("*".into()),
        )
    })
    .real("selectorExpression")
    .when(|scenario| is_on_rocketmq(scenario) && scenario.get(&INSTANCE_TAGS).is_empty());
/// An expression for each instance, in place of `tags`.
pub(crate) static INSTANCE_TAGS: Setting<Vec<String>> =
    Setting::new("stock.instance_tags", Shape::List(&Shape::Text)).when(is_on_rocketmq);
pub(crate) static ORDERED: Setting<bool> = Setting::flag("stock.ordered")
    .or_else(|scenario| {
        Value::Flag(code::listener(scenario).is_some_and(|listener| listener.is_orderly))
    })
    .real("MessageListenerOrderly")
    .when(is_on_rocketmq);
pub(crate) static CONSUME_TIMEOUT: Setting<Millis> = Setting::new(
    "stock.consume_timeout",
    Shape::Duration { min: MINUTE as i64, max: MAX_DURATION as i64 },
)
.or(DEFAULT_CONSUME_TIMEOUT)
.real("consumeTimeout")
.when(|scenario| is_on_rocketmq(scenario) && !scenario.get(&ORDERED));
pub(crate) static OFFSET_COMMIT: Setting<CommitMode> =
    Setting::choice("stock.offset_commit", CommitMode::NAMES)
        .real("enable.auto.commit")
        .when(is_on_kafka);
pub(crate) static STATIC_MEMBER: Setting<bool> =
    Setting::flag("stock.static_member").real("group.instance.id").when(is_on_kafka);
pub(crate) static ISOLATION: Setting<Isolation> =
    Setting::choice("stock.isolation", Isolation::NAMES)
        .real("isolation.level")
        .when(|scenario| publishes_by(scenario, Publish::KafkaTransaction));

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
        &TAGS.spec,
        &INSTANCE_TAGS.spec,
        &ORDERED.spec,
        &CONSUME_TIMEOUT.spec,
        &OFFSET_COMMIT.spec,
        &STATIC_MEMBER.spec,
        &ISOLATION.spec,
    ],
    check: |scenario| check_service(scenario).and_then(|()| check_scaling(scenario)),
    ..Part::EMPTY
};

pub(crate) fn uses_redis(scenario: &Scenario) -> bool {
    dedupes_by(
        scenario,
        &[Dedupe::RedisFirst, Dedupe::RedisThenUniqueKey, Dedupe::UniqueKeyThenRedis],
    )
}

/// What each instance subscribes to. The last entry holds for any further instances.
pub(crate) fn tag_filters(scenario: &Scenario) -> Vec<TagFilter> {
    if !is_on_rocketmq(scenario) {
        return vec![TagFilter::default()];
    }
    let mut expressions = scenario.get(&INSTANCE_TAGS);
    if expressions.is_empty() {
        expressions.push(scenario.get(&TAGS));
    }
    expressions.iter().map(|expression| TagFilter::parse(expression)).collect()
}

pub(crate) fn is_on_rocketmq(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER).is_rocketmq()
}

pub(crate) fn is_on_kafka(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER) == BrokerProduct::Kafka
}

/// The timeout service's consumers have `threads` if that is given, and otherwise their own client's default.
pub(crate) fn given_threads(scenario: &Scenario) -> Option<u32> {
    scenario.keys.given(&THREADS.spec).map(|_| scenario.get(&THREADS))
}

pub(crate) fn has_ladder(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&RETRY) == Retry::Ladder
}

fn dedupes_by(scenario: &Scenario, policies: &[Dedupe]) -> bool {
    has_built_in_listener(scenario) && policies.contains(&scenario.get(&DEDUPE))
}

pub(crate) fn has_built_in_listener(scenario: &Scenario) -> bool {
    uses_broker(scenario) && code::listener(scenario).is_none()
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

/// The rules that hold for a `[[consumer]]` too.
pub(super) fn check_service(scenario: &Scenario) -> Result<(), Refusal> {
    let expressions = scenario.get(&INSTANCE_TAGS);
    if expressions.len() > MAX_INSTANCES as usize {
        return Err(Refusal::new("problem.too-many-instance-tags", &INSTANCE_TAGS.spec)
            .with("most", MAX_INSTANCES));
    }
    let given = expressions.into_iter().map(|expression| (expression, &INSTANCE_TAGS.spec));
    for (expression, spec) in given.chain([(scenario.get(&TAGS), &TAGS.spec)]) {
        // A single bar or a comma would be read as part of one tag, and match nothing.
        let is_malformed = expression
            .split("||")
            .any(|tag| tag.trim().is_empty() || tag.contains(['|', '｜', ',', '，']));
        if is_malformed || expression.len() > MAX_TAG_LENGTH {
            return Err(Refusal::new("problem.tag-expression", spec).with("most", MAX_TAG_LENGTH));
        }
    }
    Ok(())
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
