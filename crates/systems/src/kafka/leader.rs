//! A broker, which leads its partitions unless it is one of several replicas. The leader of `__consumer_offsets` is also the group
//! coordinator.

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Caller, Ctx, Envelope, Input, Job, Locals, Loss, Node, Peek, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::NodeView;

use super::cluster::Membership;
use super::group::{Group, Position};
use super::log::{AppendResult, PartitionLog};
use super::offsets::GroupOffsets;
use super::replication::Replication;
use super::verification::{VERIFY, VerificationGuard};
use super::wire::{Acks, Marker, WriteMarker};
use super::{
    Batch, ErrorCode, Event, Fetch, FetchOffset, LogEntry, Name, OFFSETS_TOPIC, Partition, Payload,
    Produce, Protocol, Response, Subscription,
};
use crate::page_cache::WRITEBACK;
use crate::{Message, REPLAY};

/// Kafka leaves flushing to the operating system.
const FLUSH: &str = "flush";

#[derive(Clone, Hash)]
pub struct Replica {
    pub name: Name,
    pub log: PartitionLog,
    /// How much of the log is on disk. `None` if replicas that are not simulated have it all, so that no
    /// loss here matters.
    flushed: Option<u32>,
    /// Where the log ended as each leader epoch after the first began. A broker with no replicas begins
    /// one after each loss of its tail.
    pub(super) cuts: Vec<u32>,
}

impl Replica {
    pub(super) fn leader_epoch(&self) -> usize {
        self.cuts.len()
    }

    /// The offset from which a consumer goes on. One that had read past a cut goes back to the cut.
    pub(super) fn resume_at(&self, position: &Position) -> u32 {
        self.cuts.iter().skip(position.leader_epoch).copied().fold(position.offset, u32::min)
    }

    pub(super) fn truncate(&mut self, end: u32) {
        self.log.truncate(end);
        self.flushed = self.flushed.map(|flushed| flushed.min(end));
    }
}

#[derive(Clone, Copy)]
pub struct LeaderConfig {
    pub protocol: &'static Protocol,
    /// The node that verifies a transaction's first write. It need not exist if there are no
    /// transactions.
    pub coordinator: NodeId,
    /// Whether the node stands for whichever of several replicas leads, so that it loses no record.
    pub stands_for_replicas: bool,
    /// The text key of the title of the panel that shows the groups' topics.
    pub topics_title: &'static str,
    /// Whether that panel names each partition, and not only its topic.
    pub names_partitions: bool,
    /// What the panels show on a message, in place of its producer's epoch.
    pub badge: fn(&Message) -> Option<Arg>,
}

impl LeaderConfig {
    pub fn new(protocol: &'static Protocol, coordinator: NodeId) -> Self {
        Self {
            protocol,
            coordinator,
            stands_for_replicas: false,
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
    pub(super) cluster: Option<Membership>,
    /// What the last failure took, kept to be reported at the next start.
    pub(super) lost: Unkeyed<Option<LostRecords>>,
}

#[derive(Clone, Copy)]
pub(super) struct LostRecords {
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
            cluster: None,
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
        let is_only_replica = !self.config.stands_for_replicas && name != OFFSETS_TOPIC;
        self.partitions.push(Replica {
            name: name.into(),
            flushed: is_only_replica.then(|| log.high_watermark()),
            log,
            cuts: Vec::new(),
        });
        self
    }

    pub(super) fn index_of(&self, name: &str) -> usize {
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
            self.reply_when_replicated(&partition.name, caller.reply("marker-ack", ()), ctx);
        } else if let Some(Fetch { partition, from, most, isolation }) = envelope.get() {
            ctx.send(caller.reply("records", self.log(partition).fetch(*from, *most, *isolation)));
        } else if let Some(request) = envelope.get::<FetchOffset>() {
            ctx.send(caller.reply("committed-offset", self.offsets.fetch(request)));
        }
    }

    fn produce(&mut self, produce: &Produce, caller: Caller, ctx: &mut Ctx) {
        if produce.acks == Acks::All && self.lacks_replicas() {
            return self.acknowledge(produce, Err(ErrorCode::NotEnoughReplicas), caller, ctx);
        }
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
            self.acknowledge(produce, response, caller, ctx);
        }
    }

    pub(super) fn acknowledge(
        &mut self,
        produce: &Produce,
        response: Response,
        caller: Caller,
        ctx: &mut Ctx,
    ) {
        let name = if produce.batch.is_offset_commit() { "offsets-ack" } else { "send-ack" };
        let reply = caller.reply(name, response);
        match (response, produce.acks) {
            (_, Acks::None) => {}
            (Ok(_), Acks::All) => self.reply_when_replicated(&produce.partition.name, reply, ctx),
            (Ok(_), Acks::Leader) => {
                ctx.send(reply);
                if self.cluster.is_some() {
                    ctx.annotate(&Event::Acknowledged { copies: 1, waited: false });
                }
            }
            (Err(code), _) => {
                ctx.send(reply);
                ctx.annotate(&Event::ProduceRefused { code, epoch: produce.batch.session.epoch });
            }
        }
    }

    /// Follows anything that may have changed a log, and answers whoever waits for that.
    pub(super) fn answer_waiting(&mut self, ctx: &mut Ctx) {
        if self.is_leader() {
            self.advance_replication(ctx);
            self.serve_groups(ctx);
            self.advance_replication(ctx);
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

impl Node for Leader {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(FLUSH, WRITEBACK).in_background());
                if let Some(LostRecords { loss, count, first_key }) = self.lost.take() {
                    ctx.about(first_key).emit(&Event::RecordsLost {
                        loss,
                        records: count,
                        has_replicas: self.cluster.is_some(),
                    });
                    ctx.about(None);
                }
            }
            // A client whose request is ignored tries again when there is a new leader.
            Input::Message(envelope) if self.is_leader() => self.receive(envelope, ctx),
            Input::Job(FLUSH) => {
                for Replica { log, flushed, .. } in &mut self.partitions {
                    *flushed = flushed.map(|_| log.end());
                }
            }
            Input::Script(_) if self.is_leader() => {
                if let Some(action) = input.action(REPLAY) {
                    self.replay(action, ctx);
                }
            }
            _ => {}
        }
        self.handle_as_replica(input, ctx);
        if self.is_leader() {
            self.coordinate_groups(input, ctx);
        }
        self.answer_waiting(ctx);
    }

    fn crash(&mut self, loss: Loss) {
        for group in &mut self.groups {
            group.crash();
        }
        if let Some(cluster) = &mut self.cluster {
            cluster.metadata = None;
            cluster.replication = Replication::default();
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
                if self.cluster.is_some() {
                    continue;
                }
                cuts.push(*flushed);
                self.replayed.clear();
                if !self.groups.is_empty() {
                    self.offsets.truncate_to(name, (*flushed).into());
                }
            }
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job != FLUSH {
            return self.has_replica_work(job, peek).then_some(0);
        }
        let dirty =
            |replica: &Replica| replica.flushed.is_some_and(|flushed| flushed < replica.log.end());
        self.partitions.iter().any(dirty).then_some(0)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        super::panels::show_leader(self, view, peek);
    }
}
