//! A broker as the leader of some partitions. The leader of `__consumer_offsets` is also the group
//! coordinator.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{
    Caller, Ctx, Envelope, Input, Job, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::NodeView;

use super::group::{Group, Position};
use super::log::{AppendResult, PartitionLog};
use super::offsets::GroupOffsets;
use super::wire::{ADD_BACKOFF, Marker, WriteMarker};
use super::{
    Batch, CoordinatorRequest, ErrorCode, Event, Fetch, FetchOffset, LogEntry, Name, OFFSETS_TOPIC,
    Partition, Payload, Produce, Protocol, REQUEST_TIMEOUT, RequestKind, Response, Subscription,
};
use crate::{Message, REPLAY};

/// Kafka leaves flushing to the operating system, and Linux writes dirty pages back after about
/// this long.
const WRITEBACK: Millis = 30 * SECOND;
const FLUSH: &str = "flush";
/// While the last transaction's markers are out, the leader goes on asking for this long.
const ADD_PARTITION_TIMEOUT: Millis = 100;

#[derive(Clone, Hash)]
pub struct Replica {
    pub name: Name,
    pub log: PartitionLog,
    /// How much of the log is on disk. `None` if other replicas have it all, so that no loss here
    /// matters.
    flushed: Option<u32>,
    /// Where the log ended after each loss of its tail.
    cuts: Vec<u32>,
}

impl Replica {
    pub fn leader_epoch(&self) -> usize {
        self.cuts.len()
    }

    /// A consumer that had read past a cut goes back to it.
    pub fn resume_at(&self, position: &Position) -> u32 {
        self.cuts[position.leader_epoch..].iter().copied().fold(position.offset, u32::min)
    }
}

#[derive(Clone, Copy)]
pub struct LeaderConfig {
    pub protocol: &'static Protocol,
    /// The node that verifies a transaction's first write. It need not exist if there is none.
    pub coordinator: NodeId,
    /// `default.replication.factor`
    pub replicas: u32,
    /// The text key of the title of the panel that shows the groups' topics.
    pub topics_title: &'static str,
    /// Whether that panel names each partition, and not only its topic.
    pub names_partitions: bool,
    /// What the panels show on a message, in place of its producer's epoch.
    pub badge: fn(&Message) -> Option<Arg>,
}

impl LeaderConfig {
    pub fn new(protocol: &'static Protocol, coordinator: NodeId, replicas: u32) -> Self {
        Self {
            protocol,
            coordinator,
            replicas,
            topics_title: "panel.topic",
            names_partitions: true,
            badge: |_| None,
        }
    }
}

/// All of a leader's state is on disk or is recovered from there.
#[derive(Clone, Hash)]
pub struct Leader {
    pub(super) config: Unkeyed<LeaderConfig>,
    pub partitions: Vec<Replica>,
    pub offsets: GroupOffsets,
    pub(super) groups: Vec<Group>,
    /// The dead letters that an operator has sent on, by topic and offset.
    pub(super) replayed: Vec<(&'static str, u32)>,
    /// What the last failure took, kept to be reported at the next start.
    lost: Unkeyed<Option<LostRecords>>,
}

#[derive(Clone, Copy)]
struct LostRecords {
    loss: Loss,
    count: u32,
    first_entity: Option<EntityId>,
}

impl Leader {
    pub fn new(config: LeaderConfig) -> Self {
        Self {
            config: Unkeyed(config),
            partitions: Vec::new(),
            offsets: GroupOffsets::default(),
            groups: Vec::new(),
            replayed: Vec::new(),
            lost: Unkeyed(None),
        }
    }

    /// Makes this broker the coordinator of a group, and the leader of the topics that the group
    /// needs. The group starts with this many members.
    pub fn coordinating(mut self, subscription: Subscription, members: u32) -> Self {
        let own_topics = [OFFSETS_TOPIC, subscription.dead_letters].map(Name::from);
        let partitions = (0..subscription.partitions).map(|index| subscription.partition(index));
        for name in own_topics.into_iter().chain(partitions) {
            if self.partitions.iter().all(|replica| replica.name != name) {
                self = self.hosting(&name, None);
            }
        }
        self.groups.push(Group::new(subscription, members));
        self
    }

