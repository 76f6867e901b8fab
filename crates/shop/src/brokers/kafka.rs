//! Kafka in the shop: a broker for each replica of the orders topic, and a consumer group for each service.

use halfwheel_sim::cast::{EntityId, Member, NodeId, Role};
use halfwheel_sim::kernel::{Blueprint, Ctx, Node, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::kafka::{
    BROKER_SESSION, Client, ClusterConfig, CommitMode, Consumer, ConsumerConfig, Coordinator,
    CoordinatorConfig, DEFAULT_RETRIES, Leader, LeaderConfig, Name, PUBLISH, Partition, Payload,
    ProducerRecord, Protocol, Subscription,
};
use halfwheel_systems::{Message, kafka, pulsar};

use super::Product;
use crate::intern::intern;
use crate::model::{FaultNames, Shop};
use crate::settings::consumer::Service;
use crate::settings::kafka::{
    ABORT_SCAN, ACKS, DEAD_LETTER_TOPIC, MAX_POLL_INTERVAL, MAX_POLL_RECORDS, MIN_IN_SYNC,
    PROTOCOL, ProtocolName, REPLICAS, RETRY_INTERVAL, SESSION_TIMEOUT, TRANSACTION_TIMEOUT,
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
        "begin",
        "begin-ack",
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
        "replicate",
    ],
    routines: &[(role::COORDINATOR, &kafka::SERVE), (role::COORDINATOR, &kafka::COMPLETE)],
    ..FaultNames::NONE
};

static SEND: Routine = Routine {
    name: "kafka-send-message",
    steps: &[Step::plain("send", |scope| {
        let message: Message = scope.var();
        let partition = partition_of(message.key, scope);
        let payload = Payload::Message(message);
        scope.set(ProducerRecord {
            name: "send",
            label: "kafka.publish",
            partition,
            payload,
            acks: scope.get(&ACKS),
        });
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

/// For a node that stands for whichever replica leads. Add it with [`add_replicated`].
pub fn leader_config(scenario: &Scenario) -> LeaderConfig {
    LeaderConfig {
        stands_for_replicas: scenario.get(&REPLICAS) > 1,
        ..LeaderConfig::new(protocol(scenario), COORDINATOR)
    }
}

/// Adds a node that, if there are replicas, is replaced when its session expires.
pub fn add_replicated<'b>(
    scenario: &Scenario,
    blueprint: &'b mut Blueprint,
    role: Role,
    node: impl Node + Clone,
) -> &'b mut Member {
    let member = blueprint.add(role, node);
    member.failover = (scenario.get(&REPLICAS) > 1).then_some(BROKER_SESSION);
    member
}

pub fn add_coordinator(scenario: &Scenario, blueprint: &mut Blueprint) {
    let config = CoordinatorConfig {
        protocol: protocol(scenario),
        transaction_timeout: scenario.get(&TRANSACTION_TIMEOUT),
        abort_scan: scenario.get(&ABORT_SCAN),
    };
    add_replicated(scenario, blueprint, COORDINATOR.role, Coordinator::new(config)).system =
        config.protocol.system;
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
        commit_mode: CommitMode::AfterBatch,
        has_dead_letter_topic: scenario.get(&DEAD_LETTER_TOPIC),
    }
}

fn subscription(role: Role, name: &'static str, settings: &Scenario) -> Subscription {
    Subscription {
        group: name,
        topic: "orders",
        partitions: settings.get(&settings::stock::QUEUES),
        isolation: settings.get(&settings::stock::ISOLATION),
        consumers: role,
        max_poll_records: settings.get(&MAX_POLL_RECORDS),
        session_timeout: settings.get(&SESSION_TIMEOUT),
        is_static: settings.get(&settings::stock::STATIC_MEMBER),
        dead_letters: if role == role::STOCK {
            DEAD_LETTERS
        } else {
            intern(&format!("{name}-{DEAD_LETTERS}"))
        },
        is_replayable: true,
        deliver_name: "deliver",
        commit_name: "ack",
    }
}

pub fn partition_of(order: EntityId, ctx: &Ctx) -> Partition {
    let of_stock = subscription(role::STOCK, role::name(role::STOCK), ctx.scenario());
    Partition { name: of_stock.partition_for(order), leader: BROKER }
}

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let mut leader = Leader::new(LeaderConfig::new(protocol(scenario), COORDINATOR));
    for Service { role, name, settings } in &shop.services {
        leader = leader.coordinating(
            subscription(*role, name, settings),
            settings.get(&settings::stock::INSTANCES),
        );
    }
    match scenario.get(&REPLICAS) {
        1 => shop.blueprint.add(BROKER.role, leader).system = "kafka",
        replicas => {
            let min_in_sync = scenario.get(&MIN_IN_SYNC).min(replicas);
            leader.install_cluster(
                ClusterConfig { brokers: BROKER.role, replicas: replicas as u8, min_in_sync },
                &mut shop.blueprint,
            );
        }
    }
    stock::add_instances(shop, |service @ Service { role, name, settings }, _| {
        Consumer::new(ConsumerConfig {
            retries: settings.get(&settings::stock::MAX_RETRIES).unwrap_or(DEFAULT_RETRIES),
            commit_mode: settings.get(&settings::stock::OFFSET_COMMIT),
            ..consumer_config(
                BROKER,
                subscription(*role, name, settings),
                stock::handler(service),
                settings,
            )
        })
    });
}
