//! The keys of `[orders]` that belong to `publish = "half-message"`.

use halfwheel_sim::cast::Role;
use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting};

use super::shop::{BROKER, BrokerProduct, Publish, publishes_by};
use crate::role;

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
    pub enum AnswerTime { AfterCommit = "after-commit", BeforeCommit = "before-commit" }
}

choices! {
    /// Another service, with the same check-back code and a database of its own.
    pub enum Stranger { None = "none", SameGroup = "same-group", OwnGroup = "own-group" }
}

choices! {
    /// A row in a table of its own, written before the order, which the check-back looks for
    /// instead.
    pub enum TransactionLog {
        None = "none",
        SameTransaction = "same-transaction",
        NoTransaction = "no-transaction",
    }
}

pub static CHECK: Setting<Check> =
    Setting::choice("orders.check", Check::NAMES).real("checkLocalTransaction").when(is_used);

pub static ON_EXCEPTION: Setting<OnException> =
    Setting::choice("orders.on_exception", OnException::NAMES).when(answers_after_commit);

pub static ANSWER: Setting<AnswerTime> = Setting::choice("orders.answer", AnswerTime::NAMES)
    .real("executeLocalTransaction")
    .when(is_used);

pub static STRANGER: Setting<Stranger> =
    Setting::choice("orders.stranger", Stranger::NAMES).real("producerGroup").when(is_used);

static LOG: Setting<TransactionLog> =
    Setting::choice("orders.log", TransactionLog::NAMES).real("@Transactional").when(can_log);

static SET_TOPICS: Setting<bool> =
    Setting::flag("orders.set_topics").or(1).real("setTopics").when(is_on_version_5);

pub(super) static PART: Part = Part {
    settings: &[
        &CHECK.spec,
        &ON_EXCEPTION.spec,
        &ANSWER.spec,
        &STRANGER.spec,
        &LOG.spec,
        &SET_TOPICS.spec,
    ],
    ..Part::EMPTY
};

pub fn is_used(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::HalfMessage)
}

pub fn log(scenario: &Scenario) -> TransactionLog {
    if can_log(scenario) { scenario.get(&LOG) } else { TransactionLog::None }
}

/// The roles in the order service's producer group, in the order that checks rotate over them. The
/// stranger comes first, or showing its mistake would need a second lost message.
pub fn producer_group(scenario: &Scenario) -> &'static [Role] {
    match scenario.get(&STRANGER) {
        _ if !is_used(scenario) => &[],
        Stranger::SameGroup => &[role::STRANGER, role::ORDERS],
        Stranger::None | Stranger::OwnGroup => &[role::ORDERS],
    }
}

/// Whether a producer knows its broker as it starts. One of 4.x finds it by the route of `TBW102`, the
/// topic from which others are created.
pub fn starts_with_route(scenario: &Scenario) -> bool {
    !is_on_version_5(scenario) || scenario.get(&SET_TOPICS)
}

fn is_on_version_5(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&BROKER) == BrokerProduct::RocketMq5
}

/// A listener that answers first has nothing left to say when its transaction throws.
fn answers_after_commit(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&ANSWER) == AnswerTime::AfterCommit
}

fn can_log(scenario: &Scenario) -> bool {
    answers_after_commit(scenario)
        && matches!(scenario.get(&CHECK), Check::RowOrUnknown | Check::RowOrRollback)
}
