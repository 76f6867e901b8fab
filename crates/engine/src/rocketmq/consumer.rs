//! The push consumer with a concurrent listener. Despite its name, it pulls.

use std::collections::VecDeque;

use super::route::{self, FAIL_OVER, SLAVE};
use super::store::{Queue, Stored};
use super::wire::{Place, ToBroker, ToConsumer};
use super::{Broker, Group};
use crate::Scenario;
use crate::cast::{NodeId, OrderId, Role};
use crate::collections::Map;
use crate::kernel::{Ctx, Finished, Input, Job, Locals, Loss, Message, Node, Peek, Routine, Step};
use crate::scenario::action::Action;
use crate::shop::stock::THREADS;
use crate::shop::stock::scaling::Scaled;
use crate::time::{Millis, SECOND};
use crate::trace::{Arg, Status};

const COMMIT_OFFSETS: &str = "commit-offsets";
const REJOIN: &str = "rejoin";
const ROUTE: &str = "route";

/// `pullThresholdForQueue`
const MOST_CACHED: usize = 1_000;
/// `pollNameServerInterval`
const ROUTE_POLL: Millis = 30 * SECOND;
const SEND_BACK_TIMEOUT: Millis = 5 * SECOND;
const LOCAL_RETRY: Millis = 5 * SECOND;

#[derive(Clone, Copy, Hash)]
struct Item {
    queue: Queue,
    offset: u32,
    /// Which [`ProcessQueue`] it came through. The result of a call for one that has been dropped is ignored.
    owned_since: Millis,
    message: Stored,
}

#[derive(Clone, Default, Hash)]
struct ProcessQueue {
    owned_since: Millis,
    next: u32,
    in_flight: Map<u32, ()>,
    /// The next pull is held back, since too much is cached.
    is_throttled: bool,
}

impl ProcessQueue {
    fn place(&self, queue: Queue) -> Place {
        Place { queue, next: self.next, committed: self.in_flight.first().map_or(self.next, |(lowest, ())| *lowest) }
    }
}

/// It keeps nothing on disk.
#[derive(Clone, Default, Hash)]
struct Memory {
    queues: Map<Queue, ProcessQueue>,
    waiting: VecDeque<Item>,
    busy_threads: u32,
    /// Finished since the last commit of offsets that arrived.
    uncommitted: Vec<OrderId>,
    has_joined: bool,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    master: Role,
    /// The node that it pulls from.
    broker: NodeId,
    listener: &'static Routine,
    memory: Memory,
}

impl Consumer {
    /// The listener gets a [`crate::shop::brokers::Letter`] as a local, and throws for `RECONSUME_LATER`.
    pub fn new(scenario: &Scenario, group: Group, instance: u32, listener: &'static Routine) -> Self {
        let mut memory = Memory { has_joined: instance < group.members, ..Memory::default() };
        if memory.has_joined {
            group
                .share(scenario, instance, group.members)
                .into_iter()
                .for_each(|queue| _ = memory.queues.get_or_default(queue));
        }
        Self { master: group.broker, broker: group.broker.first(), listener, memory }
    }

    fn places(&self) -> Vec<Place> {
        self.memory.queues.iter().map(|(queue, state)| state.place(*queue)).collect()
    }

    fn tell_broker(&self, name: &'static str, request: ToBroker, ctx: &mut Ctx) {
        ctx.send(Message::new(name, self.broker, request).housekeeping());
    }

    fn join(&self, ctx: &mut Ctx) {
        self.tell_broker("heartbeat", ToBroker::Join { is_new: !self.memory.has_joined }, ctx);
    }

    fn source(&self, ctx: &Ctx) -> NodeId {
        route::source(self.master, ctx.scenario(), ctx.now(), &|node| ctx.first_up(node.role).is_none())
    }

    fn watch_broker(&self, ctx: &mut Ctx) {
        ctx.every(Job::new(COMMIT_OFFSETS, 5 * SECOND).first_after(10 * SECOND).watching(self.broker.role));
        ctx.every(Job::new(REJOIN, 200).reconnecting_to(self.broker.role));
    }

    /// It takes its places along to the other broker.
    fn follow_route(&mut self, ctx: &mut Ctx) {
        let source = self.source(ctx);
        if source == self.broker {
            return;
        }
        if source == SLAVE && route::master(self.master, ctx) != SLAVE {
            ctx.tell("replica.reads-slave");
        }
        self.tell_broker("leave", ToBroker::Leave, ctx);
        self.broker = source;
        self.watch_broker(ctx);
        self.join(ctx);
    }

    /// A queue that it had already keeps its place. A new one starts at the group's stored offset.
    fn take_assignment(&mut self, assigned: &[Place], ctx: &mut Ctx) {
        let is_assigned = |queue: Queue| assigned.iter().any(|place| place.queue == queue);
        let dropped: Vec<_> = self.places().into_iter().filter(|place| !is_assigned(place.queue)).collect();
        if !dropped.is_empty() {
            self.tell_broker("ack", ToBroker::Commit(dropped), ctx);
        }
        let memory = &mut self.memory;
        memory.has_joined = true;
        memory.queues.retain(|queue, _| is_assigned(*queue));
        memory.waiting.retain(|item| is_assigned(item.queue));
        for place in assigned {
            if !memory.queues.contains(&place.queue) {
                let fresh = ProcessQueue { owned_since: ctx.now(), next: place.next, ..ProcessQueue::default() };
                memory.queues.insert(place.queue, fresh);
            }
        }
        self.tell_broker("pull", ToBroker::Pull(self.places()), ctx);
    }

