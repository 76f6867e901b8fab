//! The client: a buffer of deliveries, a pool of threads, and an ack or a nack for each message.

use std::collections::VecDeque;

use super::{BREAK_NOTICED, Broker, Rules, Tag, ToBroker, ToConsumer};
use crate::cast::{NodeId, Role};
use crate::kernel::{Ctx, Finished, Input, Job, Locals, Loss, Message, Node, Peek, Routine, Step, Unkeyed};
use crate::scenario::common::LATENCY;
use crate::shop::brokers::Letter;
use crate::shop::stock::THREADS;
use crate::time::Millis;
use crate::trace::{Arg, Status};

const RECONNECT: &str = "reconnect";

/// Finds the [`Broker`] in a node, if that node can be reached.
pub type Finder = for<'a> fn(&Peek<'a>, NodeId) -> Option<&'a Broker>;

/// A timer: the client has kept a failed message for long enough.
#[derive(Hash)]
struct Nack(Tag);

#[derive(Clone, Default, Hash)]
struct Memory {
    waiting: VecDeque<(Tag, Letter)>,
    busy_threads: u32,
    has_subscribed: bool,
    /// News of broken connections that has yet to reach the broker.
    unreported: Vec<Message>,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    rules: Rules,
    listener: &'static Routine,
    find_broker: Unkeyed<Finder>,
    memory: Memory,
}

impl Consumer {
    /// The listener gets a [`Letter`] as a local. It returns to have the message acked, and throws for a nack.
    pub fn new(rules: Rules, instance: u32, listener: &'static Routine) -> Self {
        let memory = Memory { has_subscribed: instance < rules.group.members, ..Memory::default() };
        Self { rules, listener, find_broker: Unkeyed(|peek, node| peek.reachable(node)), memory }
    }

    /// For a broker that is part of a larger node.
    pub fn finding_broker_by(self, finder: Finder) -> Self {
        Self { find_broker: Unkeyed(finder), ..self }
    }

    fn broker(&self) -> NodeId {
        self.rules.group.broker.first()
    }

    fn answer(&self, name: &'static str, answer: ToBroker) -> Message {
        Message::new(name, self.broker(), answer).noticed_if_lost(BREAK_NOTICED)
    }

    fn reconnect(&mut self, ctx: &mut Ctx) {
        let subscribe = ToBroker::Subscribe { is_new: !self.memory.has_subscribed };
        ctx.send(Message::new("subscribe", self.broker(), subscribe).housekeeping());
        for report in std::mem::take(&mut self.memory.unreported) {
            ctx.send(report);
        }
    }

    fn notice_loss(&mut self, lost: &Message, ctx: &mut Ctx) {
        match lost.get() {
            Some(&(ToBroker::Ack(tag) | ToBroker::Nack(tag))) => {
                ctx.send(self.answer("recover", ToBroker::Recover(tag)).housekeeping().noticed_if_lost(0));
            }
            _ => self.memory.unreported.push(lost.clone()),
        }
    }

    fn fill_threads(&mut self, ctx: &mut Ctx) {
        while self.memory.busy_threads < ctx.get(&THREADS)
            && let Some((tag, letter)) = self.memory.waiting.pop_front()
        {
            self.memory.busy_threads += 1;
            ctx.about(letter.order).start(&CONSUME, Locals::of(tag).and(letter).and(self.listener));
        }
    }
}

impl Node for Consumer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(RECONNECT, 200).reconnecting_to(self.rules.group.broker));
                if !self.memory.has_subscribed {
                    self.reconnect(ctx);
                }
            }
            Input::Job(RECONNECT) => self.reconnect(ctx),
            Input::Lost(message) if message.get::<ToBroker>().is_some() => self.notice_loss(message, ctx),
            Input::Timer(data) => {
                if let Some(&Nack(tag)) = data.get() {
                    ctx.send(self.answer("nack", ToBroker::Nack(tag)));
                }
            }
            Input::Message(message) => match message.get() {
                Some(ToConsumer::Subscribed) => {
                    self.memory.has_subscribed = true;
                    self.memory.waiting.clear();
                }
                Some(&ToConsumer::Deliver(tag, letter)) => {
                    self.memory.waiting.push_back((tag, letter));
                    self.fill_threads(ctx);
                }
                None => {}
            },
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
        let (tag, rules) = (finished.locals.var(), self.rules);
        match finished.exception.map(|exception| Arg::Word(exception.0)) {
            None if rules.acks_itself => {}
            None => _ = ctx.send(self.answer("ack", ToBroker::Ack(tag))).note("acked.ack"),
            Some(why) if rules.acks_itself => _ = ctx.tell("acked.failed-unheard").with("why", why),
            Some(why) if rules.nack_delay == 0 => {
                // With no latency a nack and its redelivery would go round for ever within one instant.
                if ctx.get(&LATENCY) == 0 {
                    ctx.tell(rules.words.failed).with("why", why);
                    ctx.after(1, Nack(tag));
                } else {
                    ctx.send(self.answer("nack", ToBroker::Nack(tag))).tell(rules.words.failed).with("why", why);
                }
            }
            Some(why) => {
                ctx.tell(rules.words.failed).with("why", why).with("wait", Arg::duration(rules.nack_delay));
                ctx.after(rules.nack_delay, Nack(tag));
            }
        }
        self.memory.busy_threads -= 1;
        self.fill_threads(ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let broker = (self.find_broker)(peek, self.broker()).filter(|_| peek.status(self.broker()) == Status::Up)?;
        (job == RECONNECT && (!broker.hears(peek.me) || !self.memory.unreported.is_empty())).then_some(0)
    }
}

static CONSUME: Routine = Routine {
    name: "acked-consume",
    role: Role::Stock,
    steps: &[Step::plain("listen", |scope| scope.run(scope.var::<&'static Routine>()))],
};
