//! `publish = "half-message"`: RocketMQ's transactional message, as the application writes it.

mod check;
mod place;

use super::Shop;
use super::orders::Service;
use super::settings::{ORDERS_INSTANCES, Publish, publishes_by};
use super::tables::ORDERS;
use crate::cast::Role;
use crate::choices;
use crate::database::Database;
use crate::kernel::{Ctx, Finished, Input, Loss, Node, Peek};
use crate::rocketmq::TransactionProducer;
use crate::scenario::{Part, Scenario, Setting};
use crate::time::Millis;

choices! {
    /// What a check-back answers.
    pub enum Check {
        RowOrUnknown = "row-or-unknown",
        RowOrRollback = "row-or-rollback",
        AlwaysUnknown = "always-unknown",
        AlwaysCommit = "always-commit",
        AlwaysRollback = "always-rollback",
        FenceRow = "fence-row",
    }
}

choices! {
    pub enum OnException { Unknown = "unknown", Rollback = "rollback" }
}

choices! {
    pub enum Answer { AfterCommit = "after-commit", BeforeCommit = "before-commit" }
}

choices! {
    /// Another service, with the same check-back code and a database of its own.
    pub enum Stranger { None = "none", SameGroup = "same-group", OwnGroup = "own-group" }
}

choices! {
    /// A row in a table of its own, written before the order, which the check-back looks for instead.
    pub enum Log { None = "none", SameTransaction = "same-transaction", NoTransaction = "no-transaction" }
}

pub fn is_used(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::HalfMessage)
}

pub static CHECK: Setting<Check> =
    Setting::choice("orders.check", Check::NAMES).real("checkLocalTransaction").when(is_used);
pub static ON_EXCEPTION: Setting<OnException> =
    Setting::choice("orders.on_exception", OnException::NAMES).when(answers_after_commit);
pub static ANSWER: Setting<Answer> =
    Setting::choice("orders.answer", Answer::NAMES).real("executeLocalTransaction").when(is_used);
pub static STRANGER: Setting<Stranger> =
    Setting::choice("orders.stranger", Stranger::NAMES).real("producerGroup").when(is_used);
pub static LOG: Setting<Log> = Setting::choice("orders.log", Log::NAMES).real("@Transactional").when(can_log);

/// A listener that answers first has nothing left to say when its transaction throws.
fn answers_after_commit(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&ANSWER) == Answer::AfterCommit
}

fn can_log(scenario: &Scenario) -> bool {
    answers_after_commit(scenario) && matches!(scenario.get(&CHECK), Check::RowOrUnknown | Check::RowOrRollback)
}

fn log(scenario: &Scenario) -> Log {
    if can_log(scenario) { scenario.get(&LOG) } else { Log::None }
}

pub static PART: Part = Part {
    settings: &[&CHECK.spec, &ON_EXCEPTION.spec, &ANSWER.spec, &STRANGER.spec, &LOG.spec],
    routines: &[
        &place::AFTER_COMMIT,
        &place::BEFORE_COMMIT,
        &place::LOGGED,
        &place::LOGGED_APART,
        &check::LOOK_IN_LOG,
        &check::ROW_OR_UNKNOWN,
        &check::ROW_OR_ROLLBACK,
        &check::ALWAYS_UNKNOWN,
        &check::ALWAYS_COMMIT,
        &check::ALWAYS_ROLLBACK,
        &check::FENCE_ROW,
    ],
    ..Part::EMPTY
};

#[derive(Clone, Hash)]
struct OrderService {
    service: Service,
    producer: TransactionProducer,
}

pub(super) fn install(shop: &mut Shop) {
    let (policy, stranger) = (shop.scenario.get(&CHECK), shop.scenario.get(&STRANGER));
    let log = log(shop.scenario);
    let (place, check) = match (shop.scenario.get(&ANSWER), log) {
        (Answer::BeforeCommit, _) => (&place::BEFORE_COMMIT, check::routine(policy)),
        (_, Log::None) => (&place::AFTER_COMMIT, check::routine(policy)),
        (_, Log::SameTransaction) => (&place::LOGGED, &check::LOOK_IN_LOG),
        (_, Log::NoTransaction) => (&place::LOGGED_APART, &check::LOOK_IN_LOG),
    };
    let node =
        |in_group| OrderService { service: Service { place }, producer: TransactionProducer::new(check, in_group) };
    let fence = (policy == Check::FenceRow || log != Log::None).then_some(&check::TRANSACTION_LOG);
    shop.orders_tables.extend(fence);
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(Role::Orders, node(true));
    }
    if stranger != Stranger::None {
        shop.blueprint.add(Role::Stranger, node(stranger == Stranger::SameGroup));
        let tables: Vec<_> = std::iter::once(&ORDERS).chain(fence).collect();
        Database::install(&mut shop.blueprint, Role::StrangerDb, &tables, None);
    }
}

/// The roles in the order service's producer group, in the order that checks rotate over them.
/// The stranger comes first, or the case that it stands for would need a second lost message.
pub fn producer_group(scenario: &Scenario) -> &'static [Role] {
    match scenario.get(&STRANGER) {
        _ if !is_used(scenario) => &[],
        Stranger::SameGroup => &[Role::Stranger, Role::Orders],
        Stranger::None | Stranger::OwnGroup => &[Role::Orders],
    }
}

impl Node for OrderService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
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
