//! The client: for each thread a buffer of deliveries, and an ack or a nack for each message.

use std::collections::VecDeque;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Exception, Finished, Input, Job, Locals, Loss, Node, Peek, PeerChange, Routine,
    Step, Unkeyed,
};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::NodeStatus;

use super::wire::{BREAK_NOTICED, DeliveryTag, ToBroker, ToConsumer};
use super::{Broker, Event, QueueConfig};
use crate::Message;

const RECONNECT: &str = "reconnect";

/// Finds the [`Broker`] in a node, if that node can be reached.
pub type Finder = for<'a> fn(&Peek<'a>, NodeId) -> Option<&'a Broker>;

/// A timer: the client has kept a failed message for long enough.
#[derive(Hash)]
struct Nack(DeliveryTag);

#[derive(Clone, Default, Hash)]
struct Thread {
    waiting: VecDeque<(DeliveryTag, Message)>,
    is_busy: bool,
    /// How many messages the listener has taken since the broker was last given permits.
    taken: u32,
    is_closed: bool,
}

#[derive(Clone, Default, Hash)]
struct Memory {
    threads: Map<u32, Thread>,
    has_subscribed: bool,
    /// The requests that were lost on a broken connection, to be sent again on the next.
    unsent: Vec<Envelope>,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    config: Unkeyed<QueueConfig>,
    listener: &'static Routine,
    find_broker: Unkeyed<Finder>,
    memory: Memory,
}

impl Consumer {
    /// The listener gets a [`Message`] as a local. It returns to have the message acked, and throws
    /// for a nack.
    pub fn new(config: QueueConfig, instance: u32, listener: &'static Routine) -> Self {
        let memory =
            Memory { has_subscribed: instance < config.binding.members, ..Memory::default() };
        Self {
            config: Unkeyed(config),
            listener,
            find_broker: Unkeyed(|peek, node| peek.reachable(node)),
            memory,
        }
    }

    /// Sets how to find a broker that is part of a larger node.
    pub fn finding_broker_by(self, finder: Finder) -> Self {
        Self { find_broker: Unkeyed(finder), ..self }
    }

    fn broker(&self) -> NodeId {
        self.config.binding.broker
    }

    fn request(&self, name: &'static str, body: ToBroker) -> Envelope {
        Envelope::new(name, self.broker(), body).noticed_if_lost(BREAK_NOTICED)
    }

    fn reconnect(&mut self, ctx: &mut Ctx) {
        let subscribe = ToBroker::Subscribe { is_new: !self.memory.has_subscribed };
        ctx.send(Envelope::new("subscribe", self.broker(), subscribe).housekeeping());
        for request in std::mem::take(&mut self.memory.unsent) {
            ctx.send(request);
        }
    }

    fn handle_lost_request(&mut self, lost: &Envelope, ctx: &mut Ctx) {
        match lost.get() {
            Some(&(ToBroker::Ack(tag) | ToBroker::Nack(tag))) => {
                let recover = self.request("recover", ToBroker::Recover(tag));
                ctx.send(recover.housekeeping().noticed_if_lost(0));
            }
            _ => self.memory.unsent.push(lost.clone()),
        }
    }

    fn nack(&self, tag: DeliveryTag, exception: Exception, ctx: &mut Ctx) {
        let delay = self.config.nack_delay;
        let event = Event::Nacked { system: self.config.system, exception, delay };
        if delay == 0 && ctx.latency() > 0 {
            ctx.send(self.request("nack", ToBroker::Nack(tag)));
            ctx.annotate(&event);
        } else {
            ctx.emit(&event);
            // With no latency a nack and its redelivery would go round for ever within one instant.
            ctx.after(delay.max(1), Nack(tag));
        }
    }

    /// Gives an idle thread its next message. One whose channel was closed opens another first.
    fn advance(&mut self, thread: u32, ctx: &mut Ctx) {
        let state = self.memory.threads.get_or_default(thread);
        if state.is_busy {
            return;
        }
        let mut notice =
            std::mem::take(&mut state.is_closed).then_some(ToBroker::Reopen { thread });
        if let Some((tag, message)) = state.waiting.pop_front() {
            state.is_busy = true;
            state.taken += u32::from(self.config.returns_permits);
            if state.taken >= (self.config.window / 2).max(1) {
                notice = Some(ToBroker::Flow { thread, permits: std::mem::take(&mut state.taken) });
            }
            ctx.about(message.key).start(&CONSUME, Locals::of(tag).and(message).and(self.listener));
        }
        if let Some(notice) = notice {
            ctx.send(self.request("flow", notice).housekeeping());
        }
    }

    fn receive(&mut self, message: &ToConsumer, ctx: &mut Ctx) {
        match *message {
            ToConsumer::Subscribed => {
                self.memory.has_subscribed = true;
                for state in self.memory.threads.values_mut() {
                    *state = Thread { is_busy: state.is_busy, ..Thread::default() };
                }
            }
            ToConsumer::Deliver(tag, ref message) => {
                self.memory
                    .threads
                    .get_or_default(tag.thread)
                    .waiting
                    .push_back((tag, message.clone()));
                self.advance(tag.thread, ctx);
            }
            ToConsumer::ChannelClosed { thread } => {
                let state = self.memory.threads.get_or_default(thread);
                state.waiting.clear();
                state.is_closed = true;
                self.advance(thread, ctx);
            }
        }
    }

    fn start_reconnecting(&self, ctx: &mut Ctx) {
        ctx.every(
            Job::new(RECONNECT, self.config.reconnect_every).reconnecting_to(self.broker().role),
        );
    }
}

impl Node for Consumer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.watch(self.broker().role);
                self.start_reconnecting(ctx);
                if !self.memory.has_subscribed {
                    self.reconnect(ctx);
                }
            }
            Input::Peer(peer, PeerChange::Closed) if peer == self.broker() => {
                self.start_reconnecting(ctx)
            }
            Input::Job(RECONNECT) => self.reconnect(ctx),
            Input::Lost(lost) if lost.get::<ToBroker>().is_some() => {
                self.handle_lost_request(lost, ctx)
            }
            Input::Timer(data) => {
                if let Some(&Nack(tag)) = data.get() {
                    ctx.send(self.request("nack", ToBroker::Nack(tag)));
                }
            }
            Input::Message(envelope) => {
                if let Some(message) = envelope.get() {
                    self.receive(message, ctx);
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.memory = Memory::default();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if !finished.is(&CONSUME) {
            return;
        }
        let tag: DeliveryTag = finished.locals.var();
        let state = self.memory.threads.get_or_default(tag.thread);
        state.is_busy = false;
        match (finished.exception, self.config.acks_itself) {
            _ if state.is_closed => {}
            (None, true) => {}
            (Some(exception), true) => ctx.emit(&Event::FailedAfterAutoAck { exception }),
            (None, false) => {
                ctx.send(self.request("ack", ToBroker::Ack(tag)));
                ctx.annotate(&Event::Acked);
            }
            (Some(exception), false) => self.nack(tag, exception, ctx),
        }
        self.advance(tag.thread, ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let broker = (self.find_broker)(peek, self.broker())
            .filter(|_| peek.status(self.broker()) == NodeStatus::Up)?;
        (job == RECONNECT && (!broker.is_alive(peek.me) || !self.memory.unsent.is_empty()))
            .then_some(0)
    }
}

static CONSUME: Routine = Routine {
    name: "acked-consume",
    steps: &[Step::plain("listen", |scope| scope.run(scope.var::<&'static Routine>()))],
};