    fn take_delivery(&mut self, queue: Queue, first: u32, messages: &[Stored], ctx: &mut Ctx) {
        let Some(state) = self.memory.queues.get_mut(&queue) else { return };
        state.next = state.next.max(first + messages.len() as u32);
        for (&message, offset) in messages.iter().zip(first..) {
            state.in_flight.insert(offset, ());
            self.memory.waiting.push_back(Item { queue, offset, owned_since: state.owned_since, message });
        }
        self.pull(queue, ctx);
        self.fill_threads(ctx);
    }

    fn pull(&mut self, queue: Queue, ctx: &mut Ctx) {
        let Some(state) = self.memory.queues.get_mut(&queue) else { return };
        state.is_throttled = state.in_flight.len() > MOST_CACHED;
        if !state.is_throttled {
            let place = state.place(queue);
            self.tell_broker("pull", ToBroker::Pull(vec![place]), ctx);
        }
    }

    fn fill_threads(&mut self, ctx: &mut Ctx) {
        while self.memory.busy_threads < ctx.get(&THREADS)
            && let Some(item) = self.memory.waiting.pop_front()
        {
            self.memory.busy_threads += 1;
            let letter = item.message.letter;
            ctx.about(letter.order).start(&CONSUME, Locals::of(item).and(letter).and(self.listener).and(self.master));
        }
    }

    fn commit_offsets(&mut self, ctx: &mut Ctx) {
        let orders = std::mem::take(&mut self.memory.uncommitted);
        if !orders.is_empty() {
            let commit = Message::new("ack", self.broker, ToBroker::Commit(self.places()));
            ctx.send(commit.about_all(&orders).noticed_if_lost(0)).note("rocketmq.offsets-committed");
        }
    }
}

impl Node for Consumer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                if !self.memory.has_joined {
                    self.broker = self.source(ctx);
                }
                self.watch_broker(ctx);
                if route::has_slave(self.master, ctx.scenario()) {
                    ctx.every(Job::new(ROUTE, ROUTE_POLL));
                }
                if !self.memory.has_joined {
                    self.join(ctx);
                }
            }
            Input::Job(COMMIT_OFFSETS) => self.commit_offsets(ctx),
            _ if Scaled::of(input) == Some(Scaled::In) => self.commit_offsets(ctx),
            Input::Job(ROUTE) => self.follow_route(ctx),
            _ if Action::named(FAIL_OVER, input).is_some() => self.follow_route(ctx),
            Input::Job(REJOIN) => self.join(ctx),
            // The real client commits every time, so the next commit makes good one that was lost.
            Input::Lost(message) if message.name == "ack" => self.memory.uncommitted.extend(message.orders.as_slice()),
            Input::Message(message) if message.from == self.broker => match message.get() {
                Some(&ToConsumer::Rewind(queue, end)) => {
                    self.memory.queues.get_mut(&queue).into_iter().for_each(|state| state.next = end);
                }
                Some(ToConsumer::Assign(places)) => self.take_assignment(places, ctx),
                Some(ToConsumer::Deliver { queue, first, messages }) => {
                    self.take_delivery(*queue, *first, messages, ctx)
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
        let item: Item = finished.locals.var();
        self.memory.busy_threads -= 1;
        if let Some(state) = self.memory.queues.get_mut(&item.queue).filter(|now| now.owned_since == item.owned_since) {
            state.in_flight.remove(&item.offset);
            self.memory.uncommitted.push(item.message.letter.order);
            if state.is_throttled {
                self.pull(item.queue, ctx);
            }
        }
        self.fill_threads(ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job == ROUTE {
            let source =
                route::source(self.master, peek.scenario(), peek.now, &|node| peek.status(node) == Status::Down);
            return (source != self.broker).then_some(0);
        }
        let broker = peek.reachable::<Broker>(self.broker)?;
        match job {
            COMMIT_OFFSETS => !self.memory.uncommitted.is_empty(),
            REJOIN => peek.status(self.broker) == Status::Up && !broker.memory.dispatch.hears(peek.me),
            _ => false,
        }
        .then_some(0)
    }
}

/// A message that fails is handed back to the broker, and the offset moves on past it.
pub(super) static CONSUME: Routine = Routine {
    name: "rocketmq-consume",
    role: Role::Stock,
    steps: &[
        Step::plain("listen", |scope| scope.run(scope.var::<&'static Routine>()))
            .then(|scope| scope.finish())
            .catch("hand-back"),
        Step::plain("hand-back", |scope| {
            scope.hang_up();
            let request = Message::new(
                "send-back",
                route::master(scope.var(), scope),
                ToBroker::SendBack(scope.var::<Item>().message),
            );
            let why = scope.caught().map_or("", |exception| exception.0);
            scope.call(request, Some(SEND_BACK_TIMEOUT)).tell("rocketmq.reconsume-later").with("why", Arg::Word(why));
        })
        .then(|scope| scope.finish())
        .catch("retry-locally"),
        Step::plain("retry-locally", |scope| {
            scope.tell("rocketmq.retry-locally");
            scope.sleep(LOCAL_RETRY);
        })
        .then(|scope| scope.goto("listen")),
    ],
};
