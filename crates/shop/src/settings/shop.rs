//! The keys that choose the shop's parts, and those of its orders.

use halfwheel_sim::cast::Roster;
use halfwheel_sim::choices;
use halfwheel_sim::collections::Map;
use halfwheel_sim::scenario::{List, Part, Refusal, Scenario, Setting, Value};
use halfwheel_sim::time::{MAX_DURATION, MINUTE, Millis, SECOND};
use halfwheel_spring::{Client, EntryKind, Use};

use super::code;
use super::common::{KIND, Kind, MAX_INSTANCES};
use super::kafka::{PROTOCOL, is_kafka};
use super::stock::MAX_TAG_LENGTH;

pub const MAX_ORDERS: u32 = 10_000;

choices! {
    pub enum Publish {
        HalfMessage = "half-message",
        SendThenWrite = "send-then-write",
        WriteThenSend = "write-then-send",
        SendInsideTransaction = "send-inside-transaction",
        Outbox = "outbox",
        KafkaTransaction = "kafka-transaction",
        TwoPhaseCommit = "2pc",
        Tcc = "tcc",
        Saga = "saga",
        None = "none",
    }
}

choices! {
    pub enum BrokerProduct {
        RocketMq5 = "rocketmq-5",
        RocketMq4 = "rocketmq-4",
        Kafka = "kafka",
        RabbitMq = "rabbitmq",
        Pulsar = "pulsar",
    }
}

choices! {
    pub enum Delay {
        None = "none",
        Wheel = "wheel",
        WheelAndZset = "wheel-and-zset",
        RedisZset = "redis-zset",
        DbPolling = "db-polling",
        DelayLevel = "delay-level",
        TimerMessage = "timer-message",
        TopicLadder = "topic-ladder",
        TtlDlx = "ttl-dlx",
        DelayPlugin = "delay-plugin",
        DeliverAfter = "deliver-after",
    }
}

choices! {
    /// How an order's local transaction ends.
    pub enum Local {
        Commit = "commit",
        Rollback = "rollback",
        Throw = "throw",
        CommitThenThrow = "commit-then-throw",
    }
}

impl BrokerProduct {
    /// Whether a topic is divided among consumers. Otherwise all of them share one queue.
    pub(crate) fn has_partitions(self) -> bool {
        !matches!(self, Self::RabbitMq | Self::Pulsar)
    }

    pub(crate) fn is_rocketmq(self) -> bool {
        matches!(self, Self::RocketMq5 | Self::RocketMq4)
    }
}

pub static PUBLISH: Setting<Publish> = Setting::choice("publish", Publish::NAMES)
    .when(|scenario| is_shop(scenario) && design_of_code(scenario).is_none())
    .or_else(|scenario| {
        let needs_another =
            code::own(scenario).is_some_and(|code| match scenario.keys.given(&BROKER.spec) {
                _ if code
                    .own_entry(&EntryKind::Relay)
                    .or(code.own_entry(&EntryKind::OutboxInsert))
                    .is_some() =>
                {
                    true
                }
                Some(_) => !scenario.get(&BROKER).is_rocketmq(),
                None => code.client() != Client::Any,
            });
        if needs_another { Publish::Outbox } else { Publish::HalfMessage }.into()
    });

pub static BROKER: Setting<BrokerProduct> =
    Setting::choice("broker", BrokerProduct::NAMES).when(broker_applies).or_else(|scenario| {
        match code::own(scenario).map_or(Client::Any, |code| code.client()) {
            _ if design(scenario) == Publish::KafkaTransaction => BrokerProduct::Kafka,
            _ if design(scenario) == Publish::HalfMessage => BrokerProduct::RocketMq5,
            Client::Kafka => BrokerProduct::Kafka,
            Client::Rabbit => BrokerProduct::RabbitMq,
            Client::Any => BrokerProduct::RocketMq5,
        }
        .into()
    });

pub static DELAY: Setting<Delay> =
    Setting::choice("delay", Delay::NAMES).when(is_shop).or_else(|scenario| {
        let awaits_timeout = [EntryKind::Timeout, EntryKind::Release]
            .iter()
            .any(|kind| code::defines(scenario, kind));
        match scenario.keys.given(&BROKER.spec).map(|_| scenario.get(&BROKER)) {
            _ if !awaits_timeout => Delay::None,
            Some(BrokerProduct::RocketMq4) => Delay::DelayLevel,
            _ => Delay::TtlDlx,
        }
        .into()
    });

