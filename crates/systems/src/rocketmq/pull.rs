//! The broker's side of a pull: it holds one until there is a message, filters by tag, and stores the
//! offsets that come with it.

use std::ops::Range;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Envelope};
use halfwheel_sim::time::{Millis, SECOND};

use super::broker::BrokerRole;
use super::config::GroupId;
use super::cursors::Reader;
use super::dispatch::{Assignment, Pull};
use super::store::{Queue, StoredMessage};
use super::wire::{QueuePosition, ToConsumer};
use super::{Broker, DeliveryKind, Event};

/// `pullBatchSize`
const PULL_BATCH_SIZE: usize = 32;
/// `CONSUMER_TIMEOUT_MILLIS_WHEN_SUSPEND`: a pull whose answer is lost is repeated after this.
const PULL_TIMEOUT: Millis = 30 * SECOND;

impl Broker {
    pub(super) fn pull(&mut self, consumer: NodeId, positions: &[QueuePosition], ctx: &mut Ctx) {
        let group = self.group_of(consumer);
        for &position in positions {
            let QueuePosition { queue, next, .. } = position;
            let Some(assignment) = self.memory.dispatch.assignments.get_mut(&(group, queue)) else {
                continue;
            };
            // After a rebalance a consumer asks again for what is already on its way.
            if assignment.owner != consumer || assignment.pull == Pull::Answered(next) {
                continue;
            }
            // A slave's queue may just be behind the master's, so a slave corrects no offset.
            let end =
                if self.role == BrokerRole::Slave { u32::MAX } else { self.disk.store.end(queue) };
            if next > end {
                ctx.send(
                    Envelope::new("rewind", consumer, ToConsumer::Rewind(queue, end))
                        .housekeeping(),
                );
            }
            assignment.pull = Pull::Held(next.min(end));
            self.commit_offsets(group, &[position]);
            self.answer_pull(group, queue, false, ctx);
        }
    }

    pub(super) fn commit_offsets(&mut self, group: GroupId, positions: &[QueuePosition]) {
        for position in positions {
            let committed = position.committed.min(self.disk.store.end(position.queue));
            self.move_cursor(Reader::of(group, position.queue), committed);
        }
    }

    /// Answers the pull that each group has held for a queue.
    pub(super) fn answer_held_pulls(&mut self, queue: Queue, ctx: &mut Ctx) {
        for group in self.config.group_ids() {
            self.answer_pull(group, queue, false, ctx);
        }
    }

    /// Answers a group's held pull, if there is one and the queue has something for it.
    fn answer_pull(&mut self, group: GroupId, queue: Queue, was_lost: bool, ctx: &mut Ctx) {
        let Some(&Assignment { owner, pull: Pull::Held(first) }) =
            self.memory.dispatch.assignments.get(&(group, queue))
        else {
            return;
        };
        if first >= self.disk.store.end(queue) {
            return;
        }
        self.memory
            .dispatch
            .assignments
            .insert((group, queue), Assignment { owner, pull: Pull::Answered(first) });
        let (end, messages) = self.read_batch(group, queue, first, ctx);
        let delivered = self.delivered.get_or_default(Reader::of(group, queue));
        let kind = if was_lost {
            DeliveryKind::AfterLoss
        } else if self.role == BrokerRole::Slave {
            DeliveryKind::FromSlave
        } else if first < *delivered {
            DeliveryKind::Repeat
        } else {
            DeliveryKind::First
        };
        *delivered = (*delivered).max(end);
        let keys: Vec<_> = messages.iter().map(|(_, stored)| stored.message.key).collect();
        let retries = messages.first().map(|(_, stored)| stored.retries);
        let deliver = Envelope::new(
            "deliver",
            owner,
            ToConsumer::Deliver { queue, offsets: first..end, messages },
        )
        .noticed_if_lost(PULL_TIMEOUT);
        if let Some(retries) = retries {
            ctx.send(deliver.about_all(&keys));
            ctx.annotate(&Event::Delivered { kind, retries });
        } else {
            ctx.send(deliver.housekeeping());
        }
    }

    /// The next messages that the group's subscription admits, and the offset after the last one read.
    fn read_batch(
        &self,
        group: GroupId,
        queue: Queue,
        first: u32,
        ctx: &mut Ctx,
    ) -> (u32, Vec<(u32, StoredMessage)>) {
        let config = self.config.group(group);
        let subscriber = self.memory.dispatch.subscriber(group, config.consumers);
        let filter = config.tags_of(subscriber.unwrap_or(config.consumers.first()));
        let mut end = first;
        let mut messages = Vec::new();
        for (offset, record) in self.disk.store.read(queue, first) {
            if messages.len() == PULL_BATCH_SIZE {
                break;
            }
            end = offset + 1;
            let stored = record.stored();
            if filter.admits(queue, stored) {
                messages.push((offset, stored.clone()));
            } else {
                let is_wanted = config.tags.iter().any(|own| own.admits(queue, stored));
                let tag = stored.message.tag().unwrap_or_default();
                ctx.about(stored.message.key).emit(&Event::FilteredByBroker {
                    group: config.name,
                    tag,
                    is_wanted,
                });
            }
        }
        (end, messages)
    }

    /// Answers a pull again whose delivery was lost.
    pub(super) fn deliver_again(&mut self, lost: &Envelope, ctx: &mut Ctx) {
        let Some(&ToConsumer::Deliver { queue, offsets: Range { start: first, .. }, .. }) =
            lost.get()
        else {
            return;
        };
        let group = self.group_of(lost.to);
        if let Some(assignment) = self.memory.dispatch.assignments.get_mut(&(group, queue))
            && assignment.owner == lost.to
            && assignment.pull == Pull::Answered(first)
        {
            assignment.pull = Pull::Held(first);
            self.answer_pull(group, queue, true, ctx);
        }
    }
}
