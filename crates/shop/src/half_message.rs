//! `publish = "half-message"`: RocketMQ's transactional message, as the application writes it.

use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Routine, Scope, Step};
use halfwheel_sim::time::Millis;
use halfwheel_spring::{EntryKind, built_in};
use halfwheel_systems::database::{Database, DatabaseConfig};
use halfwheel_systems::rocketmq::{CheckAnswer, LocalTransactionState, TransactionProducer};

use crate::brokers::rocketmq::cluster;
use crate::java::tables;
use crate::model::tables::ORDERS;
use crate::model::{FaultNames, Shop};
use crate::orders::{OrderRequest, OrderService, PLACE};
use crate::settings::half_message::{
    CHECK, Check, STRANGER, Stranger, TransactionLog, log, starts_with_route,
};
use crate::settings::rocketmq::version;
use crate::settings::shop::ORDERS_INSTANCES;
use crate::{java, role, settings};

#[derive(Clone, Hash)]
struct HalfMessageService {
    service: OrderService,
    producer: TransactionProducer,
}

pub(super) fn install(shop: &mut Shop) {
    let policy = shop.scenario.get(&CHECK);
    let stranger = shop.scenario.get(&STRANGER);
    let log = log(shop.scenario);
    let cluster = cluster(role::BROKER, shop.scenario);
    let node = |in_group, has_route| HalfMessageService {
        service: OrderService { place: &PLACE },
        producer: TransactionProducer::new(
            cluster,
            version(shop.scenario),
            &CHECK_BACK,
            in_group,
            has_route,
        ),
    };
    let fence = (policy == Check::FenceRow || log != TransactionLog::None)
        .then(|| tables::named(tables::TRANSACTION_LOG, shop.scenario));
    shop.orders_tables.extend(fence);
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(role::ORDERS, node(true, starts_with_route(shop.scenario)));
    }
    if stranger != Stranger::None {
        shop.blueprint.add(role::STRANGER, node(stranger == Stranger::SameGroup, true));
        let tables: Vec<_> = std::iter::once(&ORDERS).chain(fence).collect();
        let tables = shop.with_own_tables(role::ORDERS_DB, &tables);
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

static CHECK_BACK: Routine = Routine {
    name: "check-back",
    steps: &[Step::plain("checkLocalTransaction", |scope| {
        java::enter(scope, &EntryKind::CheckLocal)
    })
    .then(keep_answer)],
};

fn keep_answer(scope: &mut Scope) {
    let outcome = java::take_outcome(scope);
    let (state, own) = match outcome.value.as_long() {
        Some(0) => (LocalTransactionState::Commit, "java.check-commit"),
        Some(1) => (LocalTransactionState::Rollback, "java.check-rollback"),
        _ => (LocalTransactionState::Unknown, "java.check-unknown"),
    };
    scope.set_line(*outcome.line);
    scope.set(CheckAnswer { state, reason: built_in::mark(*outcome.line).yes.unwrap_or(own) });
}

pub static NAMES: FaultNames =
    FaultNames { java_steps: &[(role::ORDERS, &["check"])], ..FaultNames::NONE };