pub(crate) static ORDERS_INSTANCES: Setting<u32> =
    Setting::number("orders.instances", 1, MAX_INSTANCES).or(1).when(is_shop);

pub static TIMEOUT_AFTER: Setting<Millis> =
    Setting::duration("timeouts.after").or(15 * MINUTE).when(uses_delay);

pub(crate) static TOLERANCE: Setting<Option<Millis>> =
    Setting::duration("timeouts.tolerance").when(uses_delay);

pub static ORDERS: List = List { name: "order", max_entries: MAX_ORDERS };

/// The order's label. Absent means the entry's letter: A for the first, B for the second.
pub static ORDER_ID: Setting<Option<String>> = Setting::text("order.id").when(is_shop);

pub static ORDER_AT: Setting<Millis> = Setting::duration("order.at").or(0).when(is_shop);
pub static PAY_AT: Setting<Option<Millis>> = Setting::duration("order.pay_at").when(is_shop);

pub(crate) static PAY_TAKES: Setting<Millis> = Setting::duration("order.pay_takes")
    .or(0)
    .when(is_shop)
    .when_entry(|_, order| order.given(&PAY_AT.spec).is_some());

pub(crate) static TIMEOUT: Setting<Millis> = Setting::duration("order.timeout")
    .when(uses_delay)
    .or_else(|scenario| Value::Duration(scenario.get(&TIMEOUT_AFTER) as i64));

pub(crate) static TAKES: Setting<Millis> = Setting::duration("order.takes").or(50).when(is_shop);
pub(crate) static LOCAL: Setting<Local> =
    Setting::choice("order.local", Local::NAMES).when(is_shop);

pub(crate) static RESEND_AT: Setting<Option<Millis>> =
    Setting::duration("order.resend_at").when(uses_broker);

pub(crate) static TAG: Setting<Option<String>> =
    Setting::text("order.tag").real("setTags").when(super::stock::is_on_rocketmq);
pub static COUNT: Setting<Option<u32>> =
    Setting::number("order.count", 1, MAX_ORDERS as i64).when(is_shop);

pub(crate) static EVERY: Setting<Millis> = Setting::duration("order.every")
    .or(SECOND)
    .when(is_shop)
    .when_entry(|scenario, order| scenario.get_in(order, &COUNT) > Some(1));

pub(super) static PART: Part = Part {
    settings: &[
        &PUBLISH.spec,
        &BROKER.spec,
        &DELAY.spec,
        &ORDERS_INSTANCES.spec,
        &TIMEOUT_AFTER.spec,
        &TOLERANCE.spec,
        &ORDER_ID.spec,
        &ORDER_AT.spec,
        &PAY_AT.spec,
        &PAY_TAKES.spec,
        &TIMEOUT.spec,
        &TAKES.spec,
        &LOCAL.spec,
        &RESEND_AT.spec,
        &TAG.spec,
        &COUNT.spec,
        &EVERY.spec,
    ],
    lists: &[&ORDERS],
    check,
};

pub fn is_shop(scenario: &Scenario) -> bool {
    scenario.get(&KIND) == Kind::Shop
}

/// How orders are placed: as the reader's `createOrder` does it, or else as `publish` says.
pub fn design(scenario: &Scenario) -> Publish {
    design_of_code(scenario).unwrap_or_else(|| scenario.get(&PUBLISH))
}

/// The design that has what the code's calls need. Code that needs only a broker is one of two writes.
fn design_of_code(scenario: &Scenario) -> Option<Publish> {
    let code = code::own(scenario)?;
    code.own_entry(&EntryKind::CreateOrder)?;
    let is_alone = scenario.keys.given(&PUBLISH.spec) == Some(&Publish::None.into());
    match |wanted| code.usage.has(wanted) {
        uses if uses(Use::HalfMessage) => Some(Publish::HalfMessage),
        uses if uses(Use::KafkaTransaction) => Some(Publish::KafkaTransaction),
        uses if uses(Use::Outbox) => Some(Publish::Outbox),
        uses if is_alone && !uses(Use::Send) => None,
        _ => Some(Publish::WriteThenSend),
    }
}

pub(crate) fn publishes_by(scenario: &Scenario, wanted: Publish) -> bool {
    is_shop(scenario) && design(scenario) == wanted
}

