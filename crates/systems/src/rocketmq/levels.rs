//! Delay levels, after `ScheduleMessageService`, and the consumer retries that ride on them.

use halfwheel_sim::kernel::{Ctx, Peek};
use halfwheel_sim::time::Millis;

use super::config::GroupId;
use super::cursors::Reader;
use super::store::{Queue, StoredMessage};
use super::wire::SendBackKind;
use super::{Broker, Event, GroupConfig, ReleaseCause};

const FIRST_RETRY_LEVEL: u32 = 3;

impl Broker {
    /// Stores a message at a delay level, and returns the delay. Levels count from 1, and one above
    /// the highest is taken for the highest.
    pub(super) fn put_at_level(
        &mut self,
        level: u32,
        stored: StoredMessage,
        ctx: &mut Ctx,
    ) -> Millis {
        let index = (level as usize).min(self.config.delay_levels.len()) - 1;
        let delay = self.config.delay_levels[index];
        // Each group counts its own retries, so the run waits for each. A client that cannot hand a
        // message back counts on past the limit, which must not put off the end for ever.
        for group in self.config.readers_of(stored.bound_for) {
            let attempt = stored.retries.min(group.max_retries);
            ctx.expect_attempt(group.name, attempt, ctx.now() + delay);
        }
        self.put(Queue::Level(index as u8), stored, ctx);
        delay
    }

    /// `consumerSendMsgBack`: a failed message comes back later to its own group alone, or is given
    /// up.
    pub(super) fn handle_send_back(
        &mut self,
        group: GroupId,
        failed: &StoredMessage,
        kind: SendBackKind,
        ctx: &mut Ctx,
    ) {
        let GroupConfig { name, max_retries, .. } = *self.config.group(group);
        let retries = failed.retries + 1;
        let copy = StoredMessage { retries, bound_for: Queue::Retry(group), ..failed.clone() };
        // 4.x counts a plain send to the retry topic against the limit before it has been tried.
        let counts_early = kind == SendBackKind::PlainSend && !self.is_version_5();
        if counts_early && retries >= max_retries {
            // 4.x changes the topic of a plain send, and then obeys the delay level that the client gave it.
            let copy = StoredMessage { bound_for: Queue::DeadLetters(group), ..copy };
            let wait = self.put_at_level(FIRST_RETRY_LEVEL + failed.retries, copy, ctx);
            ctx.expect_attempt(name, retries.min(max_retries + 1), ctx.now() + wait);
            ctx.emit(&Event::DeadLetterDelayed { wait });
        } else if failed.retries >= max_retries {
            ctx.emit(&Event::DeadLettered { group: name, deliveries: retries });
            self.put(Queue::DeadLetters(group), copy, ctx);
        } else {
            let earlier = if kind == SendBackKind::Expired { 0 } else { failed.retries };
            let wait = self.put_at_level(FIRST_RETRY_LEVEL + earlier, copy, ctx);
            ctx.emit(&Event::RetryScheduled { nth: retries, wait });
        }
    }

    /// Each level with a message waiting, and what the clock must read for its head to go. Only
    /// heads are examined.
    fn heads(&self, wall: i64) -> impl Iterator<Item = (Queue, i64)> {
        self.disk.store.queues().filter_map(move |queue| {
            let Queue::Level(index) = queue else { return None };
            let stored_at = self.disk.store.get(queue, self.cursor(queue))?.stored_at;
            let delay = self.config.delay_levels[usize::from(index)] as i64;
            // `correctDeliverTimestamp`: a message that seems to come from the future is due now.
            Some((queue, if stored_at > wall { wall } else { stored_at + delay }))
        })
    }

    pub(super) fn next_level_due(&self, peek: &Peek) -> Option<Millis> {
        self.heads(peek.wall()).map(|(_, due)| peek.when_wall_reads(due)).min()
    }

    fn first_due_level(&self, wall: i64) -> Option<Queue> {
        self.heads(wall).find(|(_, due)| *due <= wall).map(|(queue, _)| queue)
    }

    pub(super) fn deliver_due_levels(&mut self, ctx: &mut Ctx) {
        let wall = ctx.wall();
        while let Some(queue) = self.first_due_level(wall) {
            let offset = self.cursor(queue);
            self.move_cursor(Reader::internal(queue), offset + 1);
            let is_from_the_future =
                self.disk.store.get(queue, offset).is_some_and(|head| head.stored_at > wall);
            let cause = if is_from_the_future {
                ReleaseCause::StoredInTheFuture
            } else {
                ReleaseCause::LevelDue
            };
            self.release(queue, offset, cause, ctx);
        }
    }
}
