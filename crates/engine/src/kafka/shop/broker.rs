//! `broker = "kafka"`: one broker with the orders topic, and the stock service as a consumer group.

use crate::Scenario;
use crate::cast::{NodeId, OrderId, Role};
use crate::collections::Map;
use crate::kafka::consumer::{Config, Consumer, DEAD_LETTERS, USUAL_RETRIES};
use crate::kafka::fetch::Isolation;
use crate::kafka::group::{Group, Subscription};
use crate::kafka::leader::Leader;
use crate::kafka::publish::{Outbound, PUBLISH};
use crate::kafka::settings::ISOLATION;
use crate::kafka::wire::{Batch, OFFSETS_TOPIC, Partition, Payload};
use crate::kernel::{Ctx, Routine, Step};
use crate::scenario::action::Action;
use crate::shop::brokers::{Letter, Product};
use crate::shop::judge::Fact;
use crate::shop::{Shop, stock};

const BROKER: NodeId = Role::Broker.first();

pub static PRODUCT: Product = Product { install, send: &SEND };

fn subscription(scenario: &Scenario) -> Subscription {
    let (partitions, isolation) = (scenario.get(&stock::QUEUES), scenario.get(&ISOLATION));
    Subscription { group: "stock", topic: "orders", partitions, isolation, consumers: Role::Stock }
}

/// The order is the key, so that every message about one order goes to the same partition.
pub(super) fn partition_of(order: OrderId, ctx: &Ctx) -> Partition {
    let topic = subscription(ctx.scenario());
    Partition { name: topic.partition(order.0 % topic.partitions), leader: BROKER }
}

/// A broker that leads these groups' topics and coordinates the groups.
pub(super) fn leader_of(subscriptions: &[Subscription], instances: u32, scenario: &Scenario) -> Leader {
    let mut leader = Leader::default().hosting(OFFSETS_TOPIC, None, scenario).hosting(DEAD_LETTERS, None, scenario);
    for subscription in subscriptions {
        for index in 0..subscription.partitions {
            leader = leader.hosting(&subscription.partition(index), None, scenario);
        }
        leader.groups.push(Group::new(*subscription, instances));
    }
    leader
}

fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let (subscription, instances) = (subscription(scenario), scenario.get(&stock::INSTANCES));
    shop.blueprint.add(Role::Broker, leader_of(&[subscription], instances, scenario)).system = "kafka";
    let retries = scenario.get(&stock::MAX_RETRIES).unwrap_or(USUAL_RETRIES);
    let config =
        Config { broker: BROKER, subscription, listener: stock::handler(scenario), retries, auto_commit: true };
    stock::add_instances(shop, |_| Consumer::new(config));
}

static SEND: Routine = Routine {
    name: "kafka-send-letter",
    role: Role::Orders,
    steps: &[Step::plain("send", |scope| {
        let letter: Letter = scope.var();
        let partition = partition_of(letter.order, scope);
        scope.set(Outbound { name: "send", key: Some("kafka.publish"), partition, payload: Payload::Letter(letter) });
        scope.run(&PUBLISH);
    })],
};

impl Leader {
    /// An operator copies dead letters back to the orders topic, one for each order.
    pub(in crate::kafka) fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        let mut parked = Map::default();
        for (offset, record) in self.log(DEAD_LETTERS).read(Isolation::ReadUncommitted) {
            if let Payload::Letter(letter) = record.payload
                && action.covers(letter.order)
                && !self.replayed.contains(&offset)
            {
                self.replayed.push(offset);
                parked.insert(letter.order, letter);
            }
        }
        for &(order, letter) in parked.iter() {
            _ = self.log_mut(&partition_of(order, ctx).name).append(&Batch::bare(Payload::Letter(letter)), false);
            ctx.about(order).tell("kafka.replayed");
            Fact::Replayed.of(order, ctx);
        }
    }
}
