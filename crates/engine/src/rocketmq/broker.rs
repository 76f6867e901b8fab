//! The broker as a node: what it keeps where, and which of its services gets each input.

use super::Group;
use super::dispatch::{Dispatch, PATIENCE};
use super::later::DelayFiles;
use super::recovery::{Fetch, Lost};
use super::replication::{GIVE_UP_WAITING, Link, REPLICATE, Transfer};
use super::retention::CLEAN_UP;
use super::route::{FAIL_OVER, SLAVE, has_slave, master_at};
use super::scan::{Scan, Wake};
use super::settings::{CHECK_INTERVAL, FLUSH, Flush};
use super::store::{Content, Queue, Record, Store, Stored};
use super::timer::{CHECKPOINT, Readers, TIMERS};
use super::transaction::{OP_BATCH_INTERVAL, OpBuffer};
use super::wire::ToBroker;
use crate::Scenario;
use crate::cast::{NodeId, Role};
use crate::clients::{Clients, Expiry};
use crate::collections::Map;
use crate::kernel::{Blueprint, Ctx, Finished, Input, Job, Loss, Message, Node, Peek, PeerChange, Unkeyed};
use crate::scenario::action::Action;
use crate::shop::half_message::producer_group;
use crate::time::{Millis, SECOND};
use crate::view::NodeView;

pub(super) const SCAN: &str = "scan";
const OP_BATCH: &str = "op-batch";
const FLUSH_FULL_PAGES: &str = "flush-full-pages";
const FLUSH_ALL: &str = "flush-all";
const SAVE_OFFSETS: &str = "save-offsets";
const SAVE_LEVELS: &str = "save-levels";
const LEVELS: &str = "levels";

/// `flushCommitLogLeastPages`: four pages of 4 KiB, taking a record as 256 bytes.
const RECORDS_WORTH_A_FLUSH: u32 = 64;

/// Per queue, the next offset that its reader will look at.
pub(super) type Cursors = Map<Queue, u32>;

