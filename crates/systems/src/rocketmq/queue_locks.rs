//! The locks that keep two orderly consumers off one queue, after `RebalanceLockManager`.
//!
//! An owner always holds its lock, so only the locks of earlier owners are kept here. They hold the
//! queue back from its next owner.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::Ctx;
use halfwheel_sim::time::{MINUTE, Millis, SECOND};

use super::config::GroupId;
use super::store::Queue;
use super::{Broker, Event};

pub(super) const EXPIRE_LOCKS: &str = "expire-locks";
/// `REBALANCE_LOCK_MAX_LIVE_TIME`
const LOCK_LASTS: Millis = MINUTE;
/// `REBALANCE_LOCK_INTERVAL`
const RENEWED_EVERY: Millis = 20 * SECOND;

/// The holder of each lock, and when it expires.
pub(super) type QueueLocks = Map<(GroupId, Queue), (NodeId, Millis)>;

fn time_left(ctx: &Ctx) -> Millis {
    LOCK_LASTS - ctx.now() % RENEWED_EVERY
}

impl Broker {
    fn set_lock_alarm(&self, ctx: &mut Ctx) {
        ctx.alarm(
            EXPIRE_LOCKS,
            self.memory.dispatch.locks.iter().map(|(_, (_, until))| *until).min(),
        );
    }

    /// Leaves a queue locked for a consumer that will not renew the lock.
    pub(super) fn keep_lock(
        &mut self,
        group: GroupId,
        queue: Queue,
        holder: NodeId,
        ctx: &mut Ctx,
    ) {
        if self.config.group(group).is_orderly {
            self.memory.dispatch.locks.insert((group, queue), (holder, ctx.now() + time_left(ctx)));
            self.set_lock_alarm(ctx);
        }
    }

    /// A closed connection frees no lock, and the consumer's next process is another client.
    pub(super) fn keep_locks_of(&mut self, consumer: NodeId, ctx: &mut Ctx) {
        let assignments = self.memory.dispatch.assignments.iter();
        let owned: Vec<_> = assignments
            .filter(|(_, assignment)| assignment.owner == consumer)
            .map(|(key, _)| *key)
            .collect();
        for &(group, queue) in &owned {
            self.keep_lock(group, queue, consumer, ctx);
        }
        if owned.first().is_some_and(|(group, _)| self.config.group(*group).is_orderly) {
            ctx.emit(&Event::QueuesLocked { wait: time_left(ctx) });
        }
    }

    pub(super) fn unlock(&mut self, consumer: NodeId, queues: &[Queue], ctx: &mut Ctx) {
        let dispatch = &mut self.memory.dispatch;
        dispatch.assignments.retain(|(_, queue), assignment| {
            assignment.owner != consumer || !queues.contains(queue)
        });
        dispatch
            .locks
            .retain(|(_, queue), (holder, _)| *holder != consumer || !queues.contains(queue));
        self.rebalance(self.group_of(consumer), ctx);
        self.expire_locks(ctx);
    }

    pub(super) fn expire_locks(&mut self, ctx: &mut Ctx) {
        let now = ctx.now();
        for group in self.config.group_ids() {
            let locks = &mut self.memory.dispatch.locks;
            let before = locks.len();
            locks.retain(|(locked_in, _), (_, until)| *locked_in != group || *until > now);
            if locks.len() < before {
                self.rebalance(group, ctx);
            }
        }
        self.set_lock_alarm(ctx);
    }
}
