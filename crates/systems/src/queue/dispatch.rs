//! One queue: its ready and unacknowledged messages, its consumers and its dead letters.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, Input, Loss, Unkeyed};
use halfwheel_sim::time::{Millis, SECOND};

use super::wire::{BREAK_NOTICED, DeliveryTag, ToBroker, ToConsumer};
use super::{Event, QueueConfig};
use crate::clients::{Clients, Expiry};
use crate::{Message, REPLAY};

/// The products close a connection after two missed heartbeats.
const HEARTBEAT_TIMEOUT: Millis = 60 * SECOND;
/// An ack or an unconfirmed publish is written to disk this long after it arrives. Neither product
/// fixes how soon.
const LAZY_WRITE: Millis = 200;

#[derive(Clone, Hash)]
pub(super) struct Queued {
    pub message: Message,
    pub failures: u32,
    is_on_disk: bool,
}

/// A timer: the disk catches up with a message's arrival, or with its ack. The role names the
/// queue.
#[derive(Hash)]
enum DiskWrite {
    Arrival(Role, u32),
    Ack(Role, u32),
}

#[derive(Clone, Default, Hash)]
pub(super) struct Memory {
    pub consumers: Clients,
    ready: Map<u32, ()>,
    /// The consumer and the delivery of each unacknowledged message.
    pub unacked: Map<u32, (NodeId, DeliveryTag)>,
    /// How many of `unacked` each consumer holds.
    held: Map<NodeId, u32>,
    last_served: Option<NodeId>,
}

impl Memory {
    pub fn is_ready(&self, id: u32) -> bool {
        self.ready.contains(&id)
    }

    pub fn backlog(&self) -> usize {
        self.ready.len() + self.unacked.len()
    }

    /// Frees a message's place in its consumer's window. Returns whether it was unacknowledged.
    fn release(&mut self, id: u32) -> bool {
        let Some((holder, _)) = self.unacked.remove(&id) else { return false };
        *self.held.get_or_default(holder) -= 1;
        true
    }

    /// Chooses round robin among the consumers whose window has room.
    fn next_consumer(&self, window: u32) -> Option<NodeId> {
        let with_room = || {
            self.consumers
                .iter()
                .filter(|consumer| self.held.get(consumer).is_none_or(|held| *held < window))
        };
        with_room()
            .find(|consumer| Some(*consumer) > self.last_served)
            .or_else(|| with_room().next())
    }
}

#[derive(Clone, Hash)]
pub(super) struct Queue {
    pub(super) config: Unkeyed<QueueConfig>,
    /// The stored messages by id, which is their order of arrival.
    pub(super) messages: Map<u32, Queued>,
    pub(super) next_id: u32,
    pub(super) dead_letters: Vec<Queued>,
    pub(super) memory: Memory,
    /// The keys of the unacknowledged messages that the last failure took, kept to be reported.
    lost: Unkeyed<Vec<EntityId>>,
}

impl Queue {
    pub fn new(config: QueueConfig) -> Self {
        let mut memory = Memory::default();
        for instance in 0..config.binding.members {
            memory.consumers.register(config.binding.consumers.instance(instance as u8), 0);
        }
        Self {
            config: Unkeyed(config),
            messages: Map::default(),
            next_id: 0,
            dead_letters: Vec::new(),
            memory,
            lost: Unkeyed::default(),
        }
    }

    /// Stores a message and, if a consumer has room, delivers it.
    pub fn enqueue(&mut self, message: Message, ctx: &mut Ctx) {
        self.store(message, self.config.is_persistent);
        self.dispatch(ctx);
    }

    /// Stores a message from a publisher. One that is confirmed is synced first.
    pub fn accept(&mut self, message: Message, is_confirmed: bool, ctx: &mut Ctx) {
        let id = self.store(message, is_confirmed && self.config.is_persistent);
        if !is_confirmed && self.config.is_persistent {
            ctx.after(LAZY_WRITE, DiskWrite::Arrival(self.config.binding.consumers, id));
        }
    }