pub fn has_stock(scenario: &Scenario) -> bool {
    is_shop(scenario) && design(scenario) != Publish::None
}

/// Whether orders reach the stock service through a broker.
pub fn uses_broker(scenario: &Scenario) -> bool {
    is_shop(scenario)
        && !matches!(
            design(scenario),
            Publish::TwoPhaseCommit | Publish::Tcc | Publish::Saga | Publish::None
        )
}

pub(crate) fn uses_delay(scenario: &Scenario) -> bool {
    is_shop(scenario) && scenario.get(&DELAY) != Delay::None
}

/// Whether the delay store is a broker, from which the timeout service consumes.
pub(super) fn delays_in_broker(scenario: &Scenario) -> bool {
    uses_delay(scenario)
        && !matches!(
            scenario.get(&DELAY),
            Delay::Wheel | Delay::WheelAndZset | Delay::RedisZset | Delay::DbPolling
        )
}

/// The scenario's orders. With no `[[order]]` there is one, A.
pub(crate) fn roster(scenario: &Scenario) -> Roster {
    let mut roster = Roster::default();
    for (index, entry) in scenario.entries(&ORDERS).iter().enumerate() {
        let id = scenario.get_in(entry, &ORDER_ID).unwrap_or_else(|| Roster::letters(index));
        roster.add(id, scenario.get_in(entry, &COUNT));
    }
    if roster.is_empty() {
        roster.add(Roster::letters(0), None);
    }
    roster
}

/// Where no broker carries the orders, a `broker` that is given can still choose the version of a
/// RocketMQ delay store, or the default of `kafka.protocol`.
fn broker_applies(scenario: &Scenario) -> bool {
    if uses_broker(scenario) {
        return true;
    }
    if scenario.keys.given(&BROKER.spec).is_none() {
        return false;
    }
    match scenario.get(&BROKER) {
        BrokerProduct::RocketMq5 | BrokerProduct::RocketMq4 => super::rocketmq::is_used(scenario),
        BrokerProduct::Kafka | BrokerProduct::Pulsar => {
            is_kafka(scenario) && scenario.keys.given(&PROTOCOL.spec).is_none()
        }
        BrokerProduct::RabbitMq => false,
    }
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if !is_shop(scenario) {
        return Ok(());
    }
    let publish = design(scenario);
    let broker = scenario.get(&BROKER);
    let refuse_pairing =
        |reason| Err(Refusal::new(reason, &BROKER.spec).with("broker", broker.name()));
    if publish == Publish::HalfMessage && !broker.is_rocketmq() {
        return refuse_pairing("problem.half-message-needs-rocketmq");
    }
    if publish == Publish::KafkaTransaction && broker != BrokerProduct::Kafka {
        return refuse_pairing("problem.kafka-transaction-needs-kafka");
    }
    check_orders(scenario)
}

fn check_orders(scenario: &Scenario) -> Result<(), Refusal> {
    let mut total = 0;
    for (index, entry) in scenario.entries(&ORDERS).iter().enumerate() {
        let count = scenario.get_in(entry, &COUNT).unwrap_or(1);
        total += count;
        if scenario.get_in(entry, &TAG).is_some_and(|tag| tag.len() > MAX_TAG_LENGTH) {
            return Err(Refusal::new("problem.tag-too-long", &TAG.spec)
                .in_entry(index)
                .with("most", MAX_TAG_LENGTH));
        }
        if total > MAX_ORDERS {
            return Err(Refusal::new("problem.too-many-orders", &COUNT.spec)
                .in_entry(index)
                .with("most", MAX_ORDERS));
        }
        if scenario.get_in(entry, &ORDER_AT)
            + Millis::from(count - 1) * scenario.get_in(entry, &EVERY)
            > MAX_DURATION
        {
            return Err(Refusal::new("problem.orders-too-late", &EVERY.spec).in_entry(index));
        }
    }
    let roster = roster(scenario);
    let mut labels = Map::default();
    for order in roster.iter() {
        if labels.insert(roster.label(order), ()).is_some() {
            let refusal = Refusal::new("problem.same-order-id", &ORDER_ID.spec)
                .in_entry(roster.origin(order).0);
            return Err(refusal.with("id", roster.label(order)));
        }
    }
    Ok(())
}
