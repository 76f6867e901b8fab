//! Timer messages, after `TimerMessageStore`: rounding, rolling, recall and recovery.

use super::Broker;
use super::store::{Content, Queue, Stored};
use super::timer_wheel::{Entry, Pointers};
use crate::Scenario;
use crate::collections::Map;
use crate::kernel::{Ctx, Job, Peek};
use crate::scenario::Setting;
use crate::scenario::action::Action;
use crate::shop::settings::Delay;
use crate::shop::timeouts::settings::waits_by;
use crate::time::{HOUR, Millis, SECOND};
use crate::trace::Arg;

pub(super) const TIMERS: &str = "timers";
pub(super) const CHECKPOINT: &str = "timer-checkpoint";

const SLOTS_TOTAL: i64 = 604_800;
/// `TIMER_BLANK_SLOTS`
const BLANK_SLOTS: i64 = 60;
const DUE: [&str; 2] = ["timer-message.due", "timer-message.due-again"];

pub static PRECISION: Setting<i64> =
    Setting::period("rocketmq.timer_precision").or(SECOND).real("timerPrecisionMs").when(is_used);
pub static MAX_DELAY: Setting<i64> =
    Setting::period("rocketmq.timer_max_delay").or(72 * HOUR).real("timerMaxDelaySec").when(is_used);
pub static ROLL_WINDOW: Setting<i64> = Setting::number("rocketmq.timer_roll_window", 2, SLOTS_TOTAL - BLANK_SLOTS)
    .or(172_800)
    .real("timerRollWindowSlot")
    .when(is_used);
pub static RECALL: Setting<bool> = Setting::flag("rocketmq.recall").real("recallMessageEnable").when(is_used);

fn is_used(scenario: &Scenario) -> bool {
    waits_by(scenario, Delay::TimerMessage)
}

/// A record of `rmq_sys_wheel_timer`.
#[derive(Clone, Copy, Hash)]
pub struct Timed {
    pub message: Stored,
    /// `TIMER_OUT_MS`: the time of the slot in which it is to be delivered.
    pub slot: i64,
    /// `TIMER_ROLL_TIMES`
    pub rolls: u32,
    /// `TIMER_DEL_UNIQKEY`: it is not a message, but deletes the one with its id.
    pub deletes: bool,
}

#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Readers {
    pub pointers: Pointers,
    /// The furthest that the clock had got when it was last set back. The write pointer never moves back.
    pub clock_reached: i64,
}

fn round_down(time: i64, precision: i64) -> i64 {
    time - time.rem_euclid(precision)
}

impl Broker {
    pub(super) fn start_timers(&mut self, ctx: &mut Ctx) {
        let checkpoint = self.disk.delays.wheel.checkpoint;
        let oldest = ctx.wall() - (SLOTS_TOTAL - BLANK_SLOTS) * ctx.get(&PRECISION);
        let pointers = Pointers { read_time: checkpoint.read_time.max(oldest), ..checkpoint };
        self.memory.timer = Readers { pointers, clock_reached: pointers.read_time };
        ctx.every(Job::new(CHECKPOINT, SECOND).in_background());
        ctx.every(Job::new(TIMERS, 100));
    }

    pub(super) fn notice_clock_jump(&mut self, by: i64, ctx: &Ctx) {
        self.memory.timer.clock_reached = self.memory.timer.clock_reached.max(ctx.wall() - by);
    }

    pub(super) fn write_time(&self, wall: i64, precision: i64) -> i64 {
        round_down(wall.max(self.memory.timer.clock_reached), precision)
    }

    pub(super) fn timed(&self, offset: u32) -> Timed {
        match self.disk.store.get(Queue::Timer, offset).map(|record| &record.content) {
            Some(Content::Timed(timed)) => *timed,
            _ => unreachable!("the wheel points only to records of the timer topic"),
        }
    }

    /// Returns whether it is accepted.
    pub(super) fn accept_timer(&mut self, message: Stored, target: i64, ctx: &mut Ctx) -> bool {
        let (delay, most) = (target - ctx.wall(), ctx.get(&MAX_DELAY));
        if delay > most {
            ctx.tell("timer-message.refused").with("most", Arg::Duration(most));
            return false;
        }
        // A slot is read once it has ended, so a target on a boundary belongs to the slot before.
        let slot = round_down(target - 1, ctx.get(&PRECISION));
        self.append(Queue::Timer, Content::Timed(Timed { message, slot, rolls: 0, deletes: false }), ctx);
        true
    }

