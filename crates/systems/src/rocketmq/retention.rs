//! The clean-up of old log files, after `CleanCommitLogService`. It does not ask whether a delay
//! still needs them.

use halfwheel_sim::kernel::{Ctx, Job, Peek};
use halfwheel_sim::time;
use halfwheel_sim::time::{Millis, SECOND};

use super::store::{Queue, Record};
use super::{Broker, Event, RetentionConfig};

pub(super) const CLEAN_UP: &str = "clean-up";

const HOUR: i64 = time::HOUR as i64;
const DAY: i64 = 24 * HOUR;
/// `diskMaxUsedSpaceRatio`: above this, expired files go at any hour.
const DELETES_AT_ANY_HOUR: u32 = 75;
/// `diskSpaceCleanForciblyRatio`: above this, files go before they have expired.
const DELETES_FORCIBLY: u32 = 85;

impl RetentionConfig {
    /// How long a file is kept once it is full.
    fn kept_for(self) -> i64 {
        if self.disk_used > DELETES_FORCIBLY { 0 } else { self.reserved_time }
    }
}

impl Broker {
    pub(super) fn start_cleaning_up(ctx: &mut Ctx) {
        ctx.every(Job::new(CLEAN_UP, 10 * SECOND).in_background());
    }

    /// The first time from `wall`, by the wall clock, at which the oldest file may go.
    fn clean_up_at(&self, wall: i64) -> Option<i64> {
        let retention = self.config.retention?;
        let closed = self.disk.delays.deleted_until.unwrap_or(0) + retention.file_fills_in;
        let earliest = wall.max(closed + retention.kept_for());
        let into_day = (earliest - retention.delete_when).rem_euclid(DAY);
        Some(if into_day < HOUR || retention.disk_used > DELETES_AT_ANY_HOUR {
            earliest
        } else {
            earliest + DAY - into_day
        })
    }

    pub(super) fn next_clean_up(&self, peek: &Peek) -> Option<Millis> {
        self.clean_up_at(peek.wall()).map(|wall| peek.when_wall_reads(wall))
    }

    pub(super) fn clean_up(&mut self, ctx: &mut Ctx) {
        let wall = ctx.wall();
        let Some(retention) = self.config.retention else { return };
        let RetentionConfig { file_fills_in, reserved_time, disk_used, .. } = retention;
        if self.clean_up_at(wall) != Some(wall) {
            return;
        }
        let store = &self.disk.store;
        let until = (wall - retention.kept_for()) / file_fills_in * file_fills_in;
        let delayed =
            store.queues().filter(|queue| matches!(queue, Queue::Level(_) | Queue::Timer));
        let mut records = delayed.flat_map(|queue| store.read(queue, 0)).map(|(_, record)| record);
        if let Some(record) =
            records.find(|record| record.stored_at < until && !self.is_deleted(record))
        {
            ctx.about(record.stored().message.key).emit(&Event::LogFileDeleted {
                reserved_time,
                disk_used: Some(disk_used).filter(|used| *used > DELETES_AT_ANY_HOUR),
            });
        }
        self.disk.delays.deleted_until = Some(until);
    }

    pub(super) fn is_deleted(&self, record: &Record) -> bool {
        self.disk.delays.deleted_until.is_some_and(|until| record.stored_at < until)
    }

    /// Reads a delayed record, and makes its key the current entity. A record whose file has gone
    /// is reported as missing.
    pub(super) fn read_delayed(&self, queue: Queue, offset: u32, ctx: &mut Ctx) -> Option<&Record> {
        let record = self.disk.store.get(queue, offset)?;
        ctx.about(record.stored().message.key);
        if self.is_deleted(record) {
            ctx.emit(&Event::RecordMissing);
            return None;
        }
        Some(record)
    }
}