    pub fn is_alive(&self, consumer: NodeId) -> bool {
        self.memory.consumers.is_alive(consumer)
    }

    fn store(&mut self, message: Message, is_on_disk: bool) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        self.messages.insert(id, Queued { message, failures: 0, is_on_disk });
        self.memory.ready.insert(id, ());
        id
    }

    fn dispatch(&mut self, ctx: &mut Ctx) {
        while let Some(consumer) = self.memory.next_consumer(self.config.window)
            && let Some((id, ())) = self.memory.ready.pop_first()
        {
            let Queued { message, failures, .. } =
                self.messages.get(&id).expect("what is ready is stored").clone();
            let tag = DeliveryTag { id, sent_at: ctx.now() };
            self.memory.last_served = Some(consumer);
            let is_auto_acked = self.config.acks_itself;
            if is_auto_acked {
                self.messages.remove(&id);
            } else {
                self.memory.unacked.insert(id, (consumer, tag));
                *self.memory.held.get_or_default(consumer) += 1;
            }
            let key = message.key;
            let deliver = Envelope::new("deliver", consumer, ToConsumer::Deliver(tag, message));
            ctx.send(deliver.about(key).noticed_if_lost(BREAK_NOTICED));
            ctx.annotate(&Event::Delivered { failures, is_auto_acked });
        }
    }

    /// Whether this is the message's latest delivery, and is still unacknowledged.
    fn is_current(&self, consumer: NodeId, tag: DeliveryTag) -> bool {
        self.memory.unacked.get(&tag.id) == Some(&(consumer, tag))
    }

    /// Makes a message ready again, or gives it up if it has run out of retries.
    fn requeue(&mut self, id: u32, has_failed: bool, ctx: &mut Ctx) {
        self.memory.release(id);
        let queued = self.messages.get_mut(&id).expect("what is unacknowledged is stored");
        queued.failures += u32::from(has_failed);

        if self.config.max_retries.is_none_or(|max| queued.failures <= max) {
            self.memory.ready.insert(id, ());
            return;
        }
        let queued = self.messages.remove(&id).expect("what is unacknowledged is stored");
        let deliveries = queued.failures;
        ctx.about(queued.message.key);
        if self.config.keeps_dead_letters {
            let QueueConfig { system, binding, .. } = *self.config;
            ctx.emit(&Event::DeadLettered { system, group: binding.group, deliveries });
            self.dead_letters.push(queued);
        } else {
            ctx.emit(&Event::Dropped { deliveries });
        }
    }

    /// Requeues the unacknowledged messages of the consumers that are no longer connected.
    fn requeue_orphans(&mut self, ctx: &mut Ctx) {
        let Memory { unacked, consumers, .. } = &self.memory;
        let is_gone = |holder: &NodeId| consumers.iter().all(|consumer| consumer != *holder);
        let orphans: Vec<_> =
            unacked.iter().map(|(_, held)| *held).filter(|(holder, _)| is_gone(holder)).collect();
        for (holder, tag) in orphans {
            let key = self.messages.get(&tag.id).map(|queued| queued.message.key);
            ctx.about(key).emit(&Event::ConnectionClosed { consumer: holder });
            self.requeue(tag.id, self.config.counts_closures, ctx);
        }
    }

    fn subscribe(&mut self, consumer: NodeId, is_new: bool, ctx: &mut Ctx) {
        if is_new && !self.is_alive(consumer) {
            let was_registered = self.memory.consumers.remove(consumer);
            if was_registered {
                self.requeue_orphans(ctx);
            }
        }
        if self.memory.consumers.register(consumer, ctx.now()) {
            ctx.about(None)
                .send(Envelope::new("subscribed", consumer, ToConsumer::Subscribed).housekeeping());
        }
    }

    fn receive(&mut self, request: ToBroker, from: NodeId, ctx: &mut Ctx) {
        match request {
            ToBroker::Subscribe { is_new } => self.subscribe(from, is_new, ctx),
            ToBroker::Ack(tag) if self.is_current(from, tag) || !self.config.has_channels => {
                let was_unacked = self.memory.release(tag.id);
                if was_unacked || self.memory.ready.remove(&tag.id).is_some() {
                    ctx.after(LAZY_WRITE, DiskWrite::Ack(self.config.binding.consumers, tag.id));
                }
            }
            ToBroker::Nack(tag) if self.is_current(from, tag) => self.requeue(tag.id, true, ctx),
            ToBroker::Recover(tag) if self.is_current(from, tag) => {
                ctx.emit(&Event::ConnectionClosed { consumer: from });
                self.requeue(tag.id, self.config.counts_closures, ctx);
            }
            ToBroker::Ack(_) | ToBroker::Nack(_) | ToBroker::Recover(_) => {}
        }
    }

    fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        for queued in std::mem::take(&mut self.dead_letters) {
            if action.covers(queued.message.key) {
                ctx.about(queued.message.key)
                    .emit(&Event::DeadLetterReplayed { group: self.config.binding.group });
                self.enqueue(queued.message, ctx);
            } else {
                self.dead_letters.push(queued);
            }
        }
    }

    fn finish_write(&mut self, write: &DiskWrite) {
        let consumers = self.config.binding.consumers;
        match *write {
            DiskWrite::Arrival(role, id) if role == consumers => {
                if let Some(queued) = self.messages.get_mut(&id) {
                    queued.is_on_disk = true;
                }
            }
            DiskWrite::Ack(role, id) if role == consumers => _ = self.messages.remove(&id),
            _ => {}
        }
    }

    /// Each queue of a broker is given every input, and acts on those that concern it.
    pub fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let consumers = self.config.binding.consumers;
        match input {
            Input::Start => {
                ctx.watch(consumers);
                for key in std::mem::take(&mut *self.lost) {
                    ctx.about(key).emit(&Event::Lost);
                }
                ctx.about(None);
            }
            Input::Message(envelope) if envelope.from.role == consumers => {
                if let Some(request) = envelope.get() {
                    self.receive(*request, envelope.from, ctx);
                }
            }
            Input::Lost(envelope) => {
                if let Some(&ToConsumer::Deliver(tag, _)) = envelope.get()
                    && self.is_current(envelope.to, tag)
                {
                    ctx.emit(&Event::ConnectionClosed { consumer: envelope.to });
                    self.requeue(tag.id, false, ctx);
                }
            }
            Input::Timer(data) => {
                if let Some(write) = data.get() {
                    self.finish_write(write);
                } else if data.get::<Expiry>().is_some()
                    && !self.memory.consumers.expire(ctx.now()).is_empty()
                {
                    self.requeue_orphans(ctx);
                }
            }
            Input::Peer(peer, change)
                if self.memory.consumers.peer_changed(peer, change, HEARTBEAT_TIMEOUT, ctx) =>
            {
                self.requeue_orphans(ctx);
            }
            _ => {
                if let Some(action) = input.action(REPLAY) {
                    self.replay(action, ctx);
                }
            }
        }
        self.dispatch(ctx);
    }

    /// A message is synced before it is confirmed, so a power cut takes no more than a crash does.
    pub fn crash(&mut self, loss: Loss) {
        let survives = |queued: &Queued| queued.is_on_disk && loss < Loss::Disk;
        let is_outstanding =
            |id: &u32| self.memory.is_ready(*id) || self.memory.unacked.contains(id);
        let lost =
            self.messages.iter().filter(|(id, queued)| !survives(queued) && is_outstanding(id));
        self.lost.extend(lost.map(|(_, queued)| queued.message.key));
        self.messages.retain(|_, queued| survives(queued));
        self.dead_letters.retain(|_| self.config.is_persistent && loss < Loss::Disk);
        self.memory = Memory::default();
        for (id, _) in self.messages.iter() {
            self.memory.ready.insert(*id, ());
        }
        if !self.config.has_channels {
            for queued in self.messages.values_mut() {
                queued.failures = 0;
            }
        }
    }
}
