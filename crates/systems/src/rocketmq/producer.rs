//! The producer: plain sends, the two requests of a transactional send, and answering checks.

use std::collections::VecDeque;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Exception, Finished, Input, Job, Locals, Loss, Node, Peek, Routine, Scope,
    Unkeyed,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::EventBuilder;

use super::wire::{CheckRequest, HalfAck, ToBroker};
use super::{Broker, Cluster, DeliveryTime, Event, LocalTransactionState, Version};
use crate::clients::HEARTBEAT_INTERVAL;
use crate::{FAIL_OVER, Message};

pub const NO_SLAVE: Exception = Exception("exception.no-slave");

const HEARTBEAT: &str = "heartbeat";

/// `sendMsgTimeout`. All attempts share it, so one that times out is the last.
const SEND_TIMEOUT: Millis = 3 * SECOND;
/// One more than `retryTimesWhenSendFailed`. The client makes them without a pause.
const SEND_ATTEMPTS: u8 = 3;
/// `checkRequestHoldMax`
const MAX_QUEUED_CHECKS: usize = 2_000;

pub(super) fn call_master<'s>(
    scope: &'s mut Scope,
    cluster: Cluster,
    name: &'static str,
    request: ToBroker,
) -> EventBuilder<'s> {
    let master = cluster.master_at(scope.now());
    scope.call(Envelope::new(name, master, request).refusable(SEND_ATTEMPTS), Some(SEND_TIMEOUT))
}

/// A synchronous send.
pub fn send<'s>(
    scope: &'s mut Scope,
    cluster: Cluster,
    topic: &'static str,
    message: Message,
) -> EventBuilder<'s> {
    call_master(scope, cluster, "send", ToBroker::Send { topic, message })
}

/// A synchronous send of a delayed message. The reply is an [`super::Accepted`].
pub fn send_later<'s>(
    scope: &'s mut Scope,
    cluster: Cluster,
    topic: &'static str,
    message: Message,
    time: DeliveryTime,
) -> EventBuilder<'s> {
    call_master(scope, cluster, "send", ToBroker::SendLater { topic, message, time })
}

/// The first request of a transactional send. Follow it with [`keep_receipt`].
pub fn send_half<'s>(
    scope: &'s mut Scope,
    cluster: Cluster,
    topic: &'static str,
    message: Message,
) -> EventBuilder<'s> {
    let born = scope.wall();
    call_master(scope, cluster, "half", ToBroker::Half { topic, message, born })
}

/// Keeps the half message's offsets as a local, for [`end`]. Throws [`NO_SLAVE`] if the half
/// message is stored but the status is not `SEND_OK`. The client then rolls it back.
pub fn keep_receipt(scope: &mut Scope) {
    let HalfAck { offsets, lacks_slave } = scope.reply();
    scope.set(offsets);
    if lacks_slave {
        scope.throw(NO_SLAVE);
    }
}

/// Sends END, which is one-way and sent once. The producer never learns what became of it.
pub fn end<'s>(
    scope: &'s mut Scope,
    cluster: Cluster,
    state: LocalTransactionState,
) -> EventBuilder<'s> {
    let request = ToBroker::End { half: scope.var(), state, from_check: false };
    let master = cluster.master_at(scope.now());
    scope.send(Envelope::new("end", master, request))
}

/// A local of `checkLocalTransaction`, beside the [`Message`]: `TRANSACTION_CHECK_TIMES`.
#[derive(Clone, Copy, Hash)]
pub struct CheckTimes(pub u32);

/// What `checkLocalTransaction` leaves as a local.
#[derive(Clone, Copy, Hash)]
pub struct CheckAnswer {
    pub state: LocalTransactionState,
    /// The application's name for its reason, which comes back in [`Event::CheckAnswered`].
    pub reason: &'static str,
}

