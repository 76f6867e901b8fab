//! The broker's side: what is ready, who holds what, and what has been given up.

use super::{BREAK_NOTICED, Rules, Tag, ToBroker, ToConsumer};
use crate::cast::{NodeId, OrderId};
use crate::clients::{Clients, Expiry};
use crate::collections::Map;
use crate::kernel::{Ctx, Input, Loss, Message, Node, Peek, Unkeyed};
use crate::scenario::action::Action;
use crate::shop::brokers::Letter;
use crate::time::{Millis, SECOND};
use crate::view::NodeView;

/// Both products close a connection after two missed heartbeats.
const PATIENCE: Millis = 60 * SECOND;
/// What nobody waits for, an ack or an unconfirmed publish, is written lazily. Neither product fixes how soon.
const LAZY_WRITE: Millis = 200;

#[derive(Clone, Copy, Hash)]
pub(super) struct Queued {
    pub letter: Letter,
    pub failures: u32,
    is_on_disk: bool,
}

/// A timer: the disk catches up with a message's arrival, or with its ack.
#[derive(Hash)]
enum Write {
    Arrival(u32),
    Ack(u32),
}

#[derive(Clone, Default, Hash)]
pub(super) struct Memory {
    consumers: Clients,
    ready: Map<u32, ()>,
    pub unacked: Map<u32, (NodeId, Tag)>,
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

    fn release(&mut self, id: u32) -> bool {
        self.unacked.remove(&id).inspect(|(holder, _)| *self.held.get_or_default(*holder) -= 1).is_some()
    }

    /// Round robin, over those whose window has room.
    fn next_consumer(&self, window: u32) -> Option<NodeId> {
        let with_room =
            || self.consumers.iter().filter(|consumer| self.held.get(consumer).is_none_or(|held| *held < window));
        with_room().find(|consumer| Some(*consumer) > self.last_served).or_else(|| with_room().next())
    }
}

/// A node that holds messages back before they reach the queue can contain one of these, and pass its inputs on.
#[derive(Clone, Hash)]
pub struct Broker {
    pub(super) rules: Rules,
    /// By order of arrival.
    pub(super) messages: Map<u32, Queued>,
    pub(super) next_id: u32,
    pub(super) dead_letters: Vec<Queued>,
    pub(super) memory: Memory,
    /// For the story: the orders of the unacknowledged messages that the last failure took.
    lost: Unkeyed<Vec<OrderId>>,
}

impl Broker {
    pub fn new(rules: Rules) -> Self {
        let mut memory = Memory::default();
        for instance in 0..rules.group.members {
            memory.consumers.hear(rules.group.consumers.instance(instance as u8), 0);
        }
        Self { rules, messages: Map::default(), next_id: 0, dead_letters: Vec::new(), memory, lost: Unkeyed::default() }
    }

    /// Stores a message and, if a consumer has room, delivers it.
    pub fn enqueue(&mut self, letter: Letter, ctx: &mut Ctx) {
        self.admit(letter, self.rules.is_persistent);
        self.deal(ctx);
    }

    pub(super) fn hears(&self, consumer: NodeId) -> bool {
        self.memory.consumers.hears(consumer)
    }

