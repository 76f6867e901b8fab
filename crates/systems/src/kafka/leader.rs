//! A broker as the leader of some partitions. The leader of `__consumer_offsets` is also the group
//! coordinator.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Caller, Ctx, Envelope, Input, Job, Locals, Loss, Node, Peek, Unkeyed};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::NodeView;

use super::group::{Group, Position};
use super::log::{AppendResult, PartitionLog};
use super::offsets::GroupOffsets;
use super::verification::{VERIFY, VerificationGuard};
use super::wire::{Marker, WriteMarker};
use super::{
    Batch, Event, Fetch, FetchOffset, LogEntry, Name, OFFSETS_TOPIC, Partition, Payload, Produce,
    Protocol, Response, Subscription,
};
use crate::{Message, REPLAY};

/// Kafka leaves flushing to the operating system, and Linux writes dirty pages back after about
/// this long.
const WRITEBACK: Millis = 30 * SECOND;
const FLUSH: &str = "flush";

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
    pub(super) fn leader_epoch(&self) -> usize {
        self.cuts.len()
    }

    /// The offset from which a consumer goes on. One that had read past a cut goes back to the cut.
    pub(super) fn resume_at(&self, position: &Position) -> u32 {
        self.cuts[position.leader_epoch..].iter().copied().fold(position.offset, u32::min)
    }
}

#[derive(Clone, Copy)]
pub struct LeaderConfig {
    pub protocol: &'static Protocol,
    /// The node that verifies a transaction's first write. It need not exist if there are no
    /// transactions.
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
    /// The dead letters that an operator has replayed, by topic and offset.
    pub(super) replayed: Vec<(&'static str, u32)>,
    /// What the last failure took, kept to be reported at the next start.
    lost: Unkeyed<Option<LostRecords>>,
}

#[derive(Clone, Copy)]
struct LostRecords {
    loss: Loss,
    count: u32,
    first_key: Option<EntityId>,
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
        let is_only_replica = self.config.replicas == 1 && name != OFFSETS_TOPIC;
        self.partitions.push(Replica {
            name: name.into(),
            flushed: is_only_replica.then(|| log.high_watermark()),
            log,
            cuts: Vec::new(),
        });
        self
    }

    fn index_of(&self, name: &str) -> usize {
        self.partitions
            .iter()
            .position(|replica| *replica.name == *name)
            .expect("requests go to the partition's leader")
    }

    pub fn replica(&self, name: &str) -> &Replica {
        &self.partitions[self.index_of(name)]
    }

    pub fn log(&self, name: &str) -> &PartitionLog {
        &self.replica(name).log
    }

    pub(super) fn log_mut(&mut self, name: &str) -> &mut PartitionLog {
        let index = self.index_of(name);
        &mut self.partitions[index].log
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
        } else if let Some(request) = envelope.get::<FetchOffset>() {
            ctx.send(caller.reply("committed-offset", self.offsets.fetch(request)));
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
            let response = self.append(produce, ctx);
            acknowledge(produce, response, caller, ctx);
        }
    }

    pub(super) fn append(
        &mut self,
        Produce { partition, batch, .. }: &Produce,
        ctx: &mut Ctx,
    ) -> Response {
        let starts_at_zero = batch.transaction.is_some() && self.config.protocol.bumps_epoch;
        let offset = match self.log_mut(&partition.name).append(batch, starts_at_zero)? {
            AppendResult::Appended(offset) => offset,
            AppendResult::Duplicate(offset) => {
                ctx.emit(&Event::DuplicateBatch { offset, sequence: batch.sequence.unwrap_or(0) });
                return Ok(batch.session);
            }
        };
        ctx.emit(&Event::Appended { partition: partition.name.clone(), offset });
        match &batch.records[..] {
            [Payload::Offset(commit)] if batch.transaction.is_none() => {
                self.offsets.commit(offset, commit)
            }
            [Payload::Offset(commit)] => {
                self.offsets.add_pending(batch.session.producer, offset, commit)
            }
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

pub(super) fn acknowledge(produce: &Produce, response: Response, caller: Caller, ctx: &mut Ctx) {
    let name = if produce.batch.sequence.is_some() { "send-ack" } else { "offsets-ack" };
    ctx.send(caller.reply(name, response));
    if let Err(code) = response {
        ctx.annotate(&Event::ProduceRefused { code, epoch: produce.batch.session.epoch });
    }
}

impl Node for Leader {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(FLUSH, WRITEBACK).in_background());
                if let Some(LostRecords { loss, count, first_key }) = self.lost.take() {
                    ctx.about(first_key).emit(&Event::RecordsLost { loss, records: count });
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
                if loss == Loss::Disk {
                    *flushed = 0;
                }
                for entry in log.entries().iter().skip(*flushed as usize) {
                    let LogEntry::Record(record) = entry else { continue };
                    let lost =
                        self.lost.get_or_insert(LostRecords { loss, count: 0, first_key: None });
                    lost.count += 1;
                    lost.first_key = lost.first_key.or(record.payload.key());
                }
                log.truncate(*flushed);
                cuts.push(*flushed);
                self.replayed.clear();
                if !self.groups.is_empty() {
                    self.offsets.truncate_to(name, (*flushed).into());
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
