//! Kafka in the shop: one broker with the orders topic, and the stock service as a consumer group.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Blueprint, Ctx, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::kafka::{
    Client, Consumer, ConsumerConfig, Coordinator, CoordinatorConfig, DEFAULT_RETRIES, Leader,
    LeaderConfig, Name, PUBLISH, Partition, Payload, ProducerRecord, Protocol, Subscription,
};
use halfwheel_systems::{Message, kafka, pulsar};

use super::Product;
use crate::model::{FaultNames, Shop};
use crate::settings::kafka::{
    ABORT_SCAN, ISOLATION, MAX_POLL_INTERVAL, MAX_POLL_RECORDS, PROTOCOL, ProtocolName, REPLICAS,
    RETRY_INTERVAL, TRANSACTION_TIMEOUT,
};
use crate::{role, settings, stock};

const BROKER: NodeId = role::BROKER.first();
const COORDINATOR: NodeId = role::COORDINATOR.first();
pub const DEAD_LETTERS: &str = "dead-letters";

pub(super) static PRODUCT: Product = Product { install, send: |scope| scope.run(&SEND) };

pub static NAMES: FaultNames = FaultNames {
    messages: &[
        "init",
        "init-ack",
        "add-partition",
        "verify-partition",
        "partition-ack",
        "send",
        "send-ack",
        "send-offsets",
        "offsets-ack",
        "end",
        "end-ack",
        "marker",
        "marker-ack",
        "fetch",
        "records",
        "fetch-offset",
        "committed-offset",
        "commit-offsets",
        "deliver",
        "ack",
        "dead-letter",
        "forward",
    ],
    routines: &[(role::COORDINATOR, &kafka::SERVE), (role::COORDINATOR, &kafka::COMPLETE)],
};

static SEND: Routine = Routine {
    name: "kafka-send-message",
    steps: &[Step::plain("send", |scope| {
        let message: Message = scope.var();
        let partition = partition_of(message.key, scope);
        let payload = Payload::Message(message);
        scope.set(ProducerRecord { name: "send", label: "kafka.publish", partition, payload });
        scope.run(&PUBLISH);
    })],
};

pub fn protocol(scenario: &Scenario) -> &'static Protocol {
    match scenario.get(&PROTOCOL) {
        ProtocolName::V2 => &kafka::V2,
        ProtocolName::Classic => &kafka::CLASSIC,
        ProtocolName::Pulsar => &pulsar::TRANSACTIONS,
    }
}

pub fn leader_config(scenario: &Scenario) -> LeaderConfig {
    LeaderConfig::new(protocol(scenario), COORDINATOR, scenario.get(&REPLICAS))
}

pub fn add_coordinator(scenario: &Scenario, blueprint: &mut Blueprint) {
    let config = CoordinatorConfig {
        protocol: protocol(scenario),
        transaction_timeout: scenario.get(&TRANSACTION_TIMEOUT),
        abort_scan: scenario.get(&ABORT_SCAN),
    };
    blueprint.add(COORDINATOR.role, Coordinator::new(config)).system = config.protocol.system;
}

pub fn client(transactional_id: Option<Name>, scenario: &Scenario) -> Client {
    Client::new(transactional_id, protocol(scenario), COORDINATOR)
}

/// A consumer with Spring's default retries, which commits after each batch.
pub fn consumer_config(
    broker: NodeId,
    subscription: Subscription,
    listener: &'static Routine,
    scenario: &Scenario,
) -> ConsumerConfig {
    ConsumerConfig {
        broker,
        subscription,
        listener,
        retries: DEFAULT_RETRIES,
        retry_interval: scenario.get(&RETRY_INTERVAL),
        max_poll_interval: scenario.get(&MAX_POLL_INTERVAL),
        auto_commit: false,
    }
}

fn subscription(scenario: &Scenario) -> Subscription {
    Subscription {
        group: role::name(role::STOCK),
        topic: "orders",
        partitions: scenario.get(&settings::stock::QUEUES),
        isolation: scenario.get(&ISOLATION),
        consumers: role::STOCK,
        max_poll_records: scenario.get(&MAX_POLL_RECORDS),
        dead_letters: DEAD_LETTERS,
        is_replayable: true,
        deliver_name: "deliver",
        commit_name: "ack",
    }
}

pub fn partition_of(order: EntityId, ctx: &Ctx) -> Partition {
    Partition { name: subscription(ctx.scenario()).partition_for(order), leader: BROKER }
}

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let subscription = subscription(scenario);
    let members = scenario.get(&settings::stock::INSTANCES);
    let leader = Leader::new(leader_config(scenario)).coordinating(subscription, members);
    shop.blueprint.add(BROKER.role, leader).system = "kafka";
    let config = ConsumerConfig {
        retries: scenario.get(&settings::stock::MAX_RETRIES).unwrap_or(DEFAULT_RETRIES),
        auto_commit: true,
        ..consumer_config(BROKER, subscription, stock::handler(scenario), scenario)
    };
    stock::add_instances(shop, |_| Consumer::new(config));
}
