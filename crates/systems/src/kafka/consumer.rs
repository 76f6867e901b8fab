//! A member of a consumer group: one thread that polls, hands each record to a listener, and polls
//! again.
//!
//! What happens when the listener fails is in [`super::listener`].

use std::collections::VecDeque;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::choices;
use halfwheel_sim::kernel::{
    ActivationId, Ctx, Envelope, Exception, Finished, Input, Job, Locals, Loss, Node, Peek,
    Routine, Step,
};
use halfwheel_sim::time::{Millis, SECOND};

use super::group::{Delivery, GroupRequest, GroupResponse, MemberRequest, Position};
use super::listener::LISTEN;
use super::{Event, Leader, LogEntry, Name, Payload, Subscription};

/// How often Spring's `DefaultErrorHandler` retries a record.
pub const DEFAULT_RETRIES: u32 = 9;

const AUTO_COMMIT: &str = "auto-commit";
const HEARTBEAT: &str = "heartbeat";
const RECONNECT: &str = "reconnect";

choices! {
/// When a consumer commits its offsets.
pub enum CommitMode {
/// As Spring Kafka does, once the listener has finished a poll's records.
AfterBatch = "after-batch",
/// As the Java client's `enable.auto.commit` does: inside `poll`, every 5 s.
Auto = "auto",
/// As librdkafka does: every 5 s on a thread of its own, up to the record last handed out.
Background = "background",
}
}

#[derive(Clone, Copy, Hash)]
pub struct ConsumerConfig {
    /// The broker that leads at first.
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
    pub commit_mode: CommitMode,
    /// Whether the error handler has a `DeadLetterPublishingRecoverer`. Without one it logs the record.
    pub has_dead_letter_topic: bool,
}

/// A local that a listener leaves to have the consumer seek back to this record, and pause until
/// this time while still polling.
#[derive(Clone, Copy, Hash)]
pub struct PauseUntil(pub Millis);

#[derive(Clone, Hash)]
pub(super) struct ConsumerRecord {
    partition: Name,
    offset: u32,
    pub payload: Payload,
}

