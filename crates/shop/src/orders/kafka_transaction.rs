//! `publish = "kafka-transaction"`: a Kafka transaction beside the local one. They are still two
//! commits.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Scope};
use halfwheel_sim::view::NodeView;
use halfwheel_systems::kafka::sender::ClientHandle;
use halfwheel_systems::kafka::{Client, client_panel};

use super::{OrderService, PLACE};
use crate::model::{FaultNames, Shop};
use crate::settings::shop::ORDERS_INSTANCES;
use crate::{brokers, role};

/// A producer has one transaction at a time, so orders that run side by side each take one from a
/// pool.
#[derive(Clone, Hash)]
struct KafkaOrderService {
    service: OrderService,
    pool: Vec<Client>,
    /// The places in the pool that no order has.
    free: Map<usize, ()>,
}

pub fn install(shop: &mut Shop) {
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(
            role::ORDERS,
            KafkaOrderService {
                service: OrderService { place: &PLACE },
                pool: Vec::new(),
                free: Map::default(),
            },
        );
    }
    brokers::kafka::add_coordinator(shop.scenario, &mut shop.blueprint);
}

impl Node for KafkaOrderService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.service.handle(input, ctx);
    }

    fn crash(&mut self, _: Loss) {
        self.pool.clear();
        self.free.clear();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.service.finished(finished, ctx);
        if let Some(handle) =
            finished.locals.find::<ClientHandle>().filter(|_| finished.is(self.service.place))
        {
            let client = &mut self.pool[handle.slot];
            self.free.insert(handle.slot, ());
            if !client.is_ready() {
                client.replace();
            }
        }
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        view.panels.extend(self.pool.first().map(client_panel));
    }
}

/// Gives the routine a producer, for as long as it runs.
pub fn take_producer(scope: &mut Scope) {
    let (KafkaOrderService { pool, free, .. }, ctx) = scope.split();
    let slot = free.pop_first().map_or(pool.len(), |(slot, ())| slot);
    if slot == pool.len() {
        let id = format!("{}-tx{slot}", role::default_name(ctx.me));
        pool.push(brokers::kafka::client(Some(id.into()), ctx.scenario()));
    }
    scope.set(ClientHandle {
        slot,
        reach: |scope, slot| {
            let (service, ctx) = scope.split::<KafkaOrderService>();
            (&mut service.pool[slot], ctx)
        },
    });
}

pub static NAMES: FaultNames = FaultNames {
    java_steps: &[(
        role::ORDERS,
        &["kafka-init", "kafka-begin", "kafka-send", "kafka-commit", "kafka-abort"],
    )],
    ..FaultNames::NONE
};