/// The part of a `TransactionMQProducer` that the broker calls back.
#[derive(Clone, Hash)]
pub struct TransactionProducer {
    cluster: Unkeyed<Cluster>,
    /// `checkLocalTransaction`, which leaves a [`CheckAnswer`] as a local.
    listener: &'static Routine,
    in_group: bool,
    version: Unkeyed<Version>,
    /// Whether the producer learns the broker's address as it starts.
    starts_with_route: bool,
    /// Without a route the producer sends no heartbeat, so the broker cannot ask it anything.
    has_route: bool,
    is_registered: bool,
    /// The checks to answer. One thread answers them, so the first is the one being answered.
    checks: VecDeque<CheckRequest>,
}

impl TransactionProducer {
    pub fn new(
        cluster: Cluster,
        version: Version,
        listener: &'static Routine,
        in_group: bool,
        starts_with_route: bool,
    ) -> Self {
        Self {
            cluster: Unkeyed(cluster),
            listener,
            in_group,
            version: Unkeyed(version),
            starts_with_route,
            has_route: starts_with_route,
            is_registered: true,
            checks: VecDeque::new(),
        }
    }

    /// Call before each send, at which the client looks up the topic's route.
    pub fn fetch_route(&mut self) {
        self.has_route = true;
    }

    /// 5.x sends its first heartbeat as it starts, and 4.x a second later.
    fn start(&mut self, ctx: &mut Ctx) {
        let is_new = !std::mem::replace(&mut self.is_registered, true);
        let job =
            Job::new(HEARTBEAT, HEARTBEAT_INTERVAL).watching(self.master(ctx).role).in_background();
        ctx.every(if is_new { job.first_after(SECOND) } else { job });
        if is_new && !self.has_route {
            ctx.emit(&Event::ProducerHasNoRoute);
        } else if is_new && *self.version == Version::V5 {
            self.heartbeat(ctx);
        }
    }

    fn master(&self, ctx: &Ctx) -> NodeId {
        self.cluster.master_at(ctx.now())
    }

    fn heartbeat(&self, ctx: &mut Ctx) {
        ctx.send(Envelope::new("heartbeat", self.master(ctx), ToBroker::Heartbeat).housekeeping());
    }

    fn answer_next(&self, ctx: &mut Ctx) {
        if let Some(CheckRequest { message, nth, .. }) = self.checks.front() {
            let locals = Locals::of(message.clone()).and(CheckTimes(*nth));
            ctx.about(message.key).start(self.listener, locals);
        }
    }
}

impl Node for TransactionProducer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start if self.in_group => self.start(ctx),
            _ if self.in_group
                && input.action(FAIL_OVER).is_some()
                && self.cluster.is_slave(self.master(ctx)) =>
            {
                self.start(ctx);
                if self.has_route {
                    self.heartbeat(ctx);
                }
            }
            Input::Job(HEARTBEAT) if self.has_route => self.heartbeat(ctx),
            Input::Message(envelope)
                if envelope.name == "check" && self.checks.len() <= MAX_QUEUED_CHECKS =>
            {
                self.checks.extend(envelope.get::<CheckRequest>().cloned());
                match self.checks.len() {
                    1 => self.answer_next(ctx),
                    _ => ctx.emit(&Event::CheckQueued),
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.is_registered = false;
        self.has_route = self.starts_with_route;
        self.checks.clear();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(self.listener)
            && let Some(CheckRequest { half, .. }) = self.checks.pop_front()
        {
            let answer =
                finished.locals.find::<CheckAnswer>().filter(|_| finished.exception.is_none());
            let state = answer.map_or(LocalTransactionState::Unknown, |answer| answer.state);
            let request = ToBroker::End { half, state, from_check: true };
            ctx.send(Envelope::new("check-reply", self.master(ctx), request));
            ctx.annotate(&Event::CheckAnswered { reason: answer.map(|answer| answer.reason) });
            self.answer_next(ctx);
        }
    }

    fn next_work_at(&self, _: &'static str, peek: &Peek) -> Option<Millis> {
        let master = self.cluster.master_at(peek.now);
        peek.reachable::<Broker>(master)
            .filter(|broker| self.has_route && !broker.is_producer_alive(peek.me))
            .map(|_| 0)
    }
}