/// A timer: the listener of this group has failed on this record, so those before it are committed.
#[derive(Hash)]
pub(super) struct Failed(pub &'static str, pub ConsumerRecord);

#[derive(Clone, Copy, Default, PartialEq, Hash)]
enum Activity {
    #[default]
    Offline,
    Polling(ActivationId),
    Listening,
}

#[derive(Clone, Default, Hash)]
struct Memory {
    activity: Activity,
    generation: u32,
    is_member: bool,
    /// Whether the process has been restarted, and has not been a member since.
    is_new: bool,
    positions: Vec<Position>,
    /// The records of the last poll that the listener has yet to be given.
    records_left: VecDeque<ConsumerRecord>,
    /// The keys of the records fetched since the last commit that arrived.
    uncommitted: Vec<EntityId>,
    /// Whether a position has changed since the last commit.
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

    fn request(&self, name: &'static str, request: MemberRequest, ctx: &Ctx) -> Envelope {
        let body =
            GroupRequest { group: self.group(), generation: self.memory.generation, request };
        Envelope::new(name, ctx.primary(self.config.broker), body)
    }

    /// Takes the next record of the batch, or else calls `poll`.
    fn advance(&mut self, ctx: &mut Ctx) {
        let locals = Locals::of(self.config);
        if let Some(record) = self.memory.records_left.pop_front() {
            self.memory.activity = Activity::Listening;
            let locals = match record.payload.message() {
                Some(message) => locals.and(message.clone()),
                None => locals,
            };
            ctx.about(record.payload.key()).start(&LISTEN, locals.and(record));
            return;
        }
        ctx.alarm(self.group(), None);
        if self.memory.commit_is_due
            || self.config.commit_mode == CommitMode::AfterBatch
            || !self.memory.is_member
        {
            self.commit(ctx);
        }
        let pause = self.memory.paused_until.filter(|until| *until > ctx.now());
        let envelope = if !self.memory.is_member {
            self.request("join", MemberRequest::Join { is_new: self.memory.is_new }, ctx)
        } else if pause.is_some() {
            self.request("poll", MemberRequest::Poll(Vec::new()), ctx)
        } else {
            self.request("poll", MemberRequest::Poll(self.memory.positions.clone()), ctx)
        };
        self.memory.paused_until = pause;
        let locals = locals.and(envelope.over_connection().read_only()).and(pause.map(PauseUntil));
        let routine = ctx.about(None).start(&POLL, locals);
        self.memory.activity = Activity::Polling(routine);
    }

    fn commit(&mut self, ctx: &mut Ctx) {
        self.memory.commit_is_due = false;
        if self.memory.has_moved {
            self.commit_up_to(None, ctx);
        }
    }

    /// The positions at which the records of the last poll that are left begin, with `record` put back.
    fn positions_before(&self, record: Option<&ConsumerRecord>) -> Vec<Position> {
        let mut positions = self.memory.positions.clone();
        for position in &mut positions {
            let mut unread = record.into_iter().chain(&self.memory.records_left);
            if let Some(first) = unread.find(|unread| unread.partition == position.partition) {
                position.offset = first.offset;
            }
        }
        positions
    }

    /// Commits what the listener has been given, but for `failed`.
    fn commit_up_to(&mut self, failed: Option<&ConsumerRecord>, ctx: &mut Ctx) {
        let unfinished = self.memory.records_left.len() + usize::from(failed.is_some());
        let finished = self.memory.uncommitted.len().saturating_sub(unfinished);
        if finished == 0 && unfinished > 0 {
            return;
        }
        self.memory.has_moved = unfinished > 0;
        let keys: Vec<_> = self.memory.uncommitted.drain(..finished).collect();
        let name =
            if keys.is_empty() { "commit-offsets" } else { self.config.subscription.commit_name };
        let envelope = self
            .request(name, MemberRequest::Commit(self.positions_before(failed)), ctx)
            .noticed_if_lost(0);
        ctx.send(if keys.is_empty() { envelope.housekeeping() } else { envelope.about_all(&keys) });
        if self.config.commit_mode == CommitMode::Background
            && self.memory.activity == Activity::Listening
        {
            ctx.annotate(&Event::CommittedAhead);
        } else {
            ctx.annotate(&Event::OffsetsCommitted);
        }
    }

    /// The position moves past a batch as soon as it arrives. A commit in the middle of the batch
    /// steps back to the records that are left.
    fn handle_delivery(&mut self, delivery: &Delivery, ctx: &mut Ctx) {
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
            if !fetched.aborted.is_empty() {
                for (offset, entry) in (fetched.first..).zip(&fetched.entries) {
                    if let LogEntry::Record(record) = entry
                        && records.iter().all(|(kept, _)| *kept != offset)
                    {
                        ctx.about(record.payload.key()).emit(&Event::AbortedRecordSkipped);
                    }
                }
            }
            for (offset, record) in records {
                memory.uncommitted.extend(record.payload.key());
                memory.records_left.push_back(ConsumerRecord {
                    partition: after.partition.clone(),
                    offset,
                    payload: record.payload,
                });
            }
        }
        if let Activity::Polling(routine) = memory.activity {
            restart_poll_timer(&self.config, ctx);
            ctx.wake(routine, GroupResponse::Delivered);
        }
    }

    fn handle_response(&mut self, response: GroupResponse) {
        match response {
            GroupResponse::Assigned(generation, positions) => {
                self.memory =
                    Memory { generation, is_member: true, positions, ..Memory::default() };
            }
            GroupResponse::Rejoin => self.memory.is_member = false,
            GroupResponse::Delivered => {}
        }
    }

    /// Seeks back to this record and to the rest of its batch, and reads nothing until then.
    fn pause(&mut self, record: &ConsumerRecord, until: Millis) {
        self.memory.positions = self.positions_before(Some(record));
        let memory = &mut self.memory;
        memory
            .uncommitted
            .truncate(memory.uncommitted.len().saturating_sub(memory.records_left.len() + 1));
        memory.has_moved = !memory.uncommitted.is_empty();
        memory.records_left.clear();
        memory.paused_until = Some(until);
    }
}

/// Sets the alarm for `max.poll.interval.ms`, which is named after the group.
pub(super) fn restart_poll_timer(config: &ConsumerConfig, ctx: &mut Ctx) {
    ctx.alarm(config.subscription.group, Some(ctx.now() + config.max_poll_interval));
}

