//! `publish = "kafka-transaction"`: a Kafka transaction beside the local one. They are still two
//! commits.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Routine, Scope, Step};
use halfwheel_sim::view::NodeView;
use halfwheel_systems::kafka::sender::{ClientHandle, call, calling, client};
use halfwheel_systems::kafka::{Call, Client, Payload, TransactionResult, client_panel};

use super::OrderService;
use crate::brokers::kafka::partition_of;
use crate::model::{FaultNames, Shop, local, order_message};
use crate::settings::kafka::{COMMIT_ORDER, CommitOrder};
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
    let place = match shop.scenario.get(&COMMIT_ORDER) {
        CommitOrder::DbFirst => &DB_FIRST,
        CommitOrder::KafkaFirst => &KAFKA_FIRST,
    };
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(
            role::ORDERS,
            KafkaOrderService {
                service: OrderService { place },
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

fn take_producer(scope: &mut Scope) {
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
    if client(scope).0.is_ready() {
        scope.goto("kafka-begin");
    }
}

const TAKE_PRODUCER: Step = Step::plain("take-producer", take_producer);
const INIT: Step = calling("kafka-init", |scope| call(scope, Call::Init));
const BEGIN: Step = calling("kafka-begin", |scope| call(scope, Call::Begin));
const SEND: Step = calling("kafka-send", |scope| {
    let message = order_message(scope.entity(), scope);
    call(scope, Call::Send(partition_of(message.key, scope), Payload::Message(message)));
})
.catch("roll-back");
const COMMIT: Step =
    calling("kafka-commit", |scope| call(scope, Call::End(TransactionResult::Commit)))
        .catch("roll-back");
const RETURN: Step = Step::plain("return", |scope| scope.finish());
const SKIP_IF_ENDED: Step = Step::plain("check-open", |scope| {
    if client(scope).0.is_ready() {
        scope.finish();
    }
});
const ABORT: Step =
    calling("kafka-abort", |scope| call(scope, Call::End(TransactionResult::Abort)));

static DB_FIRST: Routine = Routine {
    name: "kafka-db-first",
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

static KAFKA_FIRST: Routine = Routine {
    name: "kafka-kafka-first",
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

pub static NAMES: FaultNames = FaultNames {
    routines: &[(role::ORDERS, &DB_FIRST), (role::ORDERS, &KAFKA_FIRST)],
    ..FaultNames::NONE
};
