//! RocketMQ in the shop: as the broker of orders, and as the store of timeouts.

use std::sync::Arc;

use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{Exception, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::{FAULTS, NODE};
use halfwheel_spring::Use;
use halfwheel_systems::rocketmq::config::{
    DEFAULT_CONSUME_TIMEOUT, DEFAULT_MAX_RETRIES, DEFAULT_QUEUES,
};
use halfwheel_systems::rocketmq::{
    Accepted, Broker, BrokerConfig, Cluster, Consumer, GroupConfig, RetentionConfig, TagFilter,
    TimerConfig, TopicConfig, TransactionConfig, Version,
};
use halfwheel_systems::{FAIL_OVER, rocketmq};

use super::Product;
use crate::intern::intern;
use crate::model::{FaultNames, Outgoing, Shop};
use crate::settings::action;
use crate::settings::action::ACTIONS;
use crate::settings::code::{self, ORDER_TOPIC};
use crate::settings::consumer::Service;
use crate::settings::half_message::{producer_group, starts_with_route};
use crate::settings::rocketmq::{
    CHECK_INTERVAL, CHECK_MAX, CHECK_TIMEOUT, DELAY_LEVELS, DELETE_WHEN, DISK_USED, FILE_FILLS_IN,
    FLUSH, Flush, IMMUNITY, LOG_KEPT, MAX_DELAY, PRECISION, RECALL_ENABLED, REPLICATION,
    ROLL_WINDOW, Replication, SLAVE_READ, is_used, version,
};
use crate::settings::shop::{BROKER, Delay, uses_broker};
use crate::settings::stock::{
    CONSUME_TIMEOUT, ORDERED, ROCKETMQ_THREADS, given_threads, tag_filters,
};
use crate::settings::timeouts::waits_by;
use crate::{role, settings, stock};

pub const TIMEOUT_TOPIC: &str = "TIMEOUT_TOPIC";
const DELAY_REFUSED: Exception = Exception("exception.delay-refused");

pub(super) static PRODUCT: Product = Product { install, send: |scope| scope.run(&SEND) };

pub static NAMES: FaultNames = FaultNames {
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
        "retry-send",
        "retry-send-ack",
    ],
    ..FaultNames::NONE
};

static SEND: Routine = Routine {
    name: "rocketmq-send",
    steps: &[Step::plain("send", |scope| {
        let cluster = cluster(role::BROKER, scope.scenario());
        let outgoing = scope.locals().find::<Outgoing>();
        match outgoing.map_or((ORDER_TOPIC, None), |outgoing| (outgoing.topic, outgoing.time)) {
            (topic, Some(time)) => rocketmq::send_later(scope, cluster, topic, scope.var(), time)
                .tell("java.sent-later")
                .with("topic", topic),
            (ORDER_TOPIC, None) => {
                rocketmq::send(scope, cluster, ORDER_TOPIC, scope.var()).tell("rocketmq.send")
            }
            (topic, None) => rocketmq::send(scope, cluster, topic, scope.var())
                .tell("java.sent")
                .with("topic", topic),
        };
    })
    .then(|scope| {
        let is_delayed =
            scope.locals().find::<Outgoing>().is_some_and(|outgoing| outgoing.time.is_some());
        if is_delayed && !scope.reply::<Accepted>().0 {
            scope.throw(DELAY_REFUSED);
        }
    })],
};

/// The cluster whose master has this role. A run has at most one slave, which follows the shop's
/// broker if that is RocketMQ, and otherwise the delay store.
pub fn cluster(master: Role, scenario: &Scenario) -> Cluster {
    let single = Cluster::single(master.first());
    if scenario.get(&REPLICATION) == Replication::None || !is_used(scenario) {
        return single;
    }
    let carries_orders = uses_broker(scenario) && scenario.get(&BROKER).is_rocketmq();
    if carries_orders != (master == role::BROKER) {
        return single;
    }
    let actions = scenario.entries(&ACTIONS).iter();
    let fail_overs = actions.filter(|entry| scenario.get_in(entry, &action::DO) == FAIL_OVER);
    let fails_over_at = fail_overs.map(|entry| scenario.get_in(entry, &action::AT)).min();
    let is_slave_readable = scenario.get(&SLAVE_READ) || version(scenario) == Version::V4;
    Cluster { slave: Some(role::BROKER_SLAVE.first()), fails_over_at, is_slave_readable, ..single }
}