/// Several consumers can share a node. Each is given every input, and acts on those of its group.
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
            Input::Timer(data) => {
                if let Some(Failed(_, record)) = data.get().filter(|Failed(failed_in, _)| {
                    *failed_in == group && memory.activity == Activity::Listening
                }) {
                    self.commit_up_to(Some(record), ctx);
                }
            }
            Input::Job(AUTO_COMMIT)
                if self.config.commit_mode == CommitMode::AfterBatch
                    && memory.activity == Activity::Listening => {}
            Input::Job(AUTO_COMMIT)
                if self.config.commit_mode == CommitMode::Auto
                    && memory.activity == Activity::Listening =>
            {
                memory.commit_is_due = true
            }
            Input::Job(AUTO_COMMIT) => self.commit(ctx),
            Input::Job(HEARTBEAT)
                if memory.is_member || matches!(memory.activity, Activity::Polling(_)) =>
            {
                ctx.send(self.request("heartbeat", MemberRequest::Heartbeat, ctx).housekeeping());
            }
            Input::Job(RECONNECT) if memory.activity == Activity::Offline => self.advance(ctx),
            // The heartbeat thread notices that the poll timer has run out. The listener knows
            // nothing of it, and finishes its batch.
            Input::Job(timer) if timer == group && memory.is_member => {
                memory.is_member = false;
                ctx.send(self.request("leave", MemberRequest::Leave, ctx).housekeeping());
                ctx.annotate(&Event::PollIntervalExceeded { limit: self.config.max_poll_interval });
            }
            // `close` commits, unless a batch is cut off half-way, and leaves without waiting for
            // the session to expire.
            Input::Shutdown => {
                if memory.activity != Activity::Listening {
                    self.commit(ctx);
                }
                ctx.send(self.request("leave", MemberRequest::Leave, ctx).housekeeping());
            }
            Input::Lost(lost)
                if lost.get::<GroupRequest>().is_some_and(|sent| sent.group == group) =>
            {
                memory.has_moved = true;
                for key in lost.entities.as_slice().iter().rev() {
                    memory.uncommitted.insert(0, *key);
                }
            }
            Input::Message(envelope) => {
                let is_own =
                    |sent: &&Delivery| (sent.group, sent.generation) == (group, memory.generation);
                if let Some(delivery) = envelope.get().filter(is_own).filter(|_| memory.is_member) {
                    self.handle_delivery(delivery, ctx);
                }
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.memory = Memory { is_new: true, ..Memory::default() };
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        let locals = &finished.locals;
        if locals
            .find::<ConsumerConfig>()
            .is_none_or(|config| config.subscription.group != self.group())
        {
            return;
        }
        if let Some(response) = locals.find::<GroupResponse>() {
            self.handle_response(response.clone());
        } else if let (Some(record), Some(PauseUntil(until))) = (locals.find(), locals.find()) {
            self.pause(record, *until);
        }
        if finished.exception == Some(Exception::DISCONNECTED) {
            self.memory.activity = Activity::Offline;
        } else {
            self.advance(ctx);
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let broker = peek
            .reachable::<Leader>(peek.primary(self.config.broker))
            .filter(|broker| broker.is_leader())?;
        let memory = &self.memory;
        let has_work = match job {
            AUTO_COMMIT if memory.activity != Activity::Listening => memory.has_moved,
            AUTO_COMMIT => match self.config.commit_mode {
                CommitMode::AfterBatch => false,
                CommitMode::Auto => memory.has_moved && !memory.commit_is_due,
                CommitMode::Background => memory.uncommitted.len() > memory.records_left.len(),
            },
            HEARTBEAT if !memory.is_member && !matches!(memory.activity, Activity::Polling(_)) => {
                false
            }
            HEARTBEAT => broker
                .groups
                .iter()
                .filter(|group| group.subscription.group == self.group())
                .any(|group| group.is_expiring(peek.me)),
            RECONNECT => memory.activity == Activity::Offline,
            _ => false,
        };
        has_work.then_some(0)
    }
}

/// Waits for the response to a join or a poll, or until a pause is over.
static POLL: Routine = Routine {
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
