//! `publish = "kafka-transaction"`: a Kafka transaction beside the local one. They are still two commits.

use super::broker::partition_of;
use crate::cast::Role;
use crate::collections::Map;
use crate::kafka::client::{Call, Client};
use crate::kafka::coordinator::Coordinator;
use crate::kafka::sender::{Handle, call, calling, client};
use crate::kafka::settings::{COMMIT_ORDER, CommitOrder, PROTOCOL};
use crate::kafka::wire::{Payload, Verdict};
use crate::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Routine, Scope, Step};
use crate::shop::brokers::Letter;
use crate::shop::orders::Service;
use crate::shop::settings::ORDERS_INSTANCES;
use crate::shop::{Shop, local};
use crate::view::NodeView;

/// A producer has one transaction at a time, so orders that run side by side each take one from a pool.
#[derive(Clone, Hash)]
struct OrderService {
    service: Service,
    pool: Vec<Client>,
    /// The places in the pool that no order has.
    free: Map<usize, ()>,
}

pub fn install(shop: &mut Shop) {
    let place = match shop.scenario.get(&COMMIT_ORDER) {
        CommitOrder::DbFirst => &DB_FIRST,
        CommitOrder::KafkaFirst => &KAFKA_FIRST,
    };
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint
            .add(Role::Orders, OrderService { service: Service { place }, pool: Vec::new(), free: Map::default() });
    }
    shop.blueprint.add(Role::Coordinator, Coordinator::default()).system = "kafka";
}

impl Node for OrderService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.service.handle(input, ctx);
    }

    fn crash(&mut self, _: Loss) {
        self.pool.clear();
        self.free.clear();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.service.finished(finished, ctx);
        if let Some(handle) = finished.locals.find::<Handle>().filter(|_| finished.is(self.service.place)) {
            let client = &mut self.pool[handle.slot];
            self.free.insert(handle.slot, ());
            if !client.is_ready() {
                client.replace();
            }
        }
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        view.panels.extend(self.pool.first().map(crate::kafka::panels::client));
    }
}

fn take_producer(scope: &mut Scope) {
    let (OrderService { pool, free, .. }, ctx) = scope.split();
    let slot = free.pop_first().map_or(pool.len(), |(slot, ())| slot);
    if slot == pool.len() {
        let id = format!("{}-tx{slot}", ctx.me.usual_name());
        pool.push(Client::new(Some(id.into()), ctx.get(&PROTOCOL)));
    }
    scope.set(Handle {
        slot,
        reach: |scope, slot| {
            let (service, ctx) = scope.split::<OrderService>();
            (&mut service.pool[slot], ctx)
        },
    });
    if client(scope).0.is_ready() {
        scope.goto("kafka-begin");
    }
}

const TAKE_PRODUCER: Step = Step::plain("take-producer", take_producer);
const INIT: Step = calling("kafka-init", |scope| call(scope, Call::Init));
const BEGIN: Step = calling("kafka-begin", |scope| call(scope, Call::Begin));
const SEND: Step = calling("kafka-send", |scope| {
    let letter = Letter::new(scope.order(), scope);
    call(scope, Call::Send(partition_of(letter.order, scope), Payload::Letter(letter)));
})
.catch("roll-back");
const COMMIT: Step = calling("kafka-commit", |scope| call(scope, Call::End(Verdict::Commit))).catch("roll-back");
const RETURN: Step = Step::plain("return", |scope| scope.finish());
const SKIP_IF_ENDED: Step = Step::plain("check-open", |scope| {
    if client(scope).0.is_ready() {
        scope.finish();
    }
});
const ABORT: Step = calling("kafka-abort", |scope| call(scope, Call::End(Verdict::Abort)));

pub static DB_FIRST: Routine = Routine {
    name: "kafka-db-first",
    role: Role::Orders,
    steps: &[
        TAKE_PRODUCER,
        INIT,
        BEGIN,
        local::INSERT_ORDER.catch("roll-back"),
        SEND,
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        local::AFTER_COMMIT.catch("roll-back"),
        COMMIT,
        RETURN,
        local::ROLL_BACK,
        ABORT,
    ],
};

pub static KAFKA_FIRST: Routine = Routine {
    name: "kafka-kafka-first",
    role: Role::Orders,
    steps: &[
        TAKE_PRODUCER,
        INIT,
        BEGIN,
        local::INSERT_ORDER.catch("roll-back"),
        SEND,
        local::WORK.catch("roll-back"),
        COMMIT,
        local::COMMIT.catch("roll-back"),
        local::AFTER_COMMIT.catch("roll-back"),
        RETURN,
        local::ROLL_BACK,
        SKIP_IF_ENDED,
        ABORT,
    ],
};
