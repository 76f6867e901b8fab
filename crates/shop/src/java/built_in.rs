//! Which built-in file the settings choose for each entry point.

use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::built_in::File;
use halfwheel_spring::{Entry, EntryKind, Listener};

use crate::role;
use crate::settings::half_message::{self, ANSWER, AnswerTime, CHECK, Check, TransactionLog};
use crate::settings::kafka::{COMMIT_ORDER, CommitOrder};
use crate::settings::outbox::{self, MARK, Mark};
use crate::settings::release::{self, Release};
use crate::settings::shop::{Publish, design, has_stock, is_shop, uses_broker, uses_delay};
use crate::settings::stock::{DEDUPE, Dedupe, KEY, KeyPlace};
use crate::settings::timeouts::{GUARD, Guard};
use crate::settings::{code, consumer};

/// `None` if the design never reaches an entry point of this kind.
pub fn class(kind: &EntryKind, scenario: &Scenario) -> Option<&'static str> {
    let releases = || release::policy(scenario);
    Some(match kind {
        EntryKind::CreateOrder => create_order(scenario)?,
        EntryKind::ExecuteLocal if half_message::is_used(scenario) => execute_local(scenario),
        EntryKind::CheckLocal if half_message::is_used(scenario) => check_local(scenario),
        EntryKind::Consume(_) if uses_broker(scenario) => consumer(scenario),
        EntryKind::Payment => "Pay",
        EntryKind::Timeout if uses_delay(scenario) => match scenario.get(&GUARD) {
            Guard::ConditionalUpdate => "CancelIfUnpaid",
            Guard::LookThenWrite => "LookThenCancel",
            Guard::None => "CancelRegardless",
        },
        EntryKind::AfterCancel if releases() == Release::Once => "ReleaseOnce",
        EntryKind::AfterCancel | EntryKind::ResendReleases if releases() == Release::Retried => {
            "ReleaseUntilAcknowledged"
        }
        EntryKind::Release if releases() != Release::Never => "ReturnStock",
        EntryKind::Relay if outbox::polls(scenario) => match scenario.get(&MARK) {
            Mark::AfterSend => "SendThenMark",
            _ => "MarkThenSend",
        },
        EntryKind::OutboxInsert if outbox::tails_log(scenario) => "ForwardChange",
        _ => return None,
    })
}

fn answers_first(scenario: &Scenario) -> bool {
    scenario.get(&ANSWER) == AnswerTime::BeforeCommit
}

fn create_order(scenario: &Scenario) -> Option<&'static str> {
    Some(match design(scenario) {
        Publish::HalfMessage if answers_first(scenario) => "SendHalfThenWrite",
        Publish::HalfMessage => "SendHalfMessage",
        Publish::SendThenWrite => "SendThenWrite",
        Publish::WriteThenSend => "WriteThenSend",
        Publish::SendInsideTransaction => "SendInsideTransaction",
        Publish::Outbox => "WriteToOutbox",
        Publish::KafkaTransaction => match scenario.get(&COMMIT_ORDER) {
            CommitOrder::DbFirst => "KafkaAfterDatabase",
            CommitOrder::KafkaFirst => "KafkaBeforeDatabase",
        },
        Publish::None => "StoreOnly",
        Publish::TwoPhaseCommit | Publish::Tcc | Publish::Saga => return None,
    })
}

fn execute_local(scenario: &Scenario) -> &'static str {
    match half_message::log(scenario) {
        _ if answers_first(scenario) => "AnswerAtOnce",
        TransactionLog::SameTransaction => "InsertLogAndOrder",
        TransactionLog::NoTransaction => "InsertLogThenOrder",
        TransactionLog::None if scenario.get(&CHECK) == Check::FenceRow => "InsertOrderAndFence",
        TransactionLog::None => "InsertOrder",
    }
}

fn check_local(scenario: &Scenario) -> &'static str {
    let has_log = half_message::log(scenario) != TransactionLog::None;
    match scenario.get(&CHECK) {
        Check::RowOrUnknown if has_log => "LogOrUnknown",
        Check::RowOrRollback if has_log => "LogOrRollback",
        Check::RowOrUnknown => "RowOrUnknown",
        Check::RowOrRollback => "RowOrRollback",
        Check::AlwaysUnknown => "AlwaysUnknown",
        Check::AlwaysCommit => "AlwaysCommit",
        Check::AlwaysRollback => "AlwaysRollback",
        Check::FenceRow => "FenceRow",
    }
}

fn consumer(settings: &Scenario) -> &'static str {
    match settings.get(&DEDUPE) {
        Dedupe::None => "NoDedupe",
        Dedupe::UniqueKey if settings.get(&KEY) == KeyPlace::Last => "UniqueKeyLast",
        Dedupe::UniqueKey => "UniqueKey",
        Dedupe::LookThenWrite => "LookThenWrite",
        Dedupe::LockThenWrite => "LockThenWrite",
        Dedupe::RedisFirst => "RedisFirst",
        Dedupe::RedisThenUniqueKey => "RedisThenUniqueKey",
        Dedupe::UniqueKeyThenRedis => "UniqueKeyThenRedis",
    }
}

/// The built-in files that a scenario runs, each with its service. What its own code defines is left out.
pub fn built_in_files(scenario: &Scenario) -> Vec<(Role, &'static File)> {
    let mut files: Vec<(Role, &'static File)> = Vec::new();
    let mut add = |service, kind: EntryKind, settings: &Scenario| {
        let is_own = match kind {
            EntryKind::Consume(_) => code::listener(settings).is_some(),
            _ => code::defines(settings, &kind),
        };
        let file =
            class(&kind, settings).filter(|_| is_shop(settings) && !is_own).and_then(File::named);
        if let Some(file) = file.filter(|file| {
            files.last().is_none_or(|(of, last)| (*of, last.class) != (service, file.class))
        }) {
            files.push((service, file));
        }
    };
    for kind in [EntryKind::CreateOrder, EntryKind::ExecuteLocal, EntryKind::CheckLocal] {
        add(role::ORDERS, kind, scenario);
    }
    for kind in [EntryKind::Relay, EntryKind::OutboxInsert] {
        add(role::RELAY, kind, scenario);
    }
    for service in consumer::services(scenario) {
        add(service.role, EntryKind::Consume(Listener::default()), &service.settings);
    }
    if uses_delay(scenario) {
        add(role::ORDERS, EntryKind::Payment, scenario);
    }
    for kind in [EntryKind::Timeout, EntryKind::AfterCancel, EntryKind::ResendReleases] {
        add(role::TIMEOUTS, kind, scenario);
    }
    add(role::STOCK, EntryKind::Release, scenario);
    files
}

/// The first of the reader's entry points that nothing in the scenario calls.
pub fn never_called(scenario: &Scenario) -> Option<Entry> {
    let code = code::own(scenario)?;
    let is_called = |entry: &&Entry| match (&entry.kind, code.service_of(entry, scenario)) {
        (EntryKind::Job { .. }, Some(role::STOCK)) => has_stock(scenario),
        (EntryKind::Job { .. } | EntryKind::Guarantee, _) => true,
        (kind, _) => class(kind, scenario).is_some(),
    };
    code.own_entries().find(|entry| !is_called(entry)).cloned()
}
