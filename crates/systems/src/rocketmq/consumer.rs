//! The push consumer. Despite its name, it pulls.

use std::collections::VecDeque;
use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Finished, Input, Job, Locals, Loss, Node, Peek, Routine, Unkeyed,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::{Arg, NodeStatus};
use halfwheel_sim::view::{Body, NodeView, Panel};

use super::cluster::unlisted_at;
use super::config::GroupId;
use super::listener::{Abandoned, CONCURRENT, EXPIRE, ORDERLY};
use super::process_queue::{ConsumeRequest, MAX_SPAN, ProcessQueue};
use super::store::{Queue, StoredMessage};
use super::tags::TagFilter;
use super::wire::{QueuePosition, ToBroker, ToConsumer};
use super::{Broker, BrokerConfig, Cluster, Event, GroupConfig, Version};
use crate::FAIL_OVER;
use crate::clients::HEARTBEAT_INTERVAL;

const COMMIT_OFFSETS: &str = "commit-offsets";
const REJOIN: &str = "rejoin";
const ROUTE: &str = "route";

const HEARTBEAT: &str = "heartbeat";
const CLEAN_EXPIRED: &str = "clean-expired";
/// `pollNameServerInterval`
const ROUTE_POLL: Millis = 30 * SECOND;

/// The consumer's state, none of which is on disk.
#[derive(Clone, Default, Hash)]
struct Memory {
    queues: Map<Queue, ProcessQueue>,
    waiting: VecDeque<ConsumeRequest>,
    busy_threads: u32,
    /// The keys of the messages consumed since the last commit of offsets that arrived.
    uncommitted: Vec<EntityId>,
    has_joined: bool,
    /// The broker no longer knows the consumer, until its next heartbeat.
    is_disconnected: bool,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    config: Unkeyed<Arc<BrokerConfig>>,
    group: GroupId,
    /// The node that the consumer pulls from.
    broker: NodeId,
    listener: &'static Routine,
    memory: Memory,
}

impl Consumer {
    /// `node` is in one of the configuration's groups. The listener gets a [`crate::Message`] as a
    /// local, and throws for `RECONSUME_LATER`.
    pub fn new(config: &Arc<BrokerConfig>, node: NodeId, listener: &'static Routine) -> Self {
        let group = config
            .group_of(node.role)
            .expect("the consumer's group is in the broker's configuration");
        let members = config.group(group).members;
        let instance = u32::from(node.instance);
        let mut memory = Memory { has_joined: instance < members, ..Memory::default() };
        if memory.has_joined {
            for queue in config.allocate(group, instance, members) {
                memory.queues.insert(queue, ProcessQueue::default());
            }
        }
        Self {
            config: Unkeyed(config.clone()),
            group,
            broker: config.cluster.master,
            listener,
            memory,
        }
    }

    pub(super) fn cluster(&self) -> Cluster {
        self.config.cluster
    }

    pub(super) fn group(&self) -> &GroupConfig {
        self.config.group(self.group)
    }

