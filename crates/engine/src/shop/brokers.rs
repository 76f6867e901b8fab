//! What the shop asks of the product in the middle: the values of `broker`.

use super::Shop;
use super::judge::Fact;
use super::settings::{BROKER, Broker};
use super::stock::{self, DEDUPE_BY, DedupeBy};
use crate::cast::{OrderId, Role};
use crate::kernel::{Ctx, Routine, Scope};
use crate::{Scenario, acked, pulsar, rabbitmq, rocketmq};

/// A message about an order, as an application builds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Letter {
    pub order: OrderId,
    /// The message id, among this order's. Every copy that a broker or a client makes keeps it.
    pub id: u32,
}

impl Letter {
    /// A newly built message.
    pub fn new(order: OrderId, ctx: &Ctx) -> Self {
        // Ids that nobody reads are left at 0, so that they do not keep a search from merging equal worlds.
        let is_read = ctx.get(&DEDUPE_BY) == DedupeBy::MessageId;
        Self { order, id: if is_read { (ctx.now() * 32 + u64::from(ctx.me.instance)) as u32 } else { 0 } }
    }
}

pub struct Product {
    /// Adds the broker, and the stock service's instances, which run [`stock::handler`] for each delivery.
    pub install: fn(&mut Shop),
    /// Sends the local [`Letter`] as `send`, and returns on `send-ack` or throws. Any node can run it.
    pub send: &'static Routine,
}

/// A broker and the service that consumes from it.
#[derive(Clone, Copy, Hash)]
pub struct Group {
    pub broker: Role,
    pub consumers: Role,
    /// How many instances are connected at 0.
    pub members: u32,
}

impl Group {
    pub fn new(broker: Role, consumers: Role, members: u32) -> Self {
        Self { broker, consumers, members }
    }

    pub fn of_stock(scenario: &Scenario) -> Self {
        Self::new(Role::Broker, Role::Stock, scenario.get(&stock::INSTANCES))
    }

    /// `None` leaves it to the product.
    pub fn max_retries(self, scenario: &Scenario) -> Option<u32> {
        scenario.get(&stock::MAX_RETRIES).filter(|_| self.consumers == Role::Stock)
    }

    /// Shows the judge a dead letter. Only the stock service's excuse a missing deduction.
    pub fn park(self, order: OrderId, ctx: &mut Ctx) {
        if self.consumers == Role::Stock {
            Fact::Parked.of(order, ctx);
        }
    }

    /// A dead letter that has been sent on excuses nothing any more.
    pub fn unpark(self, order: OrderId, ctx: &mut Ctx) {
        if self.consumers == Role::Stock {
            Fact::Replayed.of(order, ctx);
        }
    }
}

static ROCKETMQ: Product = Product {
    install: |shop| {
        let (scenario, group) = (shop.scenario, Group::of_stock(shop.scenario));
        rocketmq::Broker::install(scenario, &mut shop.blueprint, group);
        stock::add_instances(shop, |instance| {
            rocketmq::Consumer::new(scenario, group, instance, stock::handler(scenario))
        });
    },
    send: &rocketmq::SEND,
};

static RABBITMQ: Product = Product { install: |shop| install_acked(shop, rabbitmq::rules), send: &rabbitmq::SEND };

static PULSAR: Product = Product { install: |shop| install_acked(shop, pulsar::rules), send: &pulsar::SEND };

fn install_acked(shop: &mut Shop, rules: fn(&Scenario, Group) -> acked::Rules) {
    let (rules, listener) = (rules(shop.scenario, Group::of_stock(shop.scenario)), stock::handler(shop.scenario));
    shop.blueprint.add(Role::Broker, acked::Broker::new(rules)).system = rules.words.system;
    stock::add_instances(shop, |instance| acked::Consumer::new(rules, instance, listener));
}

pub fn product(scenario: &Scenario) -> &'static Product {
    match scenario.get(&BROKER) {
        Broker::RabbitMq => &RABBITMQ,
        Broker::Pulsar => &PULSAR,
        Broker::Kafka => &crate::kafka::shop::PRODUCT,
        Broker::RocketMq5 | Broker::RocketMq4 => &ROCKETMQ,
    }
}

/// For a step: builds a new message about the routine's order, and sends it through the scenario's broker.
pub fn send(scope: &mut Scope) {
    scope.set(Letter::new(scope.order(), scope));
    scope.run(product(scope.scenario()).send);
}
