//! A broker as the leader of some partitions. The leader of `__consumer_offsets` is also the group coordinator.

use super::fetch::Fetch;
use super::group::{Group, Position};
use super::log::{Entry, PartitionLog, Stored};
use super::offsets::{FetchOffset, GroupOffsets};
use super::settings::{PROTOCOL, REPLICAS};
use super::wire::*;
use crate::Scenario;
use crate::cast::{OrderId, Role};
use crate::kernel::{Caller, Ctx, Input, Job, Locals, Loss, Message, Node, Peek, Routine, Scope, Step, Unkeyed};
use crate::scenario::action::Action;
use crate::time::{Millis, SECOND};
use crate::view::NodeView;

/// Kafka leaves flushing to the operating system, and Linux writes dirty pages back after about this long.
const WRITEBACK: Millis = 30 * SECOND;
const FLUSH: &str = "flush";
/// While the last transaction's markers are out, the leader goes on asking for this long.
const ADD_PATIENCE: Millis = 100;

#[derive(Clone, Hash)]
pub struct Hosted {
    pub name: Name,
    pub log: PartitionLog,
    /// How much of the log is on disk. `None` if other replicas have it all, so that no loss here matters.
    flushed: Option<u32>,
    /// Where the log ended after each loss of its tail.
    cuts: Vec<u32>,
}

impl Hosted {
    pub fn leader_epoch(&self) -> usize {
        self.cuts.len()
    }

    /// A consumer that had read past a cut goes back to it.
    pub fn resume_at(&self, position: &Position) -> u32 {
        self.cuts[position.leader_epoch..].iter().copied().fold(position.offset, u32::min)
    }
}

/// All of it is on disk or is recovered from there.
#[derive(Clone, Default, Hash)]
pub struct Leader {
    pub partitions: Vec<Hosted>,
    pub offsets: GroupOffsets,
    pub groups: Vec<Group>,
    /// The offsets of the dead letters that an operator has sent on.
    pub replayed: Vec<u32>,
    /// For the story: what the last failure took.
    lost: Unkeyed<Option<LostRecords>>,
}

#[derive(Clone, Copy)]
struct LostRecords {
    loss: Loss,
    count: u32,
    first_order: Option<OrderId>,
}

impl Leader {
    /// Adds a partition that already holds `records`.
    pub fn hosting(mut self, name: &str, records: impl IntoIterator<Item = Payload>, scenario: &Scenario) -> Self {
        let mut log = PartitionLog::default();
        records.into_iter().for_each(|record| _ = log.append(&Batch::bare(record), false));
        // Kafka's own topics have three replicas whatever the default is.
        let alone = scenario.get(&REPLICAS) == 1 && name != OFFSETS_TOPIC;
        self.partitions.push(Hosted {
            name: name.into(),
            flushed: alone.then(|| log.high_watermark()),
            log,
            cuts: Vec::new(),
        });
        self
    }

    fn place_of(&self, name: &str) -> usize {
        self.partitions.iter().position(|hosted| *hosted.name == *name).expect("requests go to the partition's leader")
    }

    pub fn hosted(&self, name: &str) -> &Hosted {
        &self.partitions[self.place_of(name)]
    }

    pub fn log(&self, name: &str) -> &PartitionLog {
        &self.hosted(name).log
    }

    pub fn log_mut(&mut self, name: &str) -> &mut PartitionLog {
        let place = self.place_of(name);
        &mut self.partitions[place].log
    }

    fn receive(&mut self, message: &Message, ctx: &mut Ctx) {
        let caller = message.caller();
        if let Some(produce) = message.get::<Produce>() {
            self.produce(produce, caller, ctx);
        } else if let Some(WriteMarker { partition, marker }) = message.get() {
            self.write_marker(partition, marker, ctx);
            ctx.send(caller.reply("marker-ack", ()));
        } else if let Some(Fetch { partition, from, most, isolation }) = message.get() {
            ctx.send(caller.reply("records", self.log(partition).fetch(*from, *most, *isolation)));
        } else if let Some(question) = message.get::<FetchOffset>() {
            ctx.send(caller.reply("committed-offset", self.offsets.fetch(question)));
        }
    }

    fn produce(&mut self, produce: &Produce, caller: Caller, ctx: &mut Ctx) {
        let (log, session) = (self.log(&produce.partition.name), produce.batch.session);
        let opens_transaction = produce.batch.transaction.is_some() && !log.is_open_for(session);
        if opens_transaction && log.check_epoch(session).is_ok() {
            let guard = Guard { last_marker: log.last_marker(session.producer), asked_at: ctx.now() };
            ctx.start(&VERIFY, Locals::of(produce.clone()).and(caller).and(guard));
        } else {
            let answer = self.append(produce, ctx);
            acknowledge(produce, answer, caller, ctx);
        }
    }

    fn append(&mut self, Produce { partition, batch, .. }: &Produce, ctx: &mut Ctx) -> Answer {
        let starts_at_zero = batch.transaction.is_some() && ctx.get(&PROTOCOL).bumps_epoch();
        let offset = match self.log_mut(&partition.name).append(batch, starts_at_zero)? {
            Stored::Appended(offset) => offset,
            Stored::Already(offset) => {
                ctx.tell("kafka.duplicate").with("offset", offset).with("sequence", batch.sequence.unwrap_or(0));
                return Ok(batch.session);
            }
        };
        ctx.note("kafka.appended").with("offset", offset).with("partition", text(&partition.name));
        match &batch.records[..] {
            [Payload::Offset(commit)] if batch.transaction.is_none() => self.offsets.commit(offset, commit),
            [Payload::Offset(commit)] => self.offsets.hold(batch.session.producer, offset, commit),
            _ => {}
        }
        Ok(batch.session)
    }

