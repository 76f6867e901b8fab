//! The producer: plain sends, the two requests of a transactional send, and answering checks.

use std::collections::VecDeque;

use super::Broker;
use super::route::{FAIL_OVER, SLAVE, master, master_at};
use super::wire::{Receipt, ToBroker, Verdict};
use crate::cast::{NodeId, OrderId, Role};
use crate::clients::HEARTBEAT;
use crate::kernel::{Ctx, Exception, Finished, Input, Job, Locals, Loss, Message, Node, Peek, Routine, Scope, Step};
use crate::scenario::action::Action;
use crate::shop::brokers::Letter;
use crate::time::{Millis, SECOND};
use crate::trace::Telling;

pub const NO_SLAVE: Exception = Exception("exception.no-slave");

const HEARTBEATS: &str = "heartbeat";

/// `sendMsgTimeout`. All attempts share it, so one that times out is the last.
pub(super) const SEND_TIMEOUT: Millis = 3 * SECOND;
/// `checkRequestHoldMax`
const MOST_QUEUED_CHECKS: usize = 2_000;

fn broker(ctx: &Ctx) -> NodeId {
    master(Role::Broker, ctx)
}

pub static SEND: Routine = Routine {
    name: "rocketmq-send",
    role: Role::Orders,
    steps: &[Step::plain("send", |scope| {
        let request = Message::new("send", broker(scope), ToBroker::Send(scope.var()));
        scope.call(request, Some(SEND_TIMEOUT)).tell("rocketmq.send");
    })],
};

/// Follow it with [`keep_receipt`].
pub fn send_half<'s>(scope: &'s mut Scope, letter: Letter) -> Telling<'s> {
    let request = Message::new("half", broker(scope), ToBroker::Half { letter, born: scope.wall() });
    scope.call(request, Some(SEND_TIMEOUT))
}

/// Throws [`NO_SLAVE`] if the half is stored but the status is not `SEND_OK`. The client then rolls it back.
pub fn keep_receipt(scope: &mut Scope) {
    let (receipt, lacks_slave): (Receipt, bool) = scope.reply();
    scope.set(receipt);
    if lacks_slave {
        scope.throw(NO_SLAVE);
    }
}

/// END is one-way and sent once. The producer never learns what became of it.
pub fn end<'s>(scope: &'s mut Scope, verdict: Verdict) -> Telling<'s> {
    let request = ToBroker::End { half: scope.var(), verdict, from_check: false };
    let end = Message::new("end", broker(scope), request);
    scope.send(end)
}

/// The part of a `TransactionMQProducer` that the broker calls back.
#[derive(Clone, Hash)]
pub struct TransactionProducer {
    /// `checkLocalTransaction`. It leaves a `(Verdict, text key)` as a local.
    listener: &'static Routine,
    in_group: bool,
    is_registered: bool,
    /// One thread answers them, so the first is the one being answered.
    checks: VecDeque<(OrderId, Receipt)>,
}

impl TransactionProducer {
    pub fn new(listener: &'static Routine, in_group: bool) -> Self {
        Self { listener, in_group, is_registered: true, checks: VecDeque::new() }
    }

    fn heartbeat(ctx: &mut Ctx) {
        ctx.send(Message::new("heartbeat", broker(ctx), ToBroker::Heartbeat).housekeeping());
    }

    fn answer_next(&self, ctx: &mut Ctx) {
        if let Some((order, _)) = self.checks.front() {
            ctx.about(*order).start(self.listener, Locals::default());
        }
    }
}

impl Node for TransactionProducer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start if self.in_group => {
                ctx.every(Job::new(HEARTBEATS, HEARTBEAT).watching(broker(ctx).role).in_background());
                if !std::mem::replace(&mut self.is_registered, true) {
                    Self::heartbeat(ctx);
                }
            }
            _ if self.in_group && Action::named(FAIL_OVER, input).is_some() && broker(ctx) == SLAVE => {
                self.is_registered = false;
                self.handle(Input::Start, ctx);
            }
            Input::Job(HEARTBEATS) => Self::heartbeat(ctx),
            Input::Message(message) if message.name == "check" && self.checks.len() <= MOST_QUEUED_CHECKS => {
                self.checks.extend(message.order().zip(message.get().copied()));
                match self.checks.len() {
                    1 => self.answer_next(ctx),
                    _ => _ = ctx.tell("rocketmq.check-queued"),
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.is_registered = false;
        self.checks.clear();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(self.listener)
            && let Some((_, half)) = self.checks.pop_front()
        {
            let answer = finished.locals.find::<(Verdict, &'static str)>().filter(|_| finished.exception.is_none());
            let (verdict, why) = answer.copied().unwrap_or((Verdict::Unknown, "check.threw"));
            ctx.send(Message::new("check-reply", broker(ctx), ToBroker::End { half, verdict, from_check: true }))
                .tell(why);
            self.answer_next(ctx);
        }
    }

    fn next_work_at(&self, _: &'static str, peek: &Peek) -> Option<Millis> {
        let master = master_at(Role::Broker, peek.scenario(), peek.now);
        peek.reachable::<Broker>(master).filter(|broker| !broker.hears_producer(peek.me)).map(|_| 0)
    }
}
