//! The broker as a node: what it keeps where, and which of its services gets each input.

use super::Group;
use super::dispatch::{Dispatch, PATIENCE};
use super::later::DelayFiles;
use super::retention::CLEAN_UP;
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
use crate::kernel::{Blueprint, Ctx, Input, Job, Loss, Message, Node, Peek};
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
    saved: Cursors,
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
}

#[derive(Clone, Hash)]
pub struct Broker {
    pub(super) group: Group,
    pub(super) disk: Disk,
    pub(super) memory: Memory,
    /// Producers fill the queues in turn. They keep count themselves, so it outlives the broker's crashes.
    next_queue: u8,
}

impl Broker {
    /// Producers must be in the blueprint already, since at 0 everything is connected.
    pub fn install(scenario: &Scenario, blueprint: &mut Blueprint, group: Group) {
        let mut memory = Memory { dispatch: Dispatch::connected(group, scenario), ..Memory::default() };
        for role in group.producers(scenario) {
            blueprint.cast.instances(*role).for_each(|producer| _ = memory.producers.hear(producer, 0));
        }
        blueprint.add(group.broker, Self { group, disk: Disk::default(), memory, next_queue: 0 }).system = "rocketmq";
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
        let offsets =
            self.disk.store.append(Record { queue, stored_at: if is_timed { ctx.wall() } else { 0 }, content });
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

    /// At one instant, jobs run in the order of this list.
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
        ctx.every(Job::new(LEVELS, 100).first_after(SECOND));
        self.start_delays(ctx);
        let producers = self.group.producers(ctx.scenario());
        if !producers.is_empty() {
            Self::count_to_next_scan(ctx);
        }
        producers.iter().chain([&self.group.consumers]).for_each(|role| ctx.watch(*role));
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
                ctx.send(caller.reply("send-ack", ()));
                self.put(queue, Stored::new(*letter, queue), ctx);
            }
            ToBroker::SendLater(letter, later) => self.accept_later(*letter, *later, caller, ctx),
            ToBroker::Half { letter, born } => self.prepare(*letter, *born, caller, ctx),
            ToBroker::End { half, verdict, from_check } => self.end(*half, *verdict, *from_check, ctx),
            ToBroker::Heartbeat => {}
            ToBroker::Join { is_new } => self.join(from, *is_new, ctx),
            ToBroker::Pull(places) => self.pull(from, places, ctx),
            ToBroker::Commit(places) => self.commit_offsets(places),
            ToBroker::SendBack(failed) => {
                self.take_back(*failed, ctx);
                ctx.send(caller.reply("send-back-ack", ()));
            }
        }
    }
}

impl Node for Broker {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => self.start(ctx),
            Input::Job(job) => self.run_job(job, ctx),
            Input::Message(message) => {
                message.get().into_iter().for_each(|request| self.receive(request, message, ctx))
            }
            Input::Lost(message) => self.deliver_again(message, ctx),
            Input::Timer(data) if data.get::<Wake>().is_some() => self.continue_scan(ctx),
            Input::Timer(data) if data.get::<Expiry>().is_some() => {
                self.memory.producers.expire(ctx.now());
                self.expire_consumers(ctx);
            }
            Input::Peer(peer, change) if peer.role == self.group.consumers => self.notice_consumer(peer, change, ctx),
            Input::Peer(peer, change) => _ = self.memory.producers.notice(peer, change, PATIENCE, ctx),
            Input::Script(data) => {
                if let Some(action) = data.get::<Action>().filter(|action| action.name == "replay") {
                    self.replay(action, ctx);
                }
                Action::named("recall", input).into_iter().for_each(|action| self.recall(action, ctx));
            }
            Input::ClockJumped(by) => self.notice_clock_jump(by, ctx),
            _ => {}
        }
    }

    fn crash(&mut self, loss: Loss) {
        self.memory = Memory::default();
        self.disk.store.crash(loss);
        self.disk.delays.wheel.crash(loss, self.disk.store.end(Queue::Timer));
        if loss >= Loss::Power {
            self.disk.replayed.clear();
        }
        if loss == Loss::Disk {
            self.disk = Disk::default();
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let has_work = match job {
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
        self.add_panels(view, peek);
    }
}

impl Group {
    /// The roles that can be asked about a half.
    pub(super) fn producers(self, scenario: &Scenario) -> &'static [Role] {
        if self.broker == Role::Broker { producer_group(scenario) } else { &[] }
    }
}
