//! One queue: its ready and unacknowledged messages, its consumers and its dead letters.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::{EntityId, NodeId, Role};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Envelope, Input, Job, Loss, Unkeyed};
use halfwheel_sim::time::Millis;

use super::config::AckTimeout;
use super::deliveries::Deliveries;
use super::wire::{BREAK_NOTICED, DeliveryTag, ToBroker, ToConsumer};
use super::{Event, QueueConfig};
use crate::clients::Expiry;
use crate::page_cache::WRITEBACK;
use crate::{Message, REPLAY};

const CHECK_ACKS: &str = "check-acks";
const WRITE_BACK: &str = "write-back";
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

#[derive(Clone, Hash)]
pub(super) struct Queue {
    pub(super) config: Unkeyed<QueueConfig>,
    /// The stored messages by id, which is their order of arrival.
    pub(super) messages: Map<u32, Queued>,
    pub(super) next_id: u32,
    pub(super) dead_letters: Vec<Queued>,
    pub(super) memory: Deliveries,
    /// The messages from this id on may be only in the page cache, unless the queue syncs each one.
    synced: u32,
    /// The keys of the unacknowledged messages that the last failure took, kept to be reported.
    lost: Unkeyed<Vec<EntityId>>,
}

impl Queue {
    pub fn new(config: QueueConfig) -> Self {
        let mut memory = Deliveries::default();
        for instance in 0..config.binding.members {
            memory.consumers.register(config.binding.consumers.instance(instance as u8), 0);
        }
        Self {
            config: Unkeyed(config),
            messages: Map::default(),
            next_id: 0,
            dead_letters: Vec::new(),
            memory,
            synced: 0,
            lost: Unkeyed::default(),
        }
    }

    /// Stores a message and, if a consumer has room, delivers it.
    pub fn enqueue(&mut self, message: Message, ctx: &mut Ctx) {
        self.store(message, self.config.is_persistent);
        self.dispatch(ctx);
    }

