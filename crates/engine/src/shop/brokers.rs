//! What the shop asks of the product in the middle: the values of `broker`.

use super::Shop;
use super::stock::{self, DEDUPE_BY, DedupeBy};
use crate::cast::{OrderId, Role};
use crate::kernel::{Ctx, Routine, Scope};
use crate::{Scenario, rocketmq};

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

static ROCKETMQ: Product = Product {
    install: |shop| {
        let group = rocketmq::Group::new(Role::Broker, Role::Stock, shop.scenario.get(&stock::INSTANCES));
        rocketmq::Broker::install(shop.scenario, &mut shop.blueprint, group);
        for instance in 0..group.members {
            let consumer = rocketmq::Consumer::new(shop.scenario, group, instance, stock::handler(shop.scenario));
            shop.blueprint.add(Role::Stock, consumer);
        }
    },
    send: &rocketmq::SEND,
};

pub fn product(_scenario: &Scenario) -> &'static Product {
    &ROCKETMQ
}

/// For a step: builds a new message about the routine's order, and sends it through the scenario's broker.
pub fn send(scope: &mut Scope) {
    scope.set(Letter::new(scope.order(), scope));
    scope.run(product(scope.scenario()).send);
}
