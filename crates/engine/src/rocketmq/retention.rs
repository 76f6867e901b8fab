//! The clean-up of old log files, after `CleanCommitLogService`. It does not ask whether a delay still needs them.

use super::Broker;
use super::store::{Queue, Record};
use crate::Scenario;
use crate::kernel::{Ctx, Job, Peek};
use crate::scenario::{Setting, Shape};
use crate::shop::settings::Delay;
use crate::shop::timeouts::settings::waits_by;
use crate::time::{self, Millis, SECOND};
use crate::trace::Arg;

pub(super) const CLEAN_UP: &str = "clean-up";

const HOUR: i64 = time::HOUR as i64;
const DAY: i64 = 24 * HOUR;
/// `fileReservedTime`
pub(super) const USUALLY_KEPT: i64 = 72 * HOUR;

/// Absent means a broker so quiet that it never leaves its first file. The newest is never deleted.
pub static FILE_FILLS_IN: Setting<Option<i64>> =
    Setting::period("rocketmq.file_fills_in").real("mappedFileSizeCommitLog").when(holds_delays);
pub static LOG_KEPT: Setting<i64> =
    Setting::duration("rocketmq.log_kept").or(USUALLY_KEPT as Millis).real("fileReservedTime").when(closes_files);
/// A run begins at midnight.
pub static DELETE_WHEN: Setting<i64> = Setting::new("rocketmq.delete_when", Shape::Duration { min: 0, max: DAY })
    .or(4 * HOUR as Millis)
    .real("deleteWhen")
    .when(closes_files);

fn holds_delays(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::DelayLevel) || waits_by(scenario, Delay::TimerMessage)
}

fn closes_files(scenario: &Scenario) -> bool {
    holds_delays(scenario) && scenario.get(&FILE_FILLS_IN).is_some()
}

pub(super) fn start(ctx: &mut Ctx) {
    if closes_files(ctx.scenario()) {
        ctx.every(Job::new(CLEAN_UP, 10 * SECOND).in_background());
    }
}

impl Broker {
    /// By the wall clock: the first time from `wall` at which the oldest file is expired and the hour is right.
    fn clean_up_at(&self, scenario: &Scenario, wall: i64) -> Option<i64> {
        let closed = self.disk.delays.deleted_until.unwrap_or(0) + scenario.get(&FILE_FILLS_IN)?;
        let earliest = wall.max(closed + scenario.get(&LOG_KEPT));
        let into_day = (earliest - scenario.get(&DELETE_WHEN)).rem_euclid(DAY);
        Some(if into_day < HOUR { earliest } else { earliest + DAY - into_day })
    }

    pub(super) fn next_clean_up(&self, peek: &Peek) -> Option<Millis> {
        self.clean_up_at(peek.scenario(), peek.wall()).map(|wall| peek.when_wall_reads(wall))
    }

    pub(super) fn clean_up(&mut self, ctx: &mut Ctx) {
        let (wall, kept) = (ctx.wall(), ctx.get(&LOG_KEPT));
        let Some(span) = ctx.get(&FILE_FILLS_IN).filter(|_| self.clean_up_at(ctx.scenario(), wall) == Some(wall))
        else {
            return;
        };
        let (store, until) = (&self.disk.store, (wall - kept) / span * span);
        let delayed = store.queues().filter(|queue| matches!(queue, Queue::Level(_) | Queue::Timer));
        let mut records = delayed.flat_map(|queue| store.read(queue, 0)).map(|(_, record)| record);
        if let Some(record) = records.find(|record| record.stored_at < until && !self.is_deleted(record)) {
            ctx.about(record.message().letter.order).tell("retention.deleted").with("kept", Arg::Duration(kept));
        }
        self.disk.delays.deleted_until = Some(until);
    }

    pub(super) fn is_deleted(&self, record: &Record) -> bool {
        self.disk.delays.deleted_until.is_some_and(|until| record.stored_at < until)
    }

    /// Takes the record's order in hand. One whose file has gone is skipped.
    pub(super) fn read_delayed(&self, queue: Queue, offset: u32, ctx: &mut Ctx) -> Option<&Record> {
        let record = self.disk.store.get(queue, offset)?;
        ctx.about(record.message().letter.order);
        if self.is_deleted(record) {
            ctx.tell("retention.skipped");
            return None;
        }
        Some(record)
    }
}
