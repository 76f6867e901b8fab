//! The keys of `[outbox]`.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Part, Scenario, Setting};
use halfwheel_sim::time::{Millis, SECOND};

use super::common::MAX_INSTANCES;
use super::shop::{Publish, publishes_by};

choices! {
    pub enum Select { Status = "status", IdCursor = "id-cursor", ChangeLog = "change-log" }
}

choices! {
    pub enum Mark { AfterSend = "after-send", BeforeSend = "before-send" }
}

pub static RELAYS: Setting<u32> =
    Setting::number("outbox.relays", 1, MAX_INSTANCES).or(1).when(polls);

pub static EVERY: Setting<Millis> = Setting::period("outbox.every").or(5 * SECOND).when(polls);

pub static BATCH: Setting<u32> =
    Setting::number("outbox.batch", 1, 10_000).or(100).real("LIMIT").when(polls);

pub static SELECT: Setting<Select> = Setting::choice("outbox.select", Select::NAMES).when(is_used);

pub static MARK: Setting<Mark> = Setting::choice("outbox.mark", Mark::NAMES).when(polls);

pub static CLAIM: Setting<bool> = Setting::flag("outbox.claim").when(polls);

pub static LEASE: Setting<Millis> = Setting::period("outbox.lease")
    .or(30 * SECOND)
    .when(|scenario| polls(scenario) && scenario.get(&CLAIM));

pub static BACKOFF: Setting<Millis> =
    Setting::duration("outbox.backoff").or(0).when(retries_failed_sends);

/// How many times a row may be sent again. Absent means for ever.
pub static MAX_RETRIES: Setting<Option<u32>> =
    Setting::number("outbox.max_retries", 0, 1_000_000).when(counts_retries);

static CONFIRM: Setting<bool> = Setting::flag("outbox.confirm").when(selects_by_status);

pub static CONFIRM_WITHIN: Setting<Millis> =
    Setting::period("outbox.confirm_within").or(60 * SECOND).when(wants_receipts);

/// How long a finished row is kept. Absent means that no row is ever deleted.
pub static KEEP: Setting<Option<Millis>> = Setting::duration("outbox.keep").when(polls);

pub static CHECKPOINT: Setting<Millis> = Setting::period("outbox.checkpoint")
    .or(10 * SECOND)
    .real("offset.flush.interval.ms")
    .when(tails_log);

pub(super) static PART: Part = Part {
    settings: &[
        &RELAYS.spec,
        &EVERY.spec,
        &BATCH.spec,
        &SELECT.spec,
        &MARK.spec,
        &CLAIM.spec,
        &LEASE.spec,
        &BACKOFF.spec,
        &MAX_RETRIES.spec,
        &CONFIRM.spec,
        &CONFIRM_WITHIN.spec,
        &KEEP.spec,
        &CHECKPOINT.spec,
    ],
    ..Part::EMPTY
};

/// Whether the relay reads the database's log, and so never queries or updates the message table.
pub fn tails_log(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&SELECT) == Select::ChangeLog
}

pub fn polls(scenario: &Scenario) -> bool {
    is_used(scenario) && !tails_log(scenario)
}

/// A cursor never goes back to a row, so it can neither put one aside nor send one again.
pub fn selects_by_status(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&SELECT) == Select::Status
}

/// Whether the stock service reports back each message that it is done with.
pub fn wants_receipts(scenario: &Scenario) -> bool {
    selects_by_status(scenario) && scenario.get(&CONFIRM)
}

pub fn is_used(scenario: &Scenario) -> bool {
    publishes_by(scenario, Publish::Outbox)
}

/// A relay that marks a row first does not come back to it when the send fails.
fn retries_failed_sends(scenario: &Scenario) -> bool {
    polls(scenario) && scenario.get(&MARK) == Mark::AfterSend
}

/// A row is sent again after a failed send, or for want of a receipt.
fn counts_retries(scenario: &Scenario) -> bool {
    selects_by_status(scenario) && (retries_failed_sends(scenario) || wants_receipts(scenario))
}