    /// Adds a partition that already holds `records`.
    pub fn hosting(mut self, name: &str, records: impl IntoIterator<Item = Payload>) -> Self {
        let mut log = PartitionLog::default();
        for record in records {
            _ = log.append(&Batch::bare(record), false);
        }
        // Kafka's own topics have three replicas whatever the default is.
        let alone = self.config.replicas == 1 && name != OFFSETS_TOPIC;
        self.partitions.push(Replica {
            name: name.into(),
            flushed: alone.then(|| log.high_watermark()),
            log,
            cuts: Vec::new(),
        });
        self
    }

    fn place_of(&self, name: &str) -> usize {
        self.partitions
            .iter()
            .position(|replica| *replica.name == *name)
            .expect("requests go to the partition's leader")
    }

    pub fn replica(&self, name: &str) -> &Replica {
        &self.partitions[self.place_of(name)]
    }

    pub fn log(&self, name: &str) -> &PartitionLog {
        &self.replica(name).log
    }

    pub fn log_mut(&mut self, name: &str) -> &mut PartitionLog {
        let place = self.place_of(name);
        &mut self.partitions[place].log
    }

    fn receive(&mut self, envelope: &Envelope, ctx: &mut Ctx) {
        let caller = envelope.caller();
        if let Some(produce) = envelope.get::<Produce>() {
            self.produce(produce, caller, ctx);
        } else if let Some(WriteMarker { partition, marker }) = envelope.get() {
            self.write_marker(partition, marker, ctx);
            ctx.send(caller.reply("marker-ack", ()));
        } else if let Some(Fetch { partition, from, most, isolation }) = envelope.get() {
            ctx.send(caller.reply("records", self.log(partition).fetch(*from, *most, *isolation)));
        } else if let Some(question) = envelope.get::<FetchOffset>() {
            ctx.send(caller.reply("committed-offset", self.offsets.fetch(question)));
        }
    }

    fn produce(&mut self, produce: &Produce, caller: Caller, ctx: &mut Ctx) {
        let log = self.log(&produce.partition.name);
        let session = produce.batch.session;
        let opens_transaction = produce.batch.transaction.is_some() && !log.is_open_for(session);
        if opens_transaction && log.check_epoch(session).is_ok() {
            let guard = VerificationGuard {
                last_marker: log.last_marker(session.producer),
                asked_at: ctx.now(),
            };
            ctx.start(&VERIFY, Locals::of(produce.clone()).and(caller).and(guard));
        } else {
            let answer = self.append(produce, ctx);
            acknowledge(produce, answer, caller, ctx);
        }
    }

    fn append(&mut self, Produce { partition, batch, .. }: &Produce, ctx: &mut Ctx) -> Response {
        let starts_at_zero = batch.transaction.is_some() && self.config.protocol.bumps_epoch;
        let offset = match self.log_mut(&partition.name).append(batch, starts_at_zero)? {
            AppendResult::Appended(offset) => offset,
            AppendResult::Already(offset) => {
                ctx.emit(&Event::DuplicateBatch { offset, sequence: batch.sequence.unwrap_or(0) });
                return Ok(batch.session);
            }
        };
        ctx.emit(&Event::Appended { partition: partition.name.clone(), offset });
        match &batch.records[..] {
            [Payload::Offset(commit)] if batch.transaction.is_none() => {
                self.offsets.commit(offset, commit)
            }
            [Payload::Offset(commit)] => self.offsets.hold(batch.session.producer, offset, commit),
            _ => {}
        }
        Ok(batch.session)
    }

