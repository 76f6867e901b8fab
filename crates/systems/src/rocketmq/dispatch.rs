//! The broker's side of a consumer group: who is in it, and who has which queue.
//!
//! Real clients each work out the same assignment from the broker's list of members. Here the
//! broker does it for them.

use halfwheel_sim::cast::{NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, PeerChange};
use halfwheel_sim::time::{Millis, SECOND};

use super::config::GroupId;
use super::cursors::Reader;
use super::queue_locks::QueueLocks;
use super::store::Queue;
use super::wire::{QueuePosition, ToConsumer};
use super::{Broker, BrokerConfig, Event, GroupConfig};
use crate::clients::Clients;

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
pub(super) enum Pull {
    /// No pull has come from the queue's owner yet.
    Awaited,
    /// A pull from this offset waits for a message.
    Held(u32),
    /// The pull from this offset has been answered, and the next has not come.
    Answered(u32),
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Assignment {
    pub owner: NodeId,
    pub pull: Pull,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Dispatch {
    /// The members of every group.
    members: Clients,
    pub assignments: Map<(GroupId, Queue), Assignment>,
    pub locks: QueueLocks,
    /// The member that joined each group last. The broker keeps one subscription for a group, the newest.
    newest: Map<GroupId, NodeId>,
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

    /// The member by whose subscription the broker filters for the whole group.
    pub fn subscriber(&self, group: GroupId, consumers: Role) -> Option<NodeId> {
        let newest = self.newest.get(&group).copied();
        let members = self.members.iter().filter(|member| member.role == consumers);
        members.max_by_key(|member| Some(*member) == newest)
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
        if self.memory.dispatch.is_alive(consumer) {
            return;
        }
        let group = self.group_of(consumer);
        if is_new {
            self.keep_locks_of(consumer, ctx);
            self.memory.dispatch.assignments.retain(|_, assignment| assignment.owner != consumer);
        }
        if self.config.group(group).tags.len() > 1 {
            self.memory.dispatch.newest.insert(group, consumer);
        }
        self.memory.dispatch.members.register(consumer, ctx.now());
        self.rebalance(group, ctx);
    }

    pub(super) fn consumer_changed(&mut self, consumer: NodeId, change: PeerChange, ctx: &mut Ctx) {
        if self.memory.dispatch.members.peer_changed(consumer, change, CHANNEL_EXPIRED_TIMEOUT, ctx)
        {
            self.keep_locks_of(consumer, ctx);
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

    pub(super) fn rebalance(&mut self, group: GroupId, ctx: &mut Ctx) {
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
                let previous =
                    earlier.map(|earlier| earlier.owner).filter(|previous| *previous != owner);
                has_moved |= previous.is_some();
                if let Some(holder) = previous.filter(|previous| members.contains(previous)) {
                    self.keep_lock(group, queue, holder, ctx);
                }
                if self.memory.dispatch.locks.contains(&(group, queue)) {
                    continue;
                }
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
}
