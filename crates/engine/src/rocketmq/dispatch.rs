//! The broker's side of a consumer group: who has which queue, held pulls, and stored offsets.
//!
//! Real clients each work out the same assignment from the broker's list of members. Here the broker does it for them.

use super::broker::Post;
use super::store::Queue;
use super::wire::{Place, ToConsumer};
use super::{Broker, Group};
use crate::Scenario;
use crate::cast::{NodeId, Role};
use crate::clients::Clients;
use crate::collections::Map;
use crate::kernel::{Ctx, Message, PeerChange};
use crate::shop::stock::QUEUES;
use crate::time::{Millis, SECOND};

/// `pullBatchSize`
const BATCH: usize = 32;
/// `CONSUMER_TIMEOUT_MILLIS_WHEN_SUSPEND`: a pull whose answer is lost is repeated after this.
const PULL_TIMEOUT: Millis = 30 * SECOND;
/// `channelExpiredTimeout`
pub(super) const PATIENCE: Millis = 120 * SECOND;

impl Group {
    pub(super) fn queues(self, scenario: &Scenario) -> u8 {
        if self.consumers == Role::Stock { scenario.get(&QUEUES) as u8 } else { 4 }
    }

    /// `AllocateMessageQueueAveragely`: a run of the topic's queues for each member, and none for members
    /// beyond their number. The retry topic has one queue, which goes to the first.
    pub(super) fn share(self, scenario: &Scenario, member: u32, members: u32) -> Vec<Queue> {
        let queues = u32::from(self.queues(scenario));
        let start = |member: u32| member * (queues / members) + member.min(queues % members);
        let own = (start(member)..start(member + 1)).map(|queue| Queue::Topic(queue as u8));
        own.chain((member == 0).then_some(Queue::Retry)).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Pull {
    Awaited,
    Held(u32),
    /// It has been answered from this offset, and the next has not come.
    Answered(u32),
}

#[derive(Clone, Default, Hash)]
pub struct Dispatch {
    members: Clients,
    queues: Map<Queue, (NodeId, Pull)>,
}

impl Dispatch {
    pub fn connected(group: Group, scenario: &Scenario) -> Self {
        let mut dispatch = Self::default();
        for instance in 0..group.members {
            let member = group.consumers.instance(instance as u8);
            dispatch.members.hear(member, 0);
            for queue in group.share(scenario, instance, group.members) {
                dispatch.queues.insert(queue, (member, Pull::Held(0)));
            }
        }
        dispatch
    }

    pub fn hears(&self, consumer: NodeId) -> bool {
        self.members.hears(consumer)
    }

    pub fn owner(&self, queue: Queue) -> Option<NodeId> {
        self.queues.get(&queue).map(|(owner, _)| *owner)
    }
}

impl Broker {
    pub(super) fn join(&mut self, consumer: NodeId, is_new: bool, ctx: &mut Ctx) {
        let dispatch = &mut self.memory.dispatch;
        if dispatch.hears(consumer) {
            return;
        }
        if is_new {
            dispatch.queues.retain(|_, (owner, _)| *owner != consumer);
        }
        dispatch.members.hear(consumer, ctx.now());
        self.rebalance(ctx);
    }

    pub(super) fn notice_consumer(&mut self, consumer: NodeId, change: PeerChange, ctx: &mut Ctx) {
        if self.memory.dispatch.members.notice(consumer, change, PATIENCE, ctx) {
            self.rebalance(ctx);
        }
    }

    pub(super) fn expire_consumers(&mut self, ctx: &mut Ctx) {
        if self.memory.dispatch.members.expire(ctx.now()) {
            self.rebalance(ctx);
        }
    }

    fn rebalance(&mut self, ctx: &mut Ctx) {
        let before = std::mem::take(&mut self.memory.dispatch.queues);
        let members: Vec<_> = self.memory.dispatch.members.iter().collect();
        let mut has_moved = false;
        for (&member, index) in members.iter().zip(0..) {
            let mut places = Vec::new();
            for queue in self.group.share(ctx.scenario(), index, members.len() as u32) {
                let earlier = before.get(&queue).copied();
                has_moved |= earlier.is_some_and(|(owner, _)| owner != member);
                let kept = earlier.filter(|(owner, _)| *owner == member);
                self.memory.dispatch.queues.insert(queue, kept.unwrap_or((member, Pull::Awaited)));
                places.push(Place { queue, next: self.cursor(queue), committed: self.cursor(queue) });
            }
            ctx.send(Message::new("assign", member, ToConsumer::Assign(places)).housekeeping());
        }
        if has_moved {
            ctx.tell("rocketmq.rebalanced").with("members", members.len());
        }
    }

    pub(super) fn pull(&mut self, consumer: NodeId, places: &[Place], ctx: &mut Ctx) {
        for place in places {
            let Some((_, pull)) =
                self.memory.dispatch.queues.get_mut(&place.queue).filter(|(owner, _)| *owner == consumer)
            else {
                continue;
            };
            // After a rebalance a consumer asks again for what is already on its way.
            if *pull != Pull::Answered(place.next) {
                // A slave may only be behind, so it corrects nobody.
                let end = if self.post == Post::Slave { u32::MAX } else { self.disk.store.end(place.queue) };
                if place.next > end {
                    ctx.send(Message::new("rewind", consumer, ToConsumer::Rewind(place.queue, end)).housekeeping());
                }
                *pull = Pull::Held(place.next.min(end));
                self.commit_offsets(&[*place]);
                self.serve(place.queue, ctx);
            }
        }
    }

    pub(super) fn commit_offsets(&mut self, places: &[Place]) {
        for place in places {
            let committed = place.committed.min(self.disk.store.end(place.queue));
            if committed != self.cursor(place.queue) {
                self.memory.cursors.insert(place.queue, committed);
            }
        }
    }

    /// Answers the pull that is held for a queue, if there is one and the queue has something for it.
    pub(super) fn serve(&mut self, queue: Queue, ctx: &mut Ctx) {
        self.answer_pull(queue, if self.post == Post::Slave { "replica.deliver" } else { "rocketmq.deliver" }, ctx);
    }

    fn answer_pull(&mut self, queue: Queue, key: &'static str, ctx: &mut Ctx) {
        let Some((owner, pull)) = self.memory.dispatch.queues.get_mut(&queue) else { return };
        let Pull::Held(first) = *pull else { return };
        let messages: Vec<_> =
            self.disk.store.read(queue, first).take(BATCH).map(|(_, record)| record.message()).collect();
        let Some(retries) = messages.first().map(|message| message.retries) else { return };
        *pull = Pull::Answered(first);
        let orders: Vec<_> = messages.iter().map(|message| message.letter.order).collect();
        let delivered = self.delivered.get_or_default(queue);
        let is_repeat = first < std::mem::replace(delivered, (*delivered).max(first + messages.len() as u32));
        let deliver = Message::new("deliver", *owner, ToConsumer::Deliver { queue, first, messages });
        let key = match key {
            "rocketmq.deliver" if is_repeat => "rocketmq.redeliver",
            _ if retries > 0 => "rocketmq.deliver-retry",
            _ => key,
        };
        ctx.send(deliver.about_all(&orders).noticed_if_lost(PULL_TIMEOUT)).tell(key).with("nth", retries);
    }

    pub(super) fn deliver_again(&mut self, lost: &Message, ctx: &mut Ctx) {
        if let Some(&ToConsumer::Deliver { queue, first, .. }) = lost.get()
            && let Some(state) = self.memory.dispatch.queues.get_mut(&queue)
            && *state == (lost.to, Pull::Answered(first))
        {
            state.1 = Pull::Held(first);
            self.answer_pull(queue, "rocketmq.deliver-again", ctx);
        }
    }
}