    fn write_marker(&mut self, partition: &Partition, marker: &Marker, ctx: &mut Ctx) {
        let bumps_epoch = self.config.protocol.bumps_epoch;
        let log = self.log_mut(&partition.name);
        let Some(offset) = log.append_marker(marker, bumps_epoch) else {
            ctx.emit(&Event::StaleMarker);
            return;
        };
        ctx.emit(&Event::MarkerWritten { offset, last_stable_offset: log.last_stable_offset() });
        if *partition.name == *OFFSETS_TOPIC {
            self.offsets.end_transaction(marker.session.producer, marker.result);
        }
    }
}

fn acknowledge(produce: &Produce, answer: Response, caller: Caller, ctx: &mut Ctx) {
    let name = if produce.batch.sequence.is_some() { "send-ack" } else { "offsets-ack" };
    ctx.send(caller.reply(name, answer));
    if let Err(code) = answer {
        ctx.annotate(&Event::ProduceRefused { code, epoch: produce.batch.session.epoch });
    }
}

impl Node for Leader {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(FLUSH, WRITEBACK).in_background());
                if let Some(LostRecords { loss, count, first_entity }) = self.lost.take() {
                    ctx.about(first_entity).emit(&Event::RecordsLost { loss, records: count });
                    ctx.about(None);
                }
            }
            Input::Message(envelope) => self.receive(envelope, ctx),
            Input::Job(FLUSH) => {
                for Replica { log, flushed, .. } in &mut self.partitions {
                    *flushed = flushed.map(|_| log.high_watermark());
                }
            }
            Input::Script(_) => {
                if let Some(action) = input.action(REPLAY) {
                    self.replay(action, ctx);
                }
            }
            _ => {}
        }
        self.coordinate_groups(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        for group in &mut self.groups {
            group.crash();
        }
        for Replica { name, log, flushed, cuts } in &mut self.partitions {
            if let Some(flushed) = flushed.as_mut().filter(|_| loss >= Loss::Power) {
                *flushed = if loss == Loss::Disk { 0 } else { *flushed };
                for entry in log.entries().iter().skip(*flushed as usize) {
                    let LogEntry::Record(record) = entry else { continue };
                    let lost =
                        self.lost.get_or_insert(LostRecords { loss, count: 0, first_entity: None });
                    lost.count += 1;
                    lost.first_entity = lost.first_entity.or(record.payload.key());
                }
                log.truncate(*flushed);
                cuts.push(*flushed);
                self.replayed.clear();
                if !self.groups.is_empty() {
                    self.offsets.pull_back(name, (*flushed).into());
                }
            }
        }
    }

    fn next_work_at(&self, _flush: &'static str, _: &Peek) -> Option<Millis> {
        let dirty = |replica: &Replica| {
            replica.flushed.is_some_and(|flushed| flushed < replica.log.high_watermark())
        };
        self.partitions.iter().any(dirty).then_some(0)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        super::panels::show_leader(self, view, peek);
    }
}

/// How things stood when the leader asked. A marker that lands meanwhile ends the transaction that
/// it asked about.
#[derive(Clone, Hash)]
struct VerificationGuard {
    last_marker: Option<u32>,
    asked_at: Millis,
}

/// A transaction's first write to a partition needs the coordinator's word, or nobody might ever
/// close it.
static VERIFY: Routine = Routine {
    name: "kafka-verify",
    steps: &[
        Step::plain("ask", ask_coordinator).then(read_answer).catch("unavailable"),
        Step::plain("back-off", |scope| scope.sleep(ADD_BACKOFF)).then(|scope| scope.goto("ask")),
        Step::plain("unavailable", |scope| scope.set(Response::Err(ErrorCode::Unavailable))),
        Step::plain("append", append_if_verified),
    ],
};

fn ask_coordinator(scope: &mut Scope) {
    let Produce { partition, transactional_id, batch } = scope.var();
    let LeaderConfig { protocol, coordinator, .. } = *scope.node::<Leader>().config;
    let (name, kind) = match protocol.leader_adds_partitions {
        true => ("add-partition", RequestKind::Add(batch.session, partition)),
        false => ("verify-partition", RequestKind::Verify(batch.session, partition)),
    };
    let request =
        CoordinatorRequest { transactional_id: transactional_id.unwrap_or_default(), kind };
    scope.call_reconnecting(Envelope::new(name, coordinator, request), REQUEST_TIMEOUT);
}

fn read_answer(scope: &mut Scope) {
    let answer: Response = scope.reply();
    scope.set(answer);
    if answer != Err(ErrorCode::Busy)
        || scope.now() >= scope.var::<VerificationGuard>().asked_at + ADD_PARTITION_TIMEOUT
    {
        scope.goto("append");
    }
}

fn append_if_verified(scope: &mut Scope) {
    let produce: Produce = scope.var();
    let guard: VerificationGuard = scope.var();
    let verified: Response = scope.var();
    let caller: Caller = scope.var();
    let (leader, ctx) = scope.split::<Leader>();
    let log = leader.log(&produce.partition.name);
    let session = produce.batch.session;
    let answer = match verified.and(log.check_epoch(session)) {
        Err(ErrorCode::Fenced) => Err(ErrorCode::StaleEpoch),
        Err(code) => Err(code),
        // The marker may be the previous transaction's, so the client's retry is verified afresh.
        Ok(()) if log.last_marker(session.producer) != guard.last_marker => Err(ErrorCode::Busy),
        Ok(()) => leader.append(&produce, ctx),
    };
    acknowledge(&produce, answer, caller, ctx);
    leader.serve_groups(ctx);
}
