//! Delay levels, after `ScheduleMessageService`, and the consumer retries that ride on them.

use super::Broker;
use super::settings::DELAY_LEVELS;
use super::store::{Queue, Stored};
use crate::kernel::{Ctx, Peek};
use crate::time::Millis;
use crate::trace::Arg;

const USUAL_RETRIES: u32 = 16;
const FIRST_RETRY_LEVEL: u32 = 3;

impl Broker {
    /// Levels count from 1, and one above the highest is taken for the highest. Returns the delay.
    pub(super) fn put_at_level(&mut self, level: u32, message: Stored, ctx: &mut Ctx) -> Millis {
        let delays = ctx.get(&DELAY_LEVELS);
        let index = (level as usize).min(delays.len()) - 1;
        self.put(Queue::Level(index as u8), message, ctx);
        ctx.expect_attempt("delay-level", message.retries, ctx.now() + delays[index]);
        delays[index]
    }

    pub(super) fn take_back(&mut self, failed: Stored, ctx: &mut Ctx) {
        let most = self.group.max_retries(ctx.scenario()).unwrap_or(USUAL_RETRIES);
        let copy = Stored { retries: failed.retries + 1, bound_for: Queue::Retry, ..failed };
        if failed.retries >= most {
            ctx.tell("rocketmq.dead-letter").with("deliveries", copy.retries);
            self.group.park(failed.letter.order, ctx);
            return self.put(Queue::DeadLetters, copy, ctx);
        }
        let wait = self.put_at_level(FIRST_RETRY_LEVEL + failed.retries, copy, ctx);
        ctx.note("rocketmq.retry-waits").with("nth", copy.retries).with("wait", Arg::duration(wait));
    }

    /// Each level with a message waiting, and when the clock must read for its head to go. Only heads are examined.
    fn heads(&self, delays: &dyn Fn() -> Vec<Millis>, wall: i64) -> Vec<(Queue, i64)> {
        let due = |queue| {
            let Queue::Level(index) = queue else { return None };
            let stored_at = self.disk.store.get(queue, self.cursor(queue))?.stored_at;
            // `correctDeliverTimestamp`: a message that seems to come from the future is due now.
            Some((queue, if stored_at > wall { wall } else { stored_at + delays()[usize::from(index)] as i64 }))
        };
        self.disk.store.queues().filter_map(due).collect()
    }

    pub(super) fn next_level_due(&self, peek: &Peek) -> Option<Millis> {
        let heads = self.heads(&|| peek.get(&DELAY_LEVELS), peek.wall());
        heads.iter().map(|(_, due)| peek.when_wall_reads(*due)).min()
    }

    pub(super) fn deliver_due_levels(&mut self, ctx: &mut Ctx) {
        let wall = ctx.wall();
        while let Some((queue, _)) =
            self.heads(&|| ctx.get(&DELAY_LEVELS), wall).into_iter().find(|(_, due)| *due <= wall)
        {
            let offset = self.cursor(queue);
            self.memory.cursors.insert(queue, offset + 1);
            let is_from_the_future = self.disk.store.get(queue, offset).is_some_and(|head| head.stored_at > wall);
            let key = if is_from_the_future { "level.from-the-future" } else { "level.due" };
            self.release(queue, offset, [key, "level.due-again"], ctx);
        }
    }
}
