//! Messages that a producer asks to have delivered later, by level or by timer.

use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Caller, Ctx, Unkeyed};

use super::store::{Queue, StoredMessage};
use super::timer_wheel::TimerWheel;
use super::{Broker, Event, ReleaseCause};

#[derive(Clone, Copy, Hash)]
pub enum DeliveryTime {
    /// `setDelayTimeLevel`
    Level(i64),
    /// `setDeliverTimeMs`, which the broker compares with its own clock.
    At(i64),
}

/// The reply to the send of a delayed message: false for `WHEEL_TIMER_MSG_ILLEGAL`.
#[derive(Clone, Copy, Hash)]
pub struct Accepted(pub bool);

/// What the broker keeps on disk about delayed messages, apart from their records.
#[derive(Clone, Default, Hash)]
pub(super) struct DelayFiles {
    pub wheel: TimerWheel,
    /// The log files that were closed by this time have been deleted.
    pub deleted_until: Option<i64>,
    /// The delayed records that have been released. A second release of one is reported as a
    /// repeat.
    released: Unkeyed<Map<(Queue, u32), ()>>,
}

impl Broker {
    pub(super) fn accept_delayed(
        &mut self,
        stored: StoredMessage,
        time: DeliveryTime,
        caller: Caller,
        ctx: &mut Ctx,
    ) {
        let is_accepted = match time {
            DeliveryTime::Level(level @ 1..) => {
                self.accept_level(level as u32, stored, ctx);
                true
            }
            DeliveryTime::At(target) if target > ctx.wall() => {
                self.accept_timer(stored, target, ctx)
            }
            _ => {
                ctx.emit(&Event::NotDelayed);
                self.put(stored.bound_for, stored, ctx);
                true
            }
        };
        let reply = caller.reply("send-ack", Accepted(is_accepted));
        if is_accepted {
            self.acknowledge(reply, ctx);
        } else {
            ctx.send(reply);
        }
    }

    fn accept_level(&mut self, level: u32, stored: StoredMessage, ctx: &mut Ctx) {
        let wait = self.put_at_level(level, stored, ctx);
        let highest = self.config.delay_levels.len() as u32;
        ctx.emit(&Event::StoredAtLevel { level, highest, wait });
    }

    /// Copies a delayed record to its real topic.
    pub(super) fn release(
        &mut self,
        queue: Queue,
        offset: u32,
        cause: ReleaseCause,
        ctx: &mut Ctx,
    ) {
        let Some(record) = self.read_delayed(queue, offset, ctx) else { return };
        let stored = record.stored().clone();
        if let Queue::DeadLetters(group) = stored.bound_for {
            ctx.emit(&Event::DeadLettered {
                group: self.config.group(group).name,
                deliveries: stored.retries,
            });
        } else if stored.retries > 0 {
            ctx.emit(&Event::RetryDue);
        } else {
            let is_repeat = self.disk.delays.released.insert((queue, offset), ()).is_some();
            ctx.emit(&Event::Released { cause, is_repeat });
        }
        self.put(stored.bound_for, stored, ctx);
    }
}