/// The configuration that the shop's broker and the delay store have in common.
fn base_config(master: Role, scenario: &Scenario) -> BrokerConfig {
    let cluster = cluster(master, scenario);
    let flushes_synchronously = scenario.get(&FLUSH) == Flush::Sync;
    let targets_master =
        |fault| scenario.get_in(fault, &NODE).is_some_and(|node| node == role::name(master));
    let has_fault = scenario.entries(&FAULTS).iter().any(targets_master);
    BrokerConfig {
        flushes_synchronously,
        replicates_synchronously: scenario.get(&REPLICATION) == Replication::Sync,
        delay_levels: scenario.get(&DELAY_LEVELS),
        shows_commit_log: cluster.slave.is_some() || flushes_synchronously || has_fault,
        ..BrokerConfig::new(cluster, version(scenario))
    }
}

/// An orderly listener retries for ever unless it is given a limit.
fn group(Service { role, name, settings }: &Service) -> GroupConfig {
    let is_orderly = settings.get(&ORDERED);
    GroupConfig {
        name,
        consumers: *role,
        members: settings.get(&settings::stock::INSTANCES),
        topics: vec![code::topic(settings).map_or(ORDER_TOPIC, |topic| intern(&topic))],
        retry_topic: intern(&format!("%RETRY%{name}")),
        dead_letter_topic: intern(&format!("%DLQ%{name}")),
        max_retries: settings.get(&settings::stock::MAX_RETRIES).unwrap_or(if is_orderly {
            u32::MAX
        } else {
            DEFAULT_MAX_RETRIES
        }),
        threads: settings.get(&settings::stock::THREADS),
        consume_timeout: settings.get(&CONSUME_TIMEOUT),
        is_orderly,
        tags: tag_filters(settings),
    }
}

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let transactions = TransactionConfig {
        producers: producer_group(scenario).into(),
        check_interval: scenario.get(&CHECK_INTERVAL),
        check_timeout: scenario.get(&CHECK_TIMEOUT),
        check_max: scenario.get(&CHECK_MAX),
        immunity: scenario.get(&IMMUNITY),
        without_route: Vec::from_iter((!starts_with_route(scenario)).then_some(role::ORDERS)),
    };
    let groups: Vec<_> = shop.services.iter().map(group).collect();
    let mut topics = vec![ORDER_TOPIC];
    for topic in groups.iter().flat_map(|group| &group.topics) {
        if !topics.contains(topic) {
            topics.push(topic);
        }
    }
    let queues = scenario.get(&settings::stock::QUEUES) as u8;
    let config = Arc::new(BrokerConfig {
        topics: topics.into_iter().map(|name| TopicConfig { name, queues }).collect(),
        groups,
        timer: code::uses(scenario, Use::Timer).then(|| timer_config(scenario)),
        transactions,
        ..base_config(role::BROKER, scenario)
    });
    Broker::install(&config, &mut shop.blueprint);
    stock::add_instances(shop, |service, node| {
        Consumer::new(&config, node, stock::handler(service))
    });
}

fn timer_config(scenario: &Scenario) -> TimerConfig {
    TimerConfig {
        precision: scenario.get(&PRECISION),
        max_delay: scenario.get(&MAX_DELAY),
        roll_window: scenario.get(&ROLL_WINDOW),
        allows_recall: scenario.get(&RECALL_ENABLED),
    }
}

/// The broker to which the timeout service sends delayed messages for itself.
pub fn delay_store_config(scenario: &Scenario) -> BrokerConfig {
    let group = GroupConfig {
        name: role::name(role::TIMEOUTS),
        consumers: role::TIMEOUTS,
        members: scenario.get(&settings::timeouts::INSTANCES),
        topics: vec![TIMEOUT_TOPIC],
        retry_topic: "%RETRY%timeouts",
        dead_letter_topic: "%DLQ%timeouts",
        max_retries: DEFAULT_MAX_RETRIES,
        threads: given_threads(scenario).unwrap_or(ROCKETMQ_THREADS),
        consume_timeout: DEFAULT_CONSUME_TIMEOUT,
        is_orderly: false,
        tags: vec![TagFilter::default()],
    };
    let retention = scenario.get(&FILE_FILLS_IN).map(|file_fills_in| RetentionConfig {
        file_fills_in,
        reserved_time: scenario.get(&LOG_KEPT),
        delete_when: scenario.get(&DELETE_WHEN),
        disk_used: scenario.get(&DISK_USED),
    });
    BrokerConfig {
        topics: vec![TopicConfig { name: TIMEOUT_TOPIC, queues: DEFAULT_QUEUES }],
        groups: vec![group],
        timer: waits_by(scenario, Delay::TimerMessage).then(|| timer_config(scenario)),
        retention,
        shows_delay_levels: waits_by(scenario, Delay::DelayLevel),
        ..base_config(role::DELAY_STORE, scenario)
    }
}