    fn write_marker(&mut self, partition: &Partition, marker: &Marker, ctx: &mut Ctx) {
        let log = self.log_mut(&partition.name);
        let Some(offset) = log.append_marker(marker, ctx.get(&PROTOCOL).bumps_epoch()) else {
            ctx.tell("kafka.stale-marker");
            return;
        };
        ctx.note("kafka.marked").with("offset", offset).with("stable", log.last_stable_offset());
        if *partition.name == *OFFSETS_TOPIC {
            self.offsets.end_transaction(marker.session.producer, marker.verdict);
        }
    }
}

fn acknowledge(produce: &Produce, answer: Answer, caller: Caller, ctx: &mut Ctx) {
    let name = if produce.batch.sequence.is_some() { "send-ack" } else { "offsets-ack" };
    let telling = ctx.send(caller.reply(name, answer));
    match answer {
        Ok(_) => {}
        Err(code @ (Code::Busy | Code::Unavailable)) => _ = telling.note("kafka.busy").with("code", code.name()),
        Err(Code::StaleEpoch) => _ = telling.tell("kafka.stale-epoch").with("epoch", produce.batch.session.epoch),
        Err(code) => _ = telling.tell("kafka.refused").with("code", code.name()),
    }
}

impl Node for Leader {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(FLUSH, WRITEBACK).in_background());
                if let Some(LostRecords { loss, count, first_order }) = self.lost.take() {
                    let key = if loss == Loss::Disk { "kafka.lost-disk" } else { "kafka.lost-tail" };
                    ctx.about(first_order).tell(key).with("records", count);
                    ctx.about(None);
                }
            }
            Input::Message(message) => self.receive(message, ctx),
            Input::Job(FLUSH) => {
                for Hosted { log, flushed, .. } in &mut self.partitions {
                    *flushed = flushed.map(|_| log.high_watermark());
                }
            }
            Input::Script(_) => Action::named("replay", input).into_iter().for_each(|action| self.replay(action, ctx)),
            _ => {}
        }
        self.coordinate_groups(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.groups.iter_mut().for_each(Group::crash);
        for Hosted { name, log, flushed, cuts } in &mut self.partitions {
            if let Some(flushed) = flushed.as_mut().filter(|_| loss >= Loss::Power) {
                *flushed = if loss == Loss::Disk { 0 } else { *flushed };
                for entry in log.entries().iter().skip(*flushed as usize) {
                    let Entry::Record(record) = entry else { continue };
                    let lost = self.lost.get_or_insert(LostRecords { loss, count: 0, first_order: None });
                    lost.count += 1;
                    lost.first_order = lost.first_order.or(record.payload.order());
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
        let dirty = |hosted: &Hosted| hosted.flushed.is_some_and(|flushed| flushed < hosted.log.high_watermark());
        self.partitions.iter().any(dirty).then_some(0)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        super::panels::show_leader(self, view, peek);
    }
}

/// How things stood when the leader asked. A marker that lands meanwhile ends the transaction that it asked about.
#[derive(Clone, Hash)]
struct Guard {
    last_marker: Option<u32>,
    asked_at: Millis,
}

/// A transaction's first write to a partition needs the coordinator's word, or nobody might ever close it.
pub static VERIFY: Routine = Routine {
    name: "kafka-verify",
    role: Role::Partition,
    steps: &[
        Step::plain("ask", ask_coordinator).then(read_answer).catch("unavailable"),
        Step::plain("back-off", |scope| scope.sleep(ADD_BACKOFF)).then(|scope| scope.goto("ask")),
        Step::plain("unavailable", |scope| scope.set(Answer::Err(Code::Unavailable))),
        Step::plain("append", append_if_verified),
    ],
};

fn ask_coordinator(scope: &mut Scope) {
    let Produce { partition, transactional_id, batch } = scope.var();
    let (name, ask) = match scope.get(&PROTOCOL).leader_adds_partitions() {
        true => ("add-partition", Ask::Add(batch.session, partition)),
        false => ("verify-partition", Ask::Verify(batch.session, partition)),
    };
    let request = Request { transactional_id: transactional_id.unwrap_or_default(), ask };
    scope.call_reconnecting(Message::new(name, COORDINATOR, request), REQUEST_TIMEOUT);
}

fn read_answer(scope: &mut Scope) {
    let answer: Answer = scope.reply();
    scope.set(answer);
    if answer != Err(Code::Busy) || scope.now() >= scope.var::<Guard>().asked_at + ADD_PATIENCE {
        scope.goto("append");
    }
}

fn append_if_verified(scope: &mut Scope) {
    let (produce, guard, verified, caller): (Produce, Guard, Answer, Caller) =
        (scope.var(), scope.var(), scope.var(), scope.var());
    let (leader, ctx) = scope.split::<Leader>();
    let (log, session) = (leader.log(&produce.partition.name), produce.batch.session);
    let answer = match verified.and(log.check_epoch(session)) {
        Err(Code::Fenced) => Err(Code::StaleEpoch),
        Err(code) => Err(code),
        // The marker may be the previous transaction's, so the client's retry is verified afresh.
        Ok(()) if log.last_marker(session.producer) != guard.last_marker => Err(Code::Busy),
        Ok(()) => leader.append(&produce, ctx),
    };
    acknowledge(&produce, answer, caller, ctx);
    leader.serve_groups(ctx);
}
