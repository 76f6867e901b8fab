//! The broker's side of a consumer group: who has which queue, held pulls, and stored offsets.
//!
//! Real clients each work out the same assignment from the broker's list of members. Here the
//! broker does it for them.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, PeerChange};
use halfwheel_sim::time::{Millis, SECOND};

use super::broker::BrokerRole;
use super::config::GroupId;
use super::cursors::Reader;
use super::store::Queue;
use super::wire::{QueuePosition, ToConsumer};
use super::{Broker, BrokerConfig, DeliveryKind, Event, GroupConfig};
use crate::clients::Clients;

/// `pullBatchSize`
const PULL_BATCH_SIZE: usize = 32;
/// `CONSUMER_TIMEOUT_MILLIS_WHEN_SUSPEND`: a pull whose answer is lost is repeated after this.
const PULL_TIMEOUT: Millis = 30 * SECOND;
/// `channelExpiredTimeout`
pub(super) const CHANNEL_EXPIRED_TIMEOUT: Millis = 120 * SECOND;

impl BrokerConfig {
    /// `AllocateMessageQueueAveragely`: a run of each topic's queues for each member, and none for
    /// members beyond their number. The retry topic has one queue, which goes to the first member.
    pub(super) fn allocate(&self, group: GroupId, member: u32, members: u32) -> Vec<Queue> {
        let mut allocated = Vec::new();
        for topic in &self.group(group).topics {
            let topic = self.topic_index(topic);
            let queues = u32::from(self.topics[usize::from(topic)].queues);
            let start = |member: u32| member * (queues / members) + member.min(queues % members);
            let ids = start(member)..start(member + 1);
            allocated.extend(ids.map(|id| Queue::Topic { topic, id: id as u8 }));
        }
        if member == 0 {
            allocated.push(Queue::Retry(group));
        }
        allocated
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Pull {
    /// No pull has come from the queue's owner yet.
    Awaited,
    /// A pull from this offset waits for a message.
    Held(u32),
    /// The pull from this offset has been answered, and the next has not come.
    Answered(u32),
}

#[derive(Clone, Copy, PartialEq, Hash)]
struct Assignment {
    owner: NodeId,
    pull: Pull,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Dispatch {
    /// The members of every group.
    members: Clients,
    assignments: Map<(GroupId, Queue), Assignment>,
}

impl Dispatch {
    /// Every group as it stands at time 0, with a pull held for each queue.
    pub fn connected(config: &BrokerConfig) -> Self {
        let mut dispatch = Self::default();
        for group in config.group_ids() {
            let GroupConfig { consumers, members, .. } = *config.group(group);
            for instance in 0..members {
                let owner = consumers.instance(instance as u8);
                dispatch.members.register(owner, 0);
                for queue in config.allocate(group, instance, members) {
                    dispatch
                        .assignments
                        .insert((group, queue), Assignment { owner, pull: Pull::Held(0) });
                }
            }
        }
        dispatch
    }

    pub fn is_alive(&self, consumer: NodeId) -> bool {
        self.members.is_alive(consumer)
    }

    pub fn owner(&self, group: GroupId, queue: Queue) -> Option<NodeId> {
        self.assignments.get(&(group, queue)).map(|assignment| assignment.owner)
    }
}

impl Broker {
    pub(super) fn group_of(&self, consumer: NodeId) -> GroupId {
        self.config
            .group_of(consumer.role)
            .expect("the consumer's group is in the broker's configuration")
    }

    pub(super) fn join(&mut self, consumer: NodeId, is_new: bool, ctx: &mut Ctx) {
        let dispatch = &mut self.memory.dispatch;
        if dispatch.is_alive(consumer) {
            return;
        }
        if is_new {
            dispatch.assignments.retain(|_, assignment| assignment.owner != consumer);
        }
        dispatch.members.register(consumer, ctx.now());
        self.rebalance(self.group_of(consumer), ctx);
    }

    pub(super) fn consumer_changed(&mut self, consumer: NodeId, change: PeerChange, ctx: &mut Ctx) {
        if self.memory.dispatch.members.peer_changed(consumer, change, CHANNEL_EXPIRED_TIMEOUT, ctx)
        {
            self.rebalance(self.group_of(consumer), ctx);
        }
    }

    pub(super) fn expire_consumers(&mut self, ctx: &mut Ctx) {
        let expired = self.memory.dispatch.members.expire(ctx.now());
        for group in self.config.group_ids() {
            if expired.iter().any(|consumer| self.group_of(*consumer) == group) {
                self.rebalance(group, ctx);
            }
        }
    }

    fn rebalance(&mut self, group: GroupId, ctx: &mut Ctx) {
        let consumers = self.config.group(group).consumers;
        let dispatch = &mut self.memory.dispatch;
        let members: Vec<_> =
            dispatch.members.iter().filter(|member| member.role == consumers).collect();
        let before = dispatch.assignments.clone();
        dispatch.assignments.retain(|(assigned_in, _), _| *assigned_in != group);
        let mut has_moved = false;
        for (&owner, index) in members.iter().zip(0..) {
            let mut positions = Vec::new();
            for queue in self.config.allocate(group, index, members.len() as u32) {
                let earlier = before.get(&(group, queue));
                has_moved |= earlier.is_some_and(|earlier| earlier.owner != owner);
                let kept = earlier.filter(|earlier| earlier.owner == owner);
                let pull = kept.map_or(Pull::Awaited, |kept| kept.pull);
                self.memory.dispatch.assignments.insert((group, queue), Assignment { owner, pull });
                let offset = self.offset_of(Reader::of(group, queue));
                positions.push(QueuePosition { queue, next: offset, committed: offset });
            }
            ctx.send(Envelope::new("assign", owner, ToConsumer::Assign(positions)).housekeeping());
        }
        if has_moved {
            ctx.emit(&Event::Rebalanced { members: members.len() });
        }
    }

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
        let Some(assignment) = self.memory.dispatch.assignments.get_mut(&(group, queue)) else {
            return;
        };
        let Pull::Held(first) = assignment.pull else { return };
        let batch = self.disk.store.read(queue, first).take(PULL_BATCH_SIZE);
        let messages: Vec<_> = batch.map(|(_, record)| record.stored().clone()).collect();
        let Some(retries) = messages.first().map(|stored| stored.retries) else { return };
        assignment.pull = Pull::Answered(first);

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
        *delivered = (*delivered).max(first + messages.len() as u32);

        let keys: Vec<_> = messages.iter().map(|stored| stored.message.key).collect();
        let deliver = Envelope::new(
            "deliver",
            assignment.owner,
            ToConsumer::Deliver { queue, first, messages },
        );
        ctx.send(deliver.about_all(&keys).noticed_if_lost(PULL_TIMEOUT));
        ctx.annotate(&Event::Delivered { kind, retries });
    }

    /// Answers a pull again whose delivery was lost.
    pub(super) fn deliver_again(&mut self, lost: &Envelope, ctx: &mut Ctx) {
        let Some(&ToConsumer::Deliver { queue, first, .. }) = lost.get() else { return };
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
