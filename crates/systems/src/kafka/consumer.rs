//! A member of a consumer group: one thread that polls, hands each record to a listener, and polls
//! again.
//!
//! Failures are handled as Spring Kafka's `DefaultErrorHandler` does: retried in place, then sent
//! to a dead-letter topic.

use std::collections::VecDeque;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{
    ActivationId, Ctx, Envelope, Exception, Finished, Input, Job, Locals, Loss, Node, Peek,
    Routine, Scope, Step,
};
use halfwheel_sim::time::{Millis, SECOND};

use super::group::{Delivery, FromMember, GroupResponse, MemberRequest, Position};
use super::{
    DEAD_LETTER, Event, Leader, LogEntry, Name, PUBLISH, Partition, Payload, ProducerRecord,
    Subscription,
};

/// Spring's default.
pub const DEFAULT_RETRIES: u32 = 9;

const AUTO_COMMIT: &str = "auto-commit";
const HEARTBEAT: &str = "heartbeat";
const RECONNECT: &str = "reconnect";

#[derive(Clone, Copy, Hash)]
pub struct ConsumerConfig {
    pub broker: NodeId,
    pub subscription: Subscription,
    /// The listener gets the record's [`crate::Message`] as a local, and throws if the record is to
    /// be tried again.
    pub listener: &'static Routine,
    pub retries: u32,
    /// The `FixedBackOff` between those retries.
    pub retry_interval: Millis,
    /// `max.poll.interval.ms`
    pub max_poll_interval: Millis,
    /// `enable.auto.commit`. Otherwise it commits after each batch.
    pub auto_commit: bool,
}

/// Left as a local by a listener: seek back to this record, and pause until then while still
/// polling.
#[derive(Clone, Copy, Hash)]
pub struct PauseUntil(pub Millis);

#[derive(Clone, Hash)]
struct ConsumerRecord {
    partition: Name,
    offset: u32,
    payload: Payload,
}

#[derive(Clone, Copy, Default, PartialEq, Hash)]
enum Activity {
    #[default]
    Offline,
    Asking(ActivationId),
    Listening,
}

#[derive(Clone, Default, Hash)]
struct Memory {
    activity: Activity,
    generation: u32,
    is_member: bool,
    positions: Vec<Position>,
    inbox: VecDeque<ConsumerRecord>,
    /// Fetched since the last commit that arrived.
    uncommitted: Vec<EntityId>,
    has_moved: bool,
    commit_is_due: bool,
    paused_until: Option<Millis>,
}

#[derive(Clone, Hash)]
pub struct Consumer {
    config: ConsumerConfig,
    memory: Memory,
}

impl Consumer {
    pub fn new(config: ConsumerConfig) -> Self {
        Self { config, memory: Memory::default() }
    }

