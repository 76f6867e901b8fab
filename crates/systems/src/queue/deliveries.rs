//! What a queue keeps in memory: which messages are ready, and which consumer holds each of the rest.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::Unkeyed;
use halfwheel_sim::time::Millis;

use super::QueueConfig;
use super::wire::DeliveryTag;
use crate::clients::Clients;

/// One consumer: an instance, and one of its threads.
pub(super) type Channel = (NodeId, u32);

#[derive(Clone, Default, Hash)]
pub(super) struct Deliveries {
    pub consumers: Clients,
    pub ready: Map<u32, ()>,
    /// The instance and the delivery of each unacknowledged message.
    pub unacked: Map<u32, (NodeId, DeliveryTag)>,
    /// The same messages, oldest delivery first. It follows from `unacked`.
    by_age: Unkeyed<Map<(Millis, u32), ()>>,
    /// How much of each consumer's window is in use.
    used: Map<Channel, u32>,
    pub closed: Map<Channel, ()>,
    last_served: Option<Channel>,
}

impl Deliveries {
    pub fn is_ready(&self, id: u32) -> bool {
        self.ready.contains(&id)
    }

    pub fn backlog(&self) -> usize {
        self.ready.len() + self.unacked.len()
    }

    /// Chooses round robin among the consumers whose window has room.
    pub fn next_consumer(&self, config: &QueueConfig) -> Option<Channel> {
        let has_room = |channel: &Channel| {
            !self.closed.contains(channel)
                && self.used.get(channel).is_none_or(|used| *used < config.window)
        };
        let channels = || {
            self.consumers
                .iter()
                .flat_map(|node| (0..config.binding.threads).map(move |thread| (node, thread)))
        };
        let later = channels().skip_while(|channel| Some(*channel) <= self.last_served);
        later.chain(channels()).find(has_room)
    }

    pub fn record(&mut self, node: NodeId, tag: DeliveryTag, awaits_ack: bool) {
        self.last_served = Some((node, tag.thread));
        if awaits_ack {
            self.unacked.insert(tag.id, (node, tag));
            self.by_age.insert((tag.sent_at, tag.id), ());
            *self.used.get_or_default((node, tag.thread)) += 1;
        }
    }

    /// Stops waiting for a message's ack. Returns whether it was unacknowledged.
    pub fn release(&mut self, id: u32, config: &QueueConfig) -> bool {
        let Some((node, tag)) = self.unacked.remove(&id) else { return false };
        self.by_age.remove(&(tag.sent_at, id));
        if !config.returns_permits {
            self.free((node, tag.thread), 1);
        }
        true
    }

    pub fn free(&mut self, channel: Channel, places: u32) {
        if let Some(used @ 1..) = self.used.remove(&channel).map(|used| used.saturating_sub(places))
        {
            self.used.insert(channel, used);
        }
    }

    /// Forgets the windows and channels of the instances that are no longer connected.
    pub fn forget_departed(&mut self) {
        let consumers = &self.consumers;
        let is_connected = |(node, _): &Channel| consumers.iter().any(|consumer| consumer == *node);
        self.used.retain(|channel, _| is_connected(channel));
        self.closed.retain(|channel, ()| is_connected(channel));
    }

    pub fn oldest_unacked(&self) -> Option<(NodeId, DeliveryTag)> {
        let ((_, id), ()) = self.by_age.first()?;
        self.unacked.get(id).copied()
    }
}