    /// Stores a message from a publisher. One that is confirmed is written first.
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
        while !self.memory.ready.is_empty()
            && let Some((consumer, thread)) = self.memory.next_consumer(&self.config)
            && let Some((id, ())) = self.memory.ready.pop_first()
        {
            let Queued { message, failures, .. } =
                self.messages.get(&id).expect("what is ready is stored").clone();
            let tag = DeliveryTag { id, sent_at: ctx.now(), thread, failures };
            let is_auto_acked = self.config.acks_itself;
            self.memory.record(consumer, tag, !is_auto_acked);
            if is_auto_acked {
                self.messages.remove(&id);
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
        self.memory.release(id, &self.config);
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
        let Deliveries { unacked, consumers, .. } = &self.memory;
        let is_gone = |holder: &NodeId| consumers.iter().all(|consumer| consumer != *holder);
        let orphans: Vec<_> =
            unacked.iter().map(|(_, held)| *held).filter(|(holder, _)| is_gone(holder)).collect();
        for (holder, tag) in orphans {
            let key = self.messages.get(&tag.id).map(|queued| queued.message.key);
            ctx.about(key).emit(&Event::ConnectionClosed { consumer: holder });
            self.requeue(tag.id, self.config.counts_closures, ctx);
        }
        self.memory.forget_departed();
        if !self.config.has_channels && self.memory.consumers.iter().next().is_none() {
            for queued in self.messages.values_mut().filter(|queued| queued.failures > 0) {
                queued.failures = 0;
                ctx.about(queued.message.key).emit(&Event::FailuresForgotten);
            }
        }
    }

    /// Closes each channel that has held a delivery for too long, and requeues all that it held.
    fn check_acks(&mut self, ctx: &mut Ctx) {
        let Some(AckTimeout { limit, .. }) = self.config.ack_timeout else { return };
        while let Some((node, oldest)) =
            self.memory.oldest_unacked().filter(|(_, tag)| tag.sent_at + limit < ctx.now())
        {
            let key = self.messages.get(&oldest.id).map(|queued| queued.message.key);
            let closed = Envelope::new(
                "channel-closed",
                node,
                ToConsumer::ChannelClosed { thread: oldest.thread },
            );
            ctx.about(key).send(closed.housekeeping().noticed_if_lost(0));
            ctx.annotate(&Event::AckTimedOut { limit });
            self.memory.closed.insert((node, oldest.thread), ());
            let held = self
                .memory
                .unacked
                .iter()
                .filter(|(_, (holder, tag))| (*holder, tag.thread) == (node, oldest.thread));
            for id in held.map(|(id, _)| *id).collect::<Vec<_>>() {
                self.requeue(id, self.config.counts_closures, ctx);
            }
        }
    }

    pub fn next_work_at(&self, job: &str) -> Option<Millis> {
        match job {
            CHECK_ACKS => {
                Some(self.memory.oldest_unacked()?.1.sent_at + self.config.ack_timeout?.limit + 1)
            }
            _ => (!self.config.syncs && self.synced < self.next_id).then_some(0),
        }
    }

    fn start(&mut self, ctx: &mut Ctx) {
        ctx.watch(self.config.binding.consumers);
        if let Some(timeout) = self.config.ack_timeout {
            ctx.every(Job::new(CHECK_ACKS, timeout.checked_every));
        }
        if !self.config.syncs {
            ctx.every(Job::new(WRITE_BACK, WRITEBACK).in_background());
        }
        for key in std::mem::take(&mut *self.lost) {
            ctx.about(key).emit(&Event::Lost);
        }
        ctx.about(None);
    }

    /// A lost delivery stands for a broken connection, so the queue takes the message back.
    fn handle_loss(&mut self, lost: &Envelope, ctx: &mut Ctx) {
        if lost.to.role != self.config.binding.consumers {
            return;
        }
        match lost.get() {
            Some(&ToConsumer::Deliver(tag, _)) if self.is_current(lost.to, tag) => {
                ctx.emit(&Event::ConnectionClosed { consumer: lost.to });
                self.memory.free((lost.to, tag.thread), self.config.returns_permits.into());
                self.requeue(tag.id, false, ctx);
            }
            Some(&ToConsumer::ChannelClosed { thread }) => {
                _ = self.memory.closed.remove(&(lost.to, thread))
            }
            _ => {}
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
                let was_unacked = self.memory.release(tag.id, &self.config);
                if was_unacked || self.memory.ready.remove(&tag.id).is_some() {
                    ctx.after(LAZY_WRITE, DiskWrite::Ack(self.config.binding.consumers, tag.id));
                }
            }
            ToBroker::Nack(tag) if self.is_current(from, tag) => self.requeue(tag.id, true, ctx),
            ToBroker::Recover(tag) if self.is_current(from, tag) => {
                ctx.emit(&Event::ConnectionClosed { consumer: from });
                self.requeue(tag.id, self.config.counts_closures, ctx);
            }
            ToBroker::Flow { thread, permits } => self.memory.free((from, thread), permits),
            ToBroker::Reopen { thread } => _ = self.memory.closed.remove(&(from, thread)),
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
            Input::Start => self.start(ctx),
            Input::Job(CHECK_ACKS) => self.check_acks(ctx),
            Input::Job(WRITE_BACK) => self.synced = self.next_id,
            Input::Message(envelope) if envelope.from.role == consumers => {
                if let Some(request) = envelope.get() {
                    self.receive(*request, envelope.from, ctx);
                }
            }
            Input::Lost(envelope) => self.handle_loss(envelope, ctx),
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
                if self.memory.consumers.peer_changed(
                    peer,
                    change,
                    self.config.heartbeat_timeout,
                    ctx,
                ) =>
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

    pub fn crash(&mut self, loss: Loss) {
        let (syncs, synced) = (self.config.syncs, self.synced);
        let survives = |id: &u32, queued: &Queued| {
            queued.is_on_disk
                && match loss {
                    Loss::Memory => true,
                    Loss::Power => syncs || *id < synced,
                    Loss::Disk => false,
                }
        };
        let is_outstanding =
            |id: &u32| self.memory.is_ready(*id) || self.memory.unacked.contains(id);
        let lost =
            self.messages.iter().filter(|(id, queued)| !survives(id, queued) && is_outstanding(id));
        self.lost.extend(lost.map(|(_, queued)| queued.message.key));
        self.messages.retain(survives);
        self.dead_letters.retain(|_| self.config.is_persistent && loss < Loss::Disk);
        self.memory = Deliveries::default();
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
