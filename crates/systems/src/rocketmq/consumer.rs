//! The push consumer with a concurrent listener. Despite its name, it pulls.

use std::collections::VecDeque;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Finished, Input, Job, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::NodeStatus;

use super::store::{Queue, StoredMessage};
use super::wire::{QueuePosition, ToBroker, ToConsumer};
use super::{Broker, BrokerConfig, Cluster, Event, GroupConfig};
use crate::FAIL_OVER;

const COMMIT_OFFSETS: &str = "commit-offsets";
const REJOIN: &str = "rejoin";
const ROUTE: &str = "route";

/// `pullThresholdForQueue`
const MAX_CACHED: usize = 1_000;
/// `pollNameServerInterval`
const ROUTE_POLL: Millis = 30 * SECOND;
const SEND_BACK_TIMEOUT: Millis = 5 * SECOND;
const LOCAL_RETRY: Millis = 5 * SECOND;

#[derive(Clone, Hash)]
struct ConsumeRequest {
    queue: Queue,
    offset: u32,
    /// Which [`ProcessQueue`] the message came through. The listener's result is ignored if that
    /// one has been dropped since.
    owned_since: Millis,
    stored: StoredMessage,
}

#[derive(Clone, Default, Hash)]
struct ProcessQueue {
    owned_since: Millis,
    next: u32,
    /// The offsets that have been pulled and are not yet consumed.
    in_flight: Map<u32, ()>,
    /// Whether the next pull is held back because too much is cached.
    is_throttled: bool,
}

impl ProcessQueue {
    fn position(&self, queue: Queue) -> QueuePosition {
        QueuePosition {
            queue,
            next: self.next,
            committed: self.in_flight.first().map_or(self.next, |(lowest, ())| *lowest),
        }
    }
}

/// The consumer's state, none of which is on disk.
#[derive(Clone, Default, Hash)]
struct Memory {
    queues: Map<Queue, ProcessQueue>,
    waiting: VecDeque<ConsumeRequest>,
    busy_threads: u32,
    /// The keys of the messages consumed since the last commit of offsets that arrived.
    uncommitted: Vec<EntityId>,
    has_joined: bool,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    cluster: Unkeyed<Cluster>,
    threads: u32,
    /// The node that the consumer pulls from.
    broker: NodeId,
    listener: &'static Routine,
    memory: Memory,
}

impl Consumer {
    /// `node` is in one of the configuration's groups. The listener gets a [`crate::Message`] as a
    /// local, and throws for `RECONSUME_LATER`.
    pub fn new(config: &BrokerConfig, node: NodeId, listener: &'static Routine) -> Self {
        let group = config
            .group_of(node.role)
            .expect("the consumer's group is in the broker's configuration");
        let GroupConfig { members, threads, .. } = *config.group(group);
        let instance = u32::from(node.instance);
        let mut memory = Memory { has_joined: instance < members, ..Memory::default() };
        if memory.has_joined {
            for queue in config.allocate(group, instance, members) {
                memory.queues.insert(queue, ProcessQueue::default());
            }
        }
        let cluster = config.cluster;
        Self { cluster: Unkeyed(cluster), threads, broker: cluster.master, listener, memory }
    }

    fn positions(&self) -> Vec<QueuePosition> {
        self.memory
            .queues
            .iter()
            .map(|(queue, process_queue)| process_queue.position(*queue))
            .collect()
    }

    fn send_to_broker(&self, name: &'static str, request: ToBroker, ctx: &mut Ctx) {
        ctx.send(Envelope::new(name, self.broker, request).housekeeping());
    }

    fn join(&self, ctx: &mut Ctx) {
        self.send_to_broker("heartbeat", ToBroker::Join { is_new: !self.memory.has_joined }, ctx);
    }

    fn source(&self, ctx: &Ctx) -> NodeId {
        self.cluster.pull_source(ctx.now(), &|node| ctx.first_up(node.role).is_none())
    }

    fn watch_broker(&self, ctx: &mut Ctx) {
        ctx.every(
            Job::new(COMMIT_OFFSETS, 5 * SECOND)
                .first_after(10 * SECOND)
                .watching(self.broker.role),
        );
        ctx.every(Job::new(REJOIN, 200).reconnecting_to(self.broker.role));
    }

    /// Goes over to another broker if the route has changed. The consumer keeps its positions.
    fn follow_route(&mut self, ctx: &mut Ctx) {
        let source = self.source(ctx);
        if source == self.broker {
            return;
        }
        if source != self.cluster.master_at(ctx.now()) {
            ctx.emit(&Event::ConsumerSwitchedToSlave);
        }
        self.send_to_broker("leave", ToBroker::Leave, ctx);
        self.broker = source;
        self.watch_broker(ctx);
        self.join(ctx);
    }

    /// A queue that the consumer had already keeps its position. A new one starts at the group's
    /// stored offset.
    fn handle_assignment(&mut self, assigned: &[QueuePosition], ctx: &mut Ctx) {
        let is_assigned = |queue: Queue| assigned.iter().any(|position| position.queue == queue);
        let dropped: Vec<_> =
            self.positions().into_iter().filter(|position| !is_assigned(position.queue)).collect();
        if !dropped.is_empty() {
            self.send_to_broker("ack", ToBroker::Commit(dropped), ctx);
        }
        let memory = &mut self.memory;
        memory.has_joined = true;
        memory.queues.retain(|queue, _| is_assigned(*queue));
        memory.waiting.retain(|request| is_assigned(request.queue));
        for position in assigned {
            if !memory.queues.contains(&position.queue) {
                let fresh = ProcessQueue {
                    owned_since: ctx.now(),
                    next: position.next,
                    ..ProcessQueue::default()
                };
                memory.queues.insert(position.queue, fresh);
            }
        }
        self.send_to_broker("pull", ToBroker::Pull(self.positions()), ctx);
    }