#[derive(Clone, Default, Hash)]
pub(super) struct Disk {
    pub store: Store,
    /// `consumerOffset.json` and `delayOffset.json`.
    pub saved: Cursors,
    pub delays: DelayFiles,
    /// The parked records that an operator has sent on. They stay in their queues all the same.
    pub replayed: Map<(Queue, u32), ()>,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Memory {
    pub cursors: Cursors,
    pub ops: OpBuffer,
    /// A scan that is asleep half-way.
    pub scan: Option<Scan>,
    pub producers: Clients,
    /// Counts checks, to rotate them over the producers.
    pub checks_sent: u32,
    pub dispatch: Dispatch,
    pub timer: Readers,
    pub link: Link,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Post {
    Master,
    /// It takes the master's records and serves pulls. It takes no writes, and runs no checks and no delays.
    Slave,
    /// A master that has lost records, and does not open until it has asked its slave for them.
    Restoring,
    /// A master that the slave has replaced. The operator keeps it out of the cluster.
    Retired,
}

#[derive(Clone, Hash)]
pub struct Broker {
    pub(super) group: Group,
    pub(super) disk: Disk,
    pub(super) memory: Memory,
    /// Producers fill the queues in turn. They keep count themselves, so it outlives the broker's crashes.
    next_queue: u8,
    pub(super) post: Post,
    /// How much of this log the slave was last known to share.
    pub(super) copied: u32,
    pub(super) slave_may_be_ahead: bool,
    pub(super) lost: Unkeyed<Option<Lost>>,
    /// For the story: how far each queue has been handed out before.
    pub(super) delivered: Unkeyed<Cursors>,
}

impl Broker {
    /// Producers must be in the blueprint already, since at 0 everything is connected.
    pub fn install(scenario: &Scenario, blueprint: &mut Blueprint, group: Group) {
        let mut memory = Memory { dispatch: Dispatch::connected(group, scenario), ..Memory::default() };
        for role in group.producers(scenario) {
            blueprint.cast.instances(*role).for_each(|producer| _ = memory.producers.hear(producer, 0));
        }
        memory.link.is_connected = true;
        blueprint.add(group.broker, Self::new(group, Post::Master, memory)).system = "rocketmq";
        if has_slave(group.broker, scenario) {
            blueprint.add(SLAVE.role, Self::new(group, Post::Slave, Memory::default())).system = "rocketmq";
        }
    }

    fn new(group: Group, post: Post, memory: Memory) -> Self {
        let (disk, lost, delivered) = Default::default();
        Self { group, disk, memory, next_queue: 0, post, copied: 0, slave_may_be_ahead: false, lost, delivered }
    }

    pub(super) fn cursor(&self, queue: Queue) -> u32 {
        self.memory.cursors.get(&queue).copied().unwrap_or(0)
    }

    pub(super) fn has_unread(&self, queue: Queue) -> bool {
        self.cursor(queue) < self.disk.store.end(queue)
    }

    pub(super) fn hears_producer(&self, producer: NodeId) -> bool {
        self.memory.producers.hears(producer)
    }

    /// Returns the record's offsets in the log and in its queue.
    pub(super) fn append(&mut self, queue: Queue, content: Content, ctx: &mut Ctx) -> (u32, u32) {
        let is_timed = matches!(queue, Queue::Half | Queue::Op | Queue::Level(_) | Queue::Timer);
        self.write(Record { queue, stored_at: if is_timed { ctx.wall() } else { 0 }, content }, ctx)
    }

    pub(super) fn write(&mut self, record: Record, ctx: &Ctx) -> (u32, u32) {
        let offsets = self.disk.store.append(record);
        if ctx.get(&FLUSH) == Flush::Sync {
            self.disk.store.flush();
        }
        offsets
    }

    /// Appends a message, and hands it to a consumer that is waiting for that queue.
    pub(super) fn put(&mut self, queue: Queue, message: Stored, ctx: &mut Ctx) {
        self.append(queue, Content::Message(message), ctx);
        self.serve(queue, ctx);
    }

    pub(super) fn choose_queue(&mut self, scenario: &Scenario) -> Queue {
        let chosen = self.next_queue;
        self.next_queue = (chosen + 1) % self.group.queues(scenario);
        Queue::Topic(chosen)
    }

    /// At one instant, jobs run in the order in which they are started here and in [`Self::start_services`].
    fn start(&mut self, ctx: &mut Ctx) {
        let ends = |queue| self.disk.store.end(queue);
        for &(queue, saved) in self.disk.saved.iter() {
            self.memory.cursors.insert(queue, saved.min(ends(queue)));
        }
        ctx.every(Job::new(OP_BATCH, OP_BATCH_INTERVAL));
        ctx.every(Job::new(FLUSH_FULL_PAGES, 500).in_background());
        ctx.every(Job::new(FLUSH_ALL, 10 * SECOND).in_background());
        ctx.every(Job::new(SAVE_OFFSETS, 5 * SECOND).first_after(10 * SECOND).in_background());
        ctx.every(Job::new(SAVE_LEVELS, 10 * SECOND).in_background());
        ctx.watch(self.group.consumers);
        self.recover(ctx);
    }

    /// What only a master does.
    pub(super) fn start_services(&mut self, ctx: &mut Ctx) {
        ctx.every(Job::new(LEVELS, 100).first_after(SECOND));
        self.start_delays(ctx);
        let producers = self.group.producers(ctx.scenario());
        if !producers.is_empty() {
            Self::count_to_next_scan(ctx);
        }
        producers.iter().for_each(|role| ctx.watch(*role));
        if ctx.me != SLAVE && has_slave(self.group.broker, ctx.scenario()) {
            Self::start_replicating(ctx);
        }
    }

    pub(super) fn count_to_next_scan(ctx: &mut Ctx) {
        ctx.every(Job::new(SCAN, ctx.get(&CHECK_INTERVAL)));
    }

    fn unsaved(&self, job: &str) -> impl Iterator<Item = (Queue, u32)> {
        let is_its_own = move |queue| matches!(queue, Queue::Level(_)) == (job == SAVE_LEVELS);
        let cursors = self.memory.cursors.iter().copied();
        cursors.filter(move |(queue, offset)| is_its_own(*queue) && self.disk.saved.get(queue) != Some(offset))
    }

    fn run_job(&mut self, job: &'static str, ctx: &mut Ctx) {
        match job {
            SCAN => self.begin_scan(ctx),
            OP_BATCH => self.write_ops_if_due(ctx),
            LEVELS => self.deliver_due_levels(ctx),
            TIMERS => self.run_timers(ctx),
            CHECKPOINT => self.take_checkpoint(),
            CLEAN_UP => self.clean_up(ctx),
            REPLICATE if ctx.first_up(SLAVE.role).is_none() => {}
            REPLICATE => self.replicate(ctx),
            GIVE_UP_WAITING => self.give_up_waiting(ctx),
            FLUSH_FULL_PAGES if self.disk.store.unflushed() < RECORDS_WORTH_A_FLUSH => {}
            FLUSH_FULL_PAGES | FLUSH_ALL => self.disk.store.flush(),
            _ => {
                for (queue, offset) in self.unsaved(job).collect::<Vec<_>>() {
                    self.disk.saved.insert(queue, offset);
                }
            }
        }
    }

    fn receive(&mut self, request: &ToBroker, message: &Message, ctx: &mut Ctx) {
        let (from, caller) = (message.from, message.caller());
        if self.group.producers(ctx.scenario()).contains(&from.role) {
            self.memory.producers.hear(from, ctx.now());
        }
        match request {
            ToBroker::Send(letter) => {
                let queue = self.choose_queue(ctx.scenario());
                self.acknowledge(caller.reply("send-ack", ()), ctx);
                self.put(queue, Stored::new(*letter, queue), ctx);
            }
            ToBroker::SendLater(letter, later) => self.accept_later(*letter, *later, caller, ctx),
            ToBroker::Half { letter, born } => self.prepare(*letter, *born, caller, ctx),
            ToBroker::End { half, verdict, from_check } => self.end(*half, *verdict, *from_check, ctx),
            ToBroker::Heartbeat => {}
            ToBroker::Join { is_new } => self.join(from, *is_new, ctx),
            ToBroker::Leave => self.notice_consumer(from, PeerChange::Closed, ctx),
            ToBroker::Pull(places) => self.pull(from, places, ctx),
            ToBroker::Commit(places) => self.commit_offsets(places),
            ToBroker::SendBack(failed) => {
                self.take_back(*failed, ctx);
                ctx.send(caller.reply("send-back-ack", ()));
            }
        }
        self.replicate_for_held_replies(ctx);
    }

    fn take_message(&mut self, message: &Message, ctx: &mut Ctx) {
        let is_slave = self.post == Post::Slave;
        if let Some(request) = message.get::<ToBroker>().filter(|request| !is_slave || request.only_reads()) {
            self.receive(request, message, ctx);
        } else if let Some(transfer) = message.get::<Transfer>().filter(|_| is_slave) {
            self.follow(transfer, message.caller(), ctx);
        } else if let Some(&fetch) = message.get::<Fetch>() {
            self.give_back(fetch, message.caller(), ctx);
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.post, Post::Master | Post::Slave)
    }
}

impl Node for Broker {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => self.start(ctx),
            _ if Action::named(FAIL_OVER, input).is_some() => self.fail_over(ctx),
            _ if !self.is_open() => {}
            Input::Job(job) => self.run_job(job, ctx),
            Input::Message(message) => self.take_message(message, ctx),
            Input::Lost(message) => self.deliver_again(message, ctx),
            Input::Timer(data) if data.get::<Wake>().is_some() => self.continue_scan(ctx),
            Input::Timer(data) if data.get::<Expiry>().is_some() => {
                self.memory.producers.expire(ctx.now());
                self.expire_consumers(ctx);
            }
            Input::Peer(SLAVE, change) => self.memory.link.is_connected &= change != PeerChange::Closed,
            Input::Peer(peer, change) if peer.role == self.group.consumers => self.notice_consumer(peer, change, ctx),
            Input::Peer(peer, change) => _ = self.memory.producers.notice(peer, change, PATIENCE, ctx),
            Input::Script(_) if self.post == Post::Master => {
                Action::named("replay", input).into_iter().for_each(|action| self.replay(action, ctx));
                Action::named("recall", input).into_iter().for_each(|action| self.recall(action, ctx));
            }
            Input::ClockJumped(by) => self.notice_clock_jump(by, ctx),
            _ => {}
        }
    }

