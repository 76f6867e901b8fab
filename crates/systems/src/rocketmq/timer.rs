//! Timer messages, after `TimerMessageStore`: rounding, rolling, recall and recovery.

use halfwheel_sim::action::Action;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Job, Peek};
use halfwheel_sim::time::{Millis, SECOND};

use super::config::TIMER_SLOTS;
use super::store::{Content, Queue, StoredMessage};
use super::timer_wheel::{Pointers, TimerLogEntry};
use super::{Broker, Event, RecallResult, ReleaseCause, TimerConfig};

pub(super) const TIMERS: &str = "timers";
pub(super) const CHECKPOINT: &str = "timer-checkpoint";

/// A record of `rmq_sys_wheel_timer`.
#[derive(Clone, Hash)]
pub(super) struct TimerRecord {
    pub stored: StoredMessage,
    /// `TIMER_OUT_MS`: the time of the slot in which the message is to be delivered.
    pub slot: i64,
    /// `TIMER_ROLL_TIMES`
    pub rolls: u32,
    /// `TIMER_DEL_UNIQKEY`: the record is a delete marker for the messages with its key in its
    /// slot.
    pub deletes: bool,
}

#[derive(Clone, Copy, Default, Hash)]
pub(super) struct TimerState {
    pub pointers: Pointers,
    /// The furthest that the clock had got when it was last set back. The write pointer never moves
    /// back.
    pub clock_reached: i64,
}

fn round_down(time: i64, precision: i64) -> i64 {
    time - time.rem_euclid(precision)
}

impl Broker {
    pub(super) fn start_timers(&mut self, config: TimerConfig, ctx: &mut Ctx) {
        let checkpoint = self.disk.delays.wheel.checkpoint;
        let oldest = ctx.wall() - TIMER_SLOTS * config.precision;
        let pointers = Pointers { read_time: checkpoint.read_time.max(oldest), ..checkpoint };
        self.memory.timer = TimerState { pointers, clock_reached: pointers.read_time };
        ctx.every(Job::new(CHECKPOINT, SECOND).in_background());
        ctx.every(Job::new(TIMERS, 100));
    }

    pub(super) fn notice_clock_jump(&mut self, by: i64, ctx: &Ctx) {
        self.memory.timer.clock_reached = self.memory.timer.clock_reached.max(ctx.wall() - by);
    }

    /// `currWriteTimeMs`
    pub(super) fn write_time(&self, wall: i64, precision: i64) -> i64 {
        round_down(wall.max(self.memory.timer.clock_reached), precision)
    }

    pub(super) fn timer_record(&self, offset: u32) -> TimerRecord {
        match self.disk.store.get(Queue::Timer, offset).map(|record| &record.content) {
            Some(Content::Timer(timer)) => timer.clone(),
            _ => unreachable!("the wheel points only to records of the timer topic"),
        }
    }

    /// Stores a timer message unless it is too far ahead, and returns whether it is accepted.
    pub(super) fn accept_timer(
        &mut self,
        stored: StoredMessage,
        target: i64,
        ctx: &mut Ctx,
    ) -> bool {
        let delay = target - ctx.wall();
        let Some(config) = self.config.timer.filter(|config| delay <= config.max_delay) else {
            let max_delay = self.config.timer.map_or(0, |config| config.max_delay);
            ctx.emit(&Event::TimerRefused { max_delay });
            return false;
        };
        // A slot is read once it has ended, so a target on a boundary belongs to the slot before.
        let slot = round_down(target - 1, config.precision);
        self.append(
            Queue::Timer,
            Content::Timer(TimerRecord { stored, slot, rolls: 0, deletes: false }),
            ctx,
        );
        true
    }

    /// Appends a delete marker for each message that the action names. A message's first record
    /// stands for the recall handle that its sender was given.
    pub(super) fn recall(&mut self, action: &Action, ctx: &mut Ctx) {
        let records =
            (0..self.disk.store.end(Queue::Timer)).map(|offset| self.timer_record(offset));
        let is_named = |record: &TimerRecord| {
            record.rolls == 0 && !record.deletes && action.covers(record.stored.message.key)
        };
        for record in records.filter(is_named).collect::<Vec<_>>() {
            let key = record.stored.message.key;
            let result = if !self.config.timer.is_some_and(|config| config.allows_recall) {
                RecallResult::Disabled
            } else if ctx.wall() > record.slot {
                RecallResult::TooLate
            } else {
                self.append(
                    Queue::Timer,
                    Content::Timer(TimerRecord { deletes: true, ..record }),
                    ctx,
                );
                RecallResult::Accepted
            };
            ctx.about(key).emit(&Event::Recall(result));
        }
    }