    fn group(&self) -> &'static str {
        self.config.subscription.group
    }

    fn request(&self, name: &'static str, request: MemberRequest) -> Envelope {
        let body = FromMember { group: self.group(), generation: self.memory.generation, request };
        Envelope::new(name, self.config.broker, body)
    }

    /// Takes the next record of the batch, or else calls `poll`.
    fn advance(&mut self, ctx: &mut Ctx) {
        let locals = Locals::of(self.config);
        if let Some(item) = self.memory.inbox.pop_front() {
            self.memory.activity = Activity::Listening;
            let locals = match item.payload.message() {
                Some(message) => locals.and(message.clone()),
                None => locals,
            };
            ctx.about(item.payload.key()).start(&LISTEN, locals.and(item));
            return;
        }
        ctx.alarm(self.group(), None);
        if self.memory.commit_is_due || !self.config.auto_commit || !self.memory.is_member {
            self.commit(ctx);
        }
        let pause = self.memory.paused_until.filter(|until| *until > ctx.now());
        let envelope = match (self.memory.is_member, pause) {
            (false, _) => self.request("join", MemberRequest::Join),
            (true, Some(_)) => self.request("poll", MemberRequest::Poll(Vec::new())),
            (true, None) => {
                self.request("poll", MemberRequest::Poll(self.memory.positions.clone()))
            }
        };
        self.memory.paused_until = pause;
        let locals = locals.and(envelope.over_connection().read_only()).and(pause.map(PauseUntil));
        self.memory.activity = Activity::Asking(ctx.about(None).start(&ASK, locals));
    }

    fn commit(&mut self, ctx: &mut Ctx) {
        self.memory.commit_is_due = false;
        if !std::mem::take(&mut self.memory.has_moved) {
            return;
        }
        let entities = std::mem::take(&mut self.memory.uncommitted);
        let name = if entities.is_empty() {
            "commit-offsets"
        } else {
            self.config.subscription.commit_name
        };
        let envelope = self
            .request(name, MemberRequest::Commit(self.memory.positions.clone()))
            .noticed_if_lost(0);
        let envelope = if entities.is_empty() {
            envelope.housekeeping()
        } else {
            envelope.about_all(&entities)
        };
        ctx.send(envelope);
        ctx.annotate(&Event::OffsetsCommitted);
    }

    /// The position moves past a batch as soon as it arrives. That is safe because commits are made
    /// only in `poll`.
    fn take_delivery(&mut self, delivery: &Delivery, ctx: &mut Ctx) {
        let memory = &mut self.memory;
        for (after, fetched) in &delivery.batches {
            let Some(position) =
                memory.positions.iter_mut().find(|own| own.partition == after.partition)
            else {
                continue;
            };
            if (after.leader_epoch, after.offset) > (position.leader_epoch, position.offset) {
                *position = after.clone();
                memory.has_moved = true;
            }
            let records = fetched.clone().into_records();
            for (offset, entry) in
                (fetched.first..).zip(&fetched.entries).filter(|_| !fetched.aborted.is_empty())
            {
                if let (LogEntry::Record(record), false) =
                    (entry, records.iter().any(|(kept, _)| *kept == offset))
                {
                    ctx.about(record.payload.key()).emit(&Event::AbortedRecordSkipped);
                }
            }
            for (offset, record) in records {
                memory.uncommitted.extend(record.payload.key());
                memory.inbox.push_back(ConsumerRecord {
                    partition: after.partition.clone(),
                    offset,
                    payload: record.payload,
                });
            }
        }
        if let Activity::Asking(routine) = memory.activity {
            restart_poll_timer(&self.config, ctx);
            ctx.wake(routine, GroupResponse::Delivered);
        }
    }

    fn take_answer(&mut self, answer: GroupResponse) {
        match answer {
            GroupResponse::Assigned(generation, positions) => {
                self.memory =
                    Memory { generation, is_member: true, positions, ..Memory::default() };
            }
            GroupResponse::Rejoin => self.memory.is_member = false,
            GroupResponse::Delivered => {}
        }
    }

    /// Only a subscription to one partition pauses, so the rest of the batch is behind this record.
    fn pause(&mut self, item: &ConsumerRecord, until: Millis) {
        let memory = &mut self.memory;
        for position in memory.positions.iter_mut() {
            position.offset = item.offset;
        }
        memory
            .uncommitted
            .truncate(memory.uncommitted.len().saturating_sub(memory.inbox.len() + 1));
        memory.has_moved = !memory.uncommitted.is_empty();
        memory.inbox.clear();
        memory.paused_until = Some(until);
    }
}

fn restart_poll_timer(config: &ConsumerConfig, ctx: &mut Ctx) {
    ctx.alarm(config.subscription.group, Some(ctx.now() + config.max_poll_interval));
}