    /// The first record stands for the recall handle that its sender was given.
    pub(super) fn recall(&mut self, action: &Action, ctx: &mut Ctx) {
        let records = (0..self.disk.store.end(Queue::Timer)).map(|offset| self.timed(offset));
        let is_named = |timed: &Timed| timed.rolls == 0 && !timed.deletes && action.covers(timed.message.letter.order);
        for timed in records.filter(is_named).collect::<Vec<_>>() {
            let key = if !ctx.get(&RECALL) {
                "timer-message.recall-off"
            } else if ctx.wall() > timed.slot {
                "timer-message.recall-too-late"
            } else {
                self.append(Queue::Timer, Content::Timed(Timed { deletes: true, ..timed }), ctx);
                "timer-message.recalled"
            };
            ctx.about(timed.message.letter.order).tell(key);
        }
    }

    fn next_slot(&self) -> Option<i64> {
        self.disk.delays.wheel.slots_from(self.memory.timer.pointers.read_time).next()
    }

    pub(super) fn next_timer_work(&self, peek: &Peek) -> Option<Millis> {
        if self.memory.timer.pointers.offset < self.disk.store.end(Queue::Timer) {
            return Some(0);
        }
        let ends = self.next_slot()? + peek.get(&PRECISION);
        Some(if ends <= self.memory.timer.clock_reached { 0 } else { peek.when_wall_reads(ends) })
    }

    pub(super) fn is_checkpoint_stale(&self) -> bool {
        self.disk.delays.wheel.checkpoint != self.memory.timer.pointers
    }

    pub(super) fn take_checkpoint(&mut self) {
        self.disk.delays.wheel.flush(self.memory.timer.pointers);
    }

    pub(super) fn run_timers(&mut self, ctx: &mut Ctx) {
        let precision = ctx.get(&PRECISION);
        let write_time = self.write_time(ctx.wall(), precision);
        while self.memory.timer.pointers.offset < self.disk.store.end(Queue::Timer) {
            self.enqueue(self.memory.timer.pointers.offset, write_time, ctx);
            self.memory.timer.pointers.offset += 1;
        }
        while let Some(slot) = self.next_slot().filter(|slot| *slot < write_time) {
            self.dequeue(&self.disk.delays.wheel.entries(slot), ctx);
            self.memory.timer.pointers.read_time = slot + precision;
        }
    }

    fn enqueue(&mut self, offset: u32, write_time: i64, ctx: &mut Ctx) {
        let (timed, precision, slots) = (self.timed(offset), ctx.get(&PRECISION), ctx.get(&ROLL_WINDOW));
        ctx.about(timed.message.letter.order);
        let ahead = (timed.slot - write_time) / precision;
        if ahead < 0 {
            if !timed.deletes {
                self.release(Queue::Timer, offset, ["timer-message.behind-pointer", DUE[1]], ctx);
            }
            return;
        }
        let rolls = ahead >= slots;
        let parked = if ahead - slots < slots / 3 { slots / 2 } else { slots };
        let slot = if rolls { write_time + parked * precision } else { timed.slot };
        let wheel = &mut self.disk.delays.wheel;
        let is_repeat = wheel.log.last().is_some_and(|last| last.offset >= offset);
        wheel.add(slot, offset, rolls);
        ctx.expect_until(ctx.when_wall_reads(timed.slot + precision));
        let key = match () {
            _ if timed.deletes => return,
            _ if is_repeat => "timer-message.slotted-again",
            _ if rolls => "timer-message.parked",
            _ => "timer-message.slotted",
        };
        let told = ctx.tell(key).with("slot", Arg::Instant(slot)).with("ends", Arg::Instant(slot + precision));
        told.with("window", Arg::Duration(slots * precision));
    }

    fn dequeue(&mut self, entries: &[Entry], ctx: &mut Ctx) {
        let mut deleted = Map::default();
        for marker in entries.iter().filter(|entry| !entry.rolls).map(|entry| self.timed(entry.offset)) {
            if marker.deletes {
                deleted.insert(marker.message.letter.order, ());
            }
        }
        for entry in entries {
            let timed = self.timed(entry.offset);
            let order = timed.message.letter.order;
            if entry.rolls {
                self.roll(entry.offset, ctx);
            } else if !deleted.contains(&order) {
                self.release(Queue::Timer, entry.offset, DUE, ctx);
            } else if !timed.deletes {
                ctx.about(order).tell("timer-message.deleted");
            }
        }
    }

    fn roll(&mut self, offset: u32, ctx: &mut Ctx) {
        if self.read_delayed(Queue::Timer, offset, ctx).is_some() {
            let timed = self.timed(offset);
            if !timed.deletes {
                ctx.tell("timer-message.rolled").with("nth", timed.rolls + 1);
            }
            self.append(Queue::Timer, Content::Timed(Timed { rolls: timed.rolls + 1, ..timed }), ctx);
        }
    }
}
