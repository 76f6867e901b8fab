//! `publish = "half-message"`: RocketMQ's transactional message, as the application writes it.

mod check;
mod place;

use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek};
use halfwheel_sim::time::Millis;
use halfwheel_systems::database::{Database, DatabaseConfig};
use halfwheel_systems::rocketmq::TransactionProducer;

use crate::brokers::rocketmq::cluster;
use crate::model::tables::ORDERS;
use crate::model::{FaultNames, Shop};
use crate::orders::{OrderRequest, OrderService};
use crate::settings::half_message::{
    ANSWER, AnswerTime, CHECK, Check, STRANGER, Stranger, TransactionLog, log, starts_with_route,
};
use crate::settings::rocketmq::version;
use crate::settings::shop::ORDERS_INSTANCES;
use crate::{role, settings};

#[derive(Clone, Hash)]
struct HalfMessageService {
    service: OrderService,
    producer: TransactionProducer,
}

pub(super) fn install(shop: &mut Shop) {
    let policy = shop.scenario.get(&CHECK);
    let stranger = shop.scenario.get(&STRANGER);
    let log = log(shop.scenario);
    let (place, check) = match (shop.scenario.get(&ANSWER), log) {
        (AnswerTime::BeforeCommit, _) => (&place::BEFORE_COMMIT, check::routine(policy)),
        (_, TransactionLog::None) => (&place::AFTER_COMMIT, check::routine(policy)),
        (_, TransactionLog::SameTransaction) => (&place::LOGGED, &check::LOOK_IN_LOG),
        (_, TransactionLog::NoTransaction) => (&place::LOGGED_APART, &check::LOOK_IN_LOG),
    };
    let cluster = cluster(role::BROKER, shop.scenario);
    let node = |in_group, has_route| HalfMessageService {
        service: OrderService { place },
        producer: TransactionProducer::new(
            cluster,
            version(shop.scenario),
            check,
            in_group,
            has_route,
        ),
    };
    let fence = (policy == Check::FenceRow || log != TransactionLog::None)
        .then_some(&check::TRANSACTION_LOG);
    shop.orders_tables.extend(fence);
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(role::ORDERS, node(true, starts_with_route(shop.scenario)));
    }
    if stranger != Stranger::None {
        shop.blueprint.add(role::STRANGER, node(stranger == Stranger::SameGroup, true));
        let tables: Vec<_> = std::iter::once(&ORDERS).chain(fence).collect();
        let config = DatabaseConfig {
            product: settings::database::product(shop.scenario),
            ..DatabaseConfig::default()
        };
        Database::install(&mut shop.blueprint, role::STRANGER_DB, &tables, config);
    }
}

impl Node for HalfMessageService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if matches!(input, Input::Message(request) if request.get::<OrderRequest>().is_some()) {
            self.producer.fetch_route();
        }
        self.service.handle(input, ctx);
        self.producer.handle(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.producer.crash(loss);
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.service.finished(finished, ctx);
        self.producer.finished(finished, ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        self.producer.next_work_at(job, peek)
    }
}

pub static NAMES: FaultNames = FaultNames {
    routines: &[
        (role::ORDERS, &place::AFTER_COMMIT),
        (role::ORDERS, &place::BEFORE_COMMIT),
        (role::ORDERS, &place::LOGGED),
        (role::ORDERS, &place::LOGGED_APART),
        (role::ORDERS, &check::LOOK_IN_LOG),
        (role::ORDERS, &check::ROW_OR_UNKNOWN),
        (role::ORDERS, &check::ROW_OR_ROLLBACK),
        (role::ORDERS, &check::ALWAYS_UNKNOWN),
        (role::ORDERS, &check::ALWAYS_COMMIT),
        (role::ORDERS, &check::ALWAYS_ROLLBACK),
        (role::ORDERS, &check::FENCE_ROW),
    ],
    ..FaultNames::NONE
};