    fn handle_delivery(
        &mut self,
        queue: Queue,
        first: u32,
        messages: &[StoredMessage],
        ctx: &mut Ctx,
    ) {
        let Some(process_queue) = self.memory.queues.get_mut(&queue) else { return };
        process_queue.next = process_queue.next.max(first + messages.len() as u32);
        for (stored, offset) in messages.iter().zip(first..) {
            process_queue.in_flight.insert(offset, ());
            self.memory.waiting.push_back(ConsumeRequest {
                queue,
                offset,
                owned_since: process_queue.owned_since,
                stored: stored.clone(),
            });
        }
        self.pull(queue, ctx);
        self.fill_threads(ctx);
    }

    fn pull(&mut self, queue: Queue, ctx: &mut Ctx) {
        let Some(process_queue) = self.memory.queues.get_mut(&queue) else { return };
        process_queue.is_throttled = process_queue.in_flight.len() > MAX_CACHED;
        if !process_queue.is_throttled {
            let position = process_queue.position(queue);
            self.send_to_broker("pull", ToBroker::Pull(vec![position]), ctx);
        }
    }

    fn fill_threads(&mut self, ctx: &mut Ctx) {
        while self.memory.busy_threads < self.threads
            && let Some(request) = self.memory.waiting.pop_front()
        {
            self.memory.busy_threads += 1;
            let message = request.stored.message.clone();
            ctx.about(message.key);
            ctx.start(
                &CONSUME,
                Locals::of(request).and(message).and(self.listener).and(self.cluster),
            );
        }
    }

    fn commit_offsets(&mut self, ctx: &mut Ctx) {
        let keys = std::mem::take(&mut self.memory.uncommitted);
        if !keys.is_empty() {
            let commit = Envelope::new("ack", self.broker, ToBroker::Commit(self.positions()));
            ctx.send(commit.about_all(&keys).noticed_if_lost(0));
            ctx.annotate(&Event::OffsetsCommitted);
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
                if self.cluster.slave.is_some() {
                    ctx.every(Job::new(ROUTE, ROUTE_POLL));
                }
                if !self.memory.has_joined {
                    self.join(ctx);
                }
            }
            Input::Job(COMMIT_OFFSETS) => self.commit_offsets(ctx),
            Input::Shutdown => self.commit_offsets(ctx),
            Input::Job(ROUTE) => self.follow_route(ctx),
            _ if input.action(FAIL_OVER).is_some() => self.follow_route(ctx),
            Input::Job(REJOIN) => self.join(ctx),
            // The real client commits every time, so the next commit makes good one that was lost.
            Input::Lost(envelope) if envelope.name == "ack" => {
                self.memory.uncommitted.extend(envelope.entities.as_slice())
            }
            Input::Message(envelope) if envelope.from == self.broker => match envelope.get() {
                Some(&ToConsumer::Rewind(queue, end)) => {
                    if let Some(process_queue) = self.memory.queues.get_mut(&queue) {
                        process_queue.next = end;
                    }
                }
                Some(ToConsumer::Assign(positions)) => self.handle_assignment(positions, ctx),
                Some(ToConsumer::Deliver { queue, first, messages }) => {
                    self.handle_delivery(*queue, *first, messages, ctx)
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
        let request: ConsumeRequest = finished.locals.var();
        self.memory.busy_threads -= 1;
        if let Some(process_queue) = self
            .memory
            .queues
            .get_mut(&request.queue)
            .filter(|current| current.owned_since == request.owned_since)
        {
            process_queue.in_flight.remove(&request.offset);
            self.memory.uncommitted.push(request.stored.message.key);
            if process_queue.is_throttled {
                self.pull(request.queue, ctx);
            }
        }
        self.fill_threads(ctx);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job == ROUTE {
            let source =
                self.cluster.pull_source(peek.now, &|node| peek.status(node) == NodeStatus::Down);
            return (source != self.broker).then_some(0);
        }
        let broker = peek.reachable::<Broker>(self.broker)?;
        let has_work = match job {
            COMMIT_OFFSETS => !self.memory.uncommitted.is_empty(),
            REJOIN => {
                peek.status(self.broker) == NodeStatus::Up
                    && !broker.memory.dispatch.is_alive(peek.me)
            }
            _ => false,
        };
        has_work.then_some(0)
    }
}

/// A message that fails is handed back to the broker, and the offset moves on past it.
static CONSUME: Routine = Routine {
    name: "rocketmq-consume",
    steps: &[
        Step::plain("listen", |scope| scope.run(scope.var::<&'static Routine>()))
            .then(|scope| scope.finish())
            .catch("hand-back"),
        Step::plain("hand-back", send_back).then(|scope| scope.finish()).catch("retry-locally"),
        Step::plain("retry-locally", |scope| {
            scope.emit(&Event::RetriedLocally);
            scope.sleep(LOCAL_RETRY);
        })
        .then(|scope| scope.goto("listen")),
    ],
};

fn send_back(scope: &mut Scope) {
    scope.hang_up();
    let master = scope.var::<Unkeyed<Cluster>>().master_at(scope.now());
    let failed = scope.var::<ConsumeRequest>().stored;
    let exception = scope.caught();
    let request = Envelope::new("send-back", master, ToBroker::SendBack(failed));
    scope.call(request, Some(SEND_BACK_TIMEOUT));
    scope.annotate(&Event::SentBack { exception });
}