    fn crash(&mut self, loss: Loss) {
        self.memory = Memory::default();
        self.lose_records(loss);
        self.disk.delays.wheel.crash(loss, self.disk.store.end(Queue::Timer));
        if loss >= Loss::Power {
            self.disk.replayed.clear();
        }
        if loss == Loss::Disk {
            self.disk = Disk::default();
        }
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if self.post != Post::Retired {
            self.finish_transfer(finished, ctx);
            self.finish_restoring(finished, ctx);
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let has_work = match job {
            _ if !self.is_open() => false,
            REPLICATE => self.can_replicate(peek),
            OP_BATCH => return self.memory.ops.due_at(),
            LEVELS => return self.next_level_due(peek),
            TIMERS => return self.next_timer_work(peek),
            CLEAN_UP => return self.next_clean_up(peek),
            CHECKPOINT => self.is_checkpoint_stale(),
            SCAN => self.memory.scan.is_none() && (self.has_unread(Queue::Half) || self.has_unread(Queue::Op)),
            FLUSH_FULL_PAGES => self.disk.store.unflushed() >= RECORDS_WORTH_A_FLUSH,
            FLUSH_ALL => self.disk.store.unflushed() > 0,
            _ => self.unsaved(job).next().is_some(),
        };
        has_work.then_some(0)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        if matches!(self.post, Post::Master | Post::Restoring)
            && master_at(self.group.broker, peek.scenario(), peek.now) == peek.me
        {
            self.add_panels(view, peek);
        }
        self.add_log_panel(view, peek);
    }
}

impl Group {
    /// The roles that can be asked about a half.
    pub(super) fn producers(self, scenario: &Scenario) -> &'static [Role] {
        if self.broker == Role::Broker { producer_group(scenario) } else { &[] }
    }
}