    fn next_slot(&self) -> Option<i64> {
        self.disk.delays.wheel.slots_from(self.memory.timer.pointers.read_time).next()
    }

    pub(super) fn next_timer_work(&self, peek: &Peek) -> Option<Millis> {
        if self.memory.timer.pointers.offset < self.disk.store.end(Queue::Timer) {
            return Some(0);
        }
        let ends = self.next_slot()? + self.config.timer?.precision;
        Some(if ends <= self.memory.timer.clock_reached { 0 } else { peek.when_wall_reads(ends) })
    }

    pub(super) fn is_checkpoint_stale(&self) -> bool {
        self.disk.delays.wheel.checkpoint != self.memory.timer.pointers
    }

    pub(super) fn take_checkpoint(&mut self) {
        self.disk.delays.wheel.flush(self.memory.timer.pointers);
    }

    pub(super) fn run_timers(&mut self, ctx: &mut Ctx) {
        let Some(config) = self.config.timer else { return };
        let precision = config.precision;
        let write_time = self.write_time(ctx.wall(), precision);
        while self.memory.timer.pointers.offset < self.disk.store.end(Queue::Timer) {
            self.enqueue(config, self.memory.timer.pointers.offset, write_time, ctx);
            self.memory.timer.pointers.offset += 1;
        }
        while let Some(slot) = self.next_slot().filter(|slot| *slot < write_time) {
            self.dequeue(&self.disk.delays.wheel.entries(slot), ctx);
            self.memory.timer.pointers.read_time = slot + precision;
        }
    }

    /// Puts a record of the timer topic in the wheel, or releases it if its slot has passed.
    fn enqueue(&mut self, config: TimerConfig, offset: u32, write_time: i64, ctx: &mut Ctx) {
        let TimerConfig { precision, roll_window: slots, .. } = config;
        let record = self.timer_record(offset);
        ctx.about(record.stored.message.key);
        let ahead = (record.slot - write_time) / precision;
        if ahead < 0 {
            if !record.deletes {
                self.release(Queue::Timer, offset, ReleaseCause::BehindPointer, ctx);
            }
            return;
        }
        let rolls = ahead >= slots;
        let roll_by = if ahead - slots < slots / 3 { slots / 2 } else { slots };
        let slot = if rolls { write_time + roll_by * precision } else { record.slot };
        let wheel = &mut self.disk.delays.wheel;
        let is_repeat = wheel.log.last().is_some_and(|last| last.offset >= offset);
        wheel.add(slot, offset, rolls);
        ctx.expect_until(ctx.when_wall_reads(record.slot + precision));
        if !record.deletes {
            let window = slots * precision;
            ctx.emit(&Event::TimerSlotted { slot, precision, window, rolls, is_repeat });
        }
    }

    /// Fires a slot: each of its messages is rolled on, released or deleted.
    fn dequeue(&mut self, entries: &[TimerLogEntry], ctx: &mut Ctx) {
        let mut deleted = Map::default();
        for marker in
            entries.iter().filter(|entry| !entry.rolls).map(|entry| self.timer_record(entry.offset))
        {
            if marker.deletes {
                deleted.insert(marker.stored.message.key, ());
            }
        }
        for entry in entries {
            let record = self.timer_record(entry.offset);
            let key = record.stored.message.key;
            if entry.rolls {
                self.roll(entry.offset, ctx);
            } else if !deleted.contains(&key) {
                self.release(Queue::Timer, entry.offset, ReleaseCause::TimerDue, ctx);
            } else if !record.deletes {
                ctx.about(key).emit(&Event::TimerDeleted);
            }
        }
    }

    fn roll(&mut self, offset: u32, ctx: &mut Ctx) {
        if self.read_delayed(Queue::Timer, offset, ctx).is_some() {
            let record = self.timer_record(offset);
            if !record.deletes {
                ctx.emit(&Event::TimerRolled { nth: record.rolls + 1 });
            }
            self.append(
                Queue::Timer,
                Content::Timer(TimerRecord { rolls: record.rolls + 1, ..record }),
                ctx,
            );
        }
    }
}
