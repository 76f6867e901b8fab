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

impl Broker {
    pub(super) fn start_cleaning_up(ctx: &mut Ctx) {
        ctx.every(Job::new(CLEAN_UP, 10 * SECOND).in_background());
    }

    /// The first time from `wall`, by the wall clock, at which the oldest file has expired and the
    /// hour is right.
    fn clean_up_at(&self, wall: i64) -> Option<i64> {
        let retention = self.config.retention?;
        let closed = self.disk.delays.deleted_until.unwrap_or(0) + retention.file_fills_in;
        let earliest = wall.max(closed + retention.reserved_time);
        let into_day = (earliest - retention.delete_when).rem_euclid(DAY);
        Some(if into_day < HOUR { earliest } else { earliest + DAY - into_day })
    }

    pub(super) fn next_clean_up(&self, peek: &Peek) -> Option<Millis> {
        self.clean_up_at(peek.wall()).map(|wall| peek.when_wall_reads(wall))
    }

    pub(super) fn clean_up(&mut self, ctx: &mut Ctx) {
        let wall = ctx.wall();
        let Some(RetentionConfig { file_fills_in, reserved_time, .. }) = self.config.retention
        else {
            return;
        };
        if self.clean_up_at(wall) != Some(wall) {
            return;
        }
        let store = &self.disk.store;
        let until = (wall - reserved_time) / file_fills_in * file_fills_in;
        let delayed =
            store.queues().filter(|queue| matches!(queue, Queue::Level(_) | Queue::Timer));
        let mut records = delayed.flat_map(|queue| store.read(queue, 0)).map(|(_, record)| record);
        if let Some(record) =
            records.find(|record| record.stored_at < until && !self.is_deleted(record))
        {
            ctx.about(record.stored().message.key).emit(&Event::LogFileDeleted { reserved_time });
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