    fn admit(&mut self, letter: Letter, is_on_disk: bool) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        self.messages.insert(id, Queued { letter, failures: 0, is_on_disk });
        self.memory.ready.insert(id, ());
        id
    }

    fn deal(&mut self, ctx: &mut Ctx) {
        while let Some(consumer) = self.memory.next_consumer(self.rules.window)
            && let Some((id, ())) = self.memory.ready.pop_first()
        {
            let Queued { letter, failures, .. } = *self.messages.get(&id).expect("what is ready is stored");
            let tag = Tag { id, sent_at: ctx.now() };
            self.memory.last_served = Some(consumer);
            let key = if self.rules.acks_itself {
                self.messages.remove(&id);
                "acked.deliver-and-forget"
            } else {
                self.memory.unacked.insert(id, (consumer, tag));
                *self.memory.held.get_or_default(consumer) += 1;
                if failures == 0 { "acked.deliver" } else { "acked.redeliver" }
            };
            let deliver = Message::new("deliver", consumer, ToConsumer::Deliver(tag, letter)).about(letter.order);
            ctx.send(deliver.noticed_if_lost(BREAK_NOTICED)).tell(key).with("nth", failures);
        }
    }

    fn is_current(&self, consumer: NodeId, tag: Tag) -> bool {
        self.memory.unacked.get(&tag.id) == Some(&(consumer, tag))
    }

    fn requeue(&mut self, id: u32, has_failed: bool, ctx: &mut Ctx) {
        self.memory.release(id);
        let queued = self.messages.get_mut(&id).expect("what is unacknowledged is stored");
        queued.failures += u32::from(has_failed);
        let queued = *queued;
        if self.rules.most_retries.is_none_or(|most| queued.failures <= most) {
            self.memory.ready.insert(id, ());
            return;
        }
        self.messages.remove(&id);
        let key = if self.rules.keeps_dead_letters { self.rules.words.dead_letter } else { "acked.dropped" };
        ctx.about(queued.letter.order).tell(key).with("deliveries", queued.failures);
        if self.rules.keeps_dead_letters {
            self.rules.group.park(queued.letter.order, ctx);
            self.dead_letters.push(queued);
        }
    }

    /// Takes back whatever is held by those who are no longer connected.
    fn take_back(&mut self, ctx: &mut Ctx) {
        let Memory { unacked, consumers, .. } = &self.memory;
        let is_gone = |holder: &NodeId| consumers.iter().all(|consumer| consumer != *holder);
        let orphans: Vec<_> = unacked.iter().map(|(_, held)| *held).filter(|(holder, _)| is_gone(holder)).collect();
        for (holder, tag) in orphans {
            let order = self.messages.get(&tag.id).map(|queued| queued.letter.order);
            ctx.about(order).tell("acked.connection-closed").with("consumer", holder);
            self.requeue(tag.id, self.rules.counts_closures, ctx);
        }
    }

    fn subscribe(&mut self, consumer: NodeId, is_new: bool, ctx: &mut Ctx) {
        if is_new && !self.hears(consumer) && self.memory.consumers.remove(consumer) {
            self.take_back(ctx);
        }
        if self.memory.consumers.hear(consumer, ctx.now()) {
            ctx.about(None).send(Message::new("subscribed", consumer, ToConsumer::Subscribed).housekeeping());
        }
    }

    fn receive(&mut self, request: ToBroker, message: &Message, ctx: &mut Ctx) {
        let from = message.from;
        match request {
            ToBroker::Publish { letter, is_confirmed } => {
                let id = self.admit(letter, is_confirmed && self.rules.is_persistent);
                if is_confirmed {
                    ctx.send(message.caller().reply("send-ack", ()));
                } else if self.rules.is_persistent {
                    ctx.after(LAZY_WRITE, Write::Arrival(id));
                }
            }
            ToBroker::Subscribe { is_new } => self.subscribe(from, is_new, ctx),
            ToBroker::Ack(tag) if self.is_current(from, tag) || !self.rules.has_channels => {
                if self.memory.release(tag.id) || self.memory.ready.remove(&tag.id).is_some() {
                    ctx.after(LAZY_WRITE, Write::Ack(tag.id));
                }
            }
            ToBroker::Nack(tag) if self.is_current(from, tag) => self.requeue(tag.id, true, ctx),
            ToBroker::Recover(tag) if self.is_current(from, tag) => {
                ctx.tell("acked.connection-closed").with("consumer", from);
                self.requeue(tag.id, self.rules.counts_closures, ctx);
            }
            ToBroker::Ack(_) | ToBroker::Nack(_) | ToBroker::Recover(_) => {}
        }
    }

    fn replay(&mut self, action: &Action, ctx: &mut Ctx) {
        for queued in std::mem::take(&mut self.dead_letters) {
            if action.covers(queued.letter.order) {
                ctx.about(queued.letter.order).tell("acked.replayed");
                self.rules.group.unpark(queued.letter.order, ctx);
                self.enqueue(queued.letter, ctx);
            } else {
                self.dead_letters.push(queued);
            }
        }
    }
}

impl Node for Broker {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.watch(self.rules.group.consumers);
                for order in std::mem::take(&mut *self.lost) {
                    ctx.about(order).tell("acked.lost");
                }
                ctx.about(None);
            }
            Input::Message(message) => {
                if let Some(request) = message.get() {
                    self.receive(*request, message, ctx);
                }
            }
            Input::Lost(message) => {
                if let Some(&ToConsumer::Deliver(tag, _)) = message.get()
                    && self.is_current(message.to, tag)
                {
                    ctx.tell("acked.connection-closed").with("consumer", message.to);
                    self.requeue(tag.id, false, ctx);
                }
            }
            Input::Timer(data) => match data.get() {
                Some(Write::Arrival(id)) => {
                    self.messages.get_mut(id).into_iter().for_each(|queued| queued.is_on_disk = true)
                }
                Some(Write::Ack(id)) => _ = self.messages.remove(id),
                None if data.get::<Expiry>().is_some() && self.memory.consumers.expire(ctx.now()) => {
                    self.take_back(ctx)
                }
                None => {}
            },
            Input::Peer(peer, change) if self.memory.consumers.notice(peer, change, PATIENCE, ctx) => {
                self.take_back(ctx)
            }
            _ => Action::named("replay", input).into_iter().for_each(|action| self.replay(action, ctx)),
        }
        self.deal(ctx);
    }

    /// A message is synced before it is confirmed, so a power cut takes no more than a crash does.
    fn crash(&mut self, loss: Loss) {
        let survives = |queued: &Queued| queued.is_on_disk && loss < Loss::Disk;
        let is_owed = |id: &u32| self.memory.is_ready(*id) || self.memory.unacked.contains(id);
        let lost = self.messages.iter().filter(|(id, queued)| !survives(queued) && is_owed(id));
        self.lost.extend(lost.map(|(_, queued)| queued.letter.order));
        self.messages.retain(|_, queued| survives(queued));
        self.dead_letters.retain(|_| self.rules.is_persistent && loss < Loss::Disk);
        self.memory = Memory::default();
        self.messages.iter().for_each(|(id, _)| _ = self.memory.ready.insert(*id, ()));
        if !self.rules.has_channels {
            self.messages.values_mut().for_each(|queued| queued.failures = 0);
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.add_panels(view, peek);
    }
}