    /// Whether the message is still this consumer's to finish: it has not expired, and its queue stays.
    pub(super) fn holds(&self, request: &ConsumeRequest) -> bool {
        self.memory.queues.get(&request.queue).is_some_and(|current| {
            current.owned_since == request.owned_since
                && !current.is_leaving
                && current.in_flight.contains(&request.offset)
        })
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

    /// 4.x closes its connection when a request times out, and sends no heartbeat on the new one.
    pub(super) fn request_timed_out(&mut self, ctx: &mut Ctx) {
        if self.config.version == Version::V4
            && !std::mem::replace(&mut self.memory.is_disconnected, true)
        {
            self.send_to_broker("leave", ToBroker::Leave, ctx);
        }
    }

    fn source(&self, ctx: &Ctx) -> NodeId {
        self.cluster().pull_source(ctx.now(), &|node| {
            unlisted_at(ctx.first_up(node.role).is_none(), ctx.powered_off_at(node))
        })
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
        if source != self.cluster().master_at(ctx.now()) {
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
        let is_orderly = self.group().is_orderly;
        let mut dropped = Vec::new();
        for position in self.positions().into_iter().filter(|position| !is_assigned(position.queue))
        {
            let process_queue = self.memory.queues.get_or_default(position.queue);
            process_queue.is_leaving = is_orderly && process_queue.busy_since().is_some();
            if !process_queue.is_leaving {
                dropped.push(position);
            }
        }
        self.drop_queues(dropped, ctx);
        let memory = &mut self.memory;
        memory.has_joined = true;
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

    fn drop_queues(&mut self, positions: Vec<QueuePosition>, ctx: &mut Ctx) {
        if positions.is_empty() {
            return;
        }
        let queues: Vec<_> = positions.iter().map(|position| position.queue).collect();
        self.memory.queues.retain(|queue, _| !queues.contains(queue));
        self.send_to_broker("ack", ToBroker::Commit(positions), ctx);
        if self.group().is_orderly {
            self.send_to_broker("unlock", ToBroker::Unlock(queues), ctx);
        }
    }

    /// The consumer filters by its own subscription again, and its offset passes what it leaves out.
    fn handle_delivery(
        &mut self,
        queue: Queue,
        end: u32,
        messages: &[(u32, StoredMessage)],
        ctx: &mut Ctx,
    ) {
        let filter = self.config.group(self.group).tags_of(ctx.me);
        let Some(process_queue) =
            self.memory.queues.get_mut(&queue).filter(|current| !current.is_leaving)
        else {
            return;
        };
        process_queue.next = process_queue.next.max(end);
        for &(offset, ref stored) in messages {
            if !filter.admits(queue, stored) {
                let tag = stored.message.tag().unwrap_or_default();
                ctx.about(stored.message.key).emit(&Event::FilteredByConsumer { tag });
                continue;
            }
            process_queue.in_flight.get_or_default(offset);
            let owned_since = process_queue.owned_since;
            self.memory.waiting.push_back(ConsumeRequest {
                queue,
                offset,
                owned_since,
                stored: stored.clone(),
            });
        }
        self.pull(queue, ctx);
        self.fill_threads(ctx);
    }

    fn pull(&mut self, queue: Queue, ctx: &mut Ctx) {
        let is_orderly = self.group().is_orderly;
        let Some(process_queue) = self.memory.queues.get_mut(&queue) else { return };
        let spans_too_far = !is_orderly && process_queue.spans_too_far();
        if spans_too_far && !process_queue.is_throttled {
            ctx.emit(&Event::SpanTooLong { limit: MAX_SPAN });
        }
        process_queue.is_throttled = process_queue.is_full() || spans_too_far;
        if !process_queue.is_throttled {
            let position = process_queue.position(queue);
            self.send_to_broker("pull", ToBroker::Pull(vec![position]), ctx);
        }
    }

    /// The next message that a thread may take. An orderly listener has one of each queue at a time.
    fn next_request(&mut self) -> Option<ConsumeRequest> {
        let is_orderly = self.group().is_orderly;
        let Memory { queues, waiting, .. } = &mut self.memory;
        let is_busy = |queue| {
            is_orderly && queues.get(queue).is_some_and(|current| current.busy_since().is_some())
        };
        let index = waiting.iter().position(|request| !is_busy(&request.queue))?;
        waiting.remove(index)
    }

    fn fill_threads(&mut self, ctx: &mut Ctx) {
        let routine = if self.group().is_orderly { &ORDERLY } else { &CONCURRENT };
        while self.memory.busy_threads < self.group().threads
            && let Some(request) = self.next_request()
        {
            self.memory.busy_threads += 1;
            if let Some(process_queue) = self.memory.queues.get_mut(&request.queue) {
                process_queue.in_flight.insert(request.offset, Some((ctx.now(), request.clone())));
            }
            let message = request.stored.message.clone();
            ctx.about(message.key)
                .start(routine, Locals::of(request).and(message).and(self.listener));
        }
    }

    fn hand_back_expired(&self, ctx: &mut Ctx) {
        let taken_before = ctx.now().saturating_sub(self.group().consume_timeout);
        for (_, process_queue) in self.memory.queues.iter() {
            for request in process_queue.taken_before(taken_before) {
                ctx.about(request.stored.message.key).start(&EXPIRE, Locals::of(request.clone()));
            }
        }
    }

    /// Lets the offset pass a message, unless it is left for another consumer.
    fn finish_message(&mut self, request: &ConsumeRequest, is_done: bool, ctx: &mut Ctx) {
        let is_same = |current: &&mut ProcessQueue| current.owned_since == request.owned_since;
        let Some(process_queue) = self.memory.queues.get_mut(&request.queue).filter(is_same) else {
            return;
        };
        if is_done {
            process_queue.in_flight.remove(&request.offset);
            self.memory.uncommitted.push(request.stored.message.key);
        }
        if process_queue.is_leaving {
            let position = process_queue.position(request.queue);
            self.drop_queues(vec![position], ctx);
        } else if process_queue.is_throttled {
            self.pull(request.queue, ctx);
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
                if !self.group().is_orderly {
                    ctx.every(Job::new(CLEAN_EXPIRED, self.group().consume_timeout));
                }
                if self.config.version == Version::V4 {
                    ctx.every(Job::new(HEARTBEAT, HEARTBEAT_INTERVAL));
                }
                if self.cluster().slave.is_some() {
                    ctx.every(Job::new(ROUTE, ROUTE_POLL));
                }
                if !self.memory.has_joined {
                    self.join(ctx);
                }
            }
            Input::Job(COMMIT_OFFSETS) => self.commit_offsets(ctx),
            Input::Job(CLEAN_EXPIRED) => self.hand_back_expired(ctx),
            Input::Shutdown => {
                self.commit_offsets(ctx);
                if self.group().is_orderly {
                    self.drop_queues(self.positions(), ctx);
                }
            }
            Input::Job(ROUTE) => self.follow_route(ctx),
            _ if input.action(FAIL_OVER).is_some() => self.follow_route(ctx),
            Input::Job(REJOIN) if !self.memory.is_disconnected => self.join(ctx),
            Input::Job(HEARTBEAT) if std::mem::take(&mut self.memory.is_disconnected) => {
                self.join(ctx)
            }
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
                Some(ToConsumer::Deliver { queue, offsets, messages }) => {
                    self.handle_delivery(*queue, offsets.end, messages, ctx)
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
        let Some(request) = finished.locals.find::<ConsumeRequest>() else { return };
        self.memory.busy_threads -= u32::from(!finished.is(&EXPIRE));
        let is_done = finished.exception.is_none() && finished.locals.find::<Abandoned>().is_none();
        self.finish_message(request, is_done, ctx);
        self.fill_threads(ctx);
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        if self.group().tags.iter().any(|filter| *filter != TagFilter::default()) {
            let figures =
                vec![("figure.tags", Arg::Text(self.group().tags_of(peek.me).to_string()))];
            view.panels.push(Panel::stored(
                "panel.subscription",
                "subscribe",
                Body::Figures(figures),
            ));
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job == CLEAN_EXPIRED {
            let oldest =
                self.memory.queues.iter().filter_map(|(_, current)| current.busy_since()).min()?;
            return Some(oldest + self.group().consume_timeout + 1);
        }
        if job == HEARTBEAT {
            return self.memory.is_disconnected.then_some(0);
        }
        if job == ROUTE {
            let unlisted_at = |node| {
                unlisted_at(peek.status(node) == NodeStatus::Down, peek.powered_off_at(node))
            };
            let expiries = self
                .cluster()
                .slave
                .into_iter()
                .chain([self.cluster().master])
                .filter_map(unlisted_at);
            let instants = expiries.map(|at| at.max(peek.now)).chain([peek.now]);
            return instants
                .filter(|at| self.cluster().pull_source(*at, &unlisted_at) != self.broker)
                .min();
        }
        let broker = peek.reachable::<Broker>(self.broker)?;
        let has_work = match job {
            COMMIT_OFFSETS => !self.memory.uncommitted.is_empty(),
            REJOIN => {
                peek.status(self.broker) == NodeStatus::Up
                    && !self.memory.is_disconnected
                    && !broker.memory.dispatch.is_alive(peek.me)
            }
            _ => false,
        };
        has_work.then_some(0)
    }
}