/// Several can share a node. Each is given every input, and acts on its own.
impl Node for Consumer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let group = self.group();
        let memory = &mut self.memory;
        match input {
            Input::Start => {
                let broker = self.config.broker.role;
                ctx.every(Job::new(AUTO_COMMIT, 5 * SECOND).watching(broker));
                ctx.every(Job::new(HEARTBEAT, 3 * SECOND).watching(broker));
                ctx.every(Job::new(RECONNECT, 100).reconnecting_to(broker));
                self.advance(ctx);
            }
            Input::Job(AUTO_COMMIT) if memory.activity == Activity::Listening => {
                memory.commit_is_due = true
            }
            Input::Job(AUTO_COMMIT) => self.commit(ctx),
            Input::Job(HEARTBEAT) => {
                _ = ctx.send(self.request("heartbeat", MemberRequest::Heartbeat).housekeeping())
            }
            Input::Job(RECONNECT) if memory.activity == Activity::Offline => self.advance(ctx),
            // The heartbeat thread notices. The listener knows nothing of it, and finishes its
            // batch.
            Input::Job(timer) if timer == group && std::mem::take(&mut memory.is_member) => {
                ctx.send(self.request("leave", MemberRequest::Leave).housekeeping());
                ctx.annotate(&Event::PollIntervalExceeded { limit: self.config.max_poll_interval });
            }
            // `close` commits, unless a batch is cut off half-way, and leaves without waiting for
            // the session to expire.
            Input::Shutdown => {
                if memory.activity != Activity::Listening {
                    self.commit(ctx);
                }
                ctx.send(self.request("leave", MemberRequest::Leave).housekeeping());
            }
            Input::Lost(lost)
                if lost.get::<FromMember>().is_some_and(|sent| sent.group == group) =>
            {
                memory.has_moved = true;
                for entity in lost.entities.as_slice().iter().rev() {
                    memory.uncommitted.insert(0, *entity);
                }
            }
            Input::Message(envelope) => {
                let is_own =
                    |sent: &&Delivery| (sent.group, sent.generation) == (group, memory.generation);
                if let Some(delivery) = envelope.get().filter(is_own).filter(|_| memory.is_member) {
                    self.take_delivery(delivery, ctx);
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.memory = Memory::default();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        let locals = &finished.locals;
        if locals
            .find::<ConsumerConfig>()
            .is_none_or(|config| config.subscription.group != self.group())
        {
            return;
        }
        if let Some(answer) = locals.find::<GroupResponse>() {
            self.take_answer(answer.clone());
        } else if let (Some(item), Some(PauseUntil(until))) = (locals.find(), locals.find()) {
            self.pause(item, *until);
        }
        if finished.exception == Some(Exception::DISCONNECTED) {
            self.memory.activity = Activity::Offline;
        } else {
            self.advance(ctx);
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let broker = peek.reachable::<Leader>(self.config.broker)?;
        let memory = &self.memory;
        match job {
            AUTO_COMMIT => memory.has_moved && !memory.commit_is_due,
            HEARTBEAT => broker
                .groups
                .iter()
                .any(|own| own.subscription.group == self.group() && own.misses(peek.me)),
            RECONNECT => memory.activity == Activity::Offline,
            _ => false,
        }
        .then_some(0)
    }
}

static ASK: Routine = Routine {
    name: "kafka-poll",
    steps: &[
        Step::plain("poll", |scope| {
            let timeout =
                scope.var::<Option<PauseUntil>>().map(|PauseUntil(until)| until - scope.now());
            scope.call(scope.var(), timeout);
        })
        .then(|scope| scope.set(scope.reply::<GroupResponse>()))
        .catch("interrupted"),
        Step::plain("interrupted", |scope| {
            if let Some(broken) = scope.caught().filter(|why| *why == Exception::DISCONNECTED) {
                scope.throw(broken);
            }
        }),
    ],
};

#[derive(Clone, Copy, Hash)]
struct Failures(u32);

static LISTEN: Routine = Routine {
    name: "kafka-listen",
    steps: &[
        Step::plain("listen", |scope| scope.run(scope.var::<ConsumerConfig>().listener))
            .then(|scope| scope.finish())
            .catch("retry"),
        Step::plain("retry", retry).then(|scope| {
            if scope.var::<Failures>().0 <= scope.var::<ConsumerConfig>().retries {
                scope.goto("listen");
            }
        }),
        Step::plain("dead-letter", dead_letter).then(park).catch("start-over"),
        Step::plain("start-over", |scope| scope.set(Failures(0)))
            .then(|scope| scope.goto("listen")),
    ],
};

/// The handler seeks back and polls the record again, so everything behind it waits, but the poll
/// timer starts afresh.
fn retry(scope: &mut Scope) {
    scope.hang_up();
    let config = scope.var::<ConsumerConfig>();
    let failures = scope.locals().find().map_or(1, |Failures(before)| before + 1);
    scope.set(Failures(failures));
    if failures <= config.retries {
        let exception = scope.caught();
        scope.emit(&Event::RetriedInPlace { nth: failures, exception });
        restart_poll_timer(&config, scope);
        // Fetching it again takes a round trip, and some time even with no latency, or an endless
        // retry would stop the clock.
        scope.sleep((config.retry_interval + 2 * scope.latency()).max(1));
    }
}

fn park(scope: &mut Scope) {
    let group = scope.var::<ConsumerConfig>().subscription.group;
    scope.notify_checker(&Event::DeadLettered { group });
    scope.finish();
}

fn dead_letter(scope: &mut Scope) {
    let config: ConsumerConfig = scope.var();
    let partition =
        Partition { name: config.subscription.dead_letters.into(), leader: config.broker };
    let payload = scope.var::<ConsumerRecord>().payload;
    scope.set(ProducerRecord { name: DEAD_LETTER, label: DEAD_LETTER, partition, payload });
    scope.run(&PUBLISH);
}
