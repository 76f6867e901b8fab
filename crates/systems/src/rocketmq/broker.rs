//! The broker as a node: what it keeps where, and which of its services gets each input.

use std::sync::Arc;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Blueprint, Ctx, Envelope, Finished, Input, Job, Loss, Node, Peek, PeerChange, Unkeyed,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::view::NodeView;

use super::cursors::Cursors;
use super::delay::DelayFiles;
use super::dispatch::{CHANNEL_EXPIRED_TIMEOUT, Dispatch};
use super::offset_sync::SYNC_OFFSETS;
use super::persistence::{FLUSH_ALL, FLUSH_FULL_PAGES};
use super::queue_locks::EXPIRE_LOCKS;
use super::recovery::LostTail;
use super::replication::{GIVE_UP_WAITING, REPLICATE, SlaveConnection, Transfer};
use super::retention::CLEAN_UP;
use super::scan::{Scan, ScanWakeUp};
use super::store::{Content, Queue, Record, RecordOffsets, Store, StoredMessage};
use super::timer::{CHECKPOINT, TIMERS, TimerState};
use super::transaction::{OP_BATCH_INTERVAL, OpBuffer};
use super::wire::{SendBackKind, ToBroker};
use super::{BrokerConfig, TransactionConfig, Version};
use crate::clients::{Clients, Expiry};
use crate::{FAIL_OVER, RECALL, REPLAY};

const SYSTEM: &str = "rocketmq";

pub(super) const SCAN: &str = "scan";
const OP_BATCH: &str = "op-batch";
const LEVELS: &str = "levels";

#[derive(Clone, Default, Hash)]
pub(super) struct Disk {
    pub store: Store,
    /// `consumerOffset.json` and `delayOffset.json`.
    pub saved: Cursors,
    pub delays: DelayFiles,
    /// The parked records that an operator has replayed. They stay in their queues all the same.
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
    pub timer: TimerState,
    pub slave_connection: SlaveConnection,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum BrokerRole {
    Master,
    /// A slave takes the master's records and serves pulls. It takes no writes, and runs no checks
    /// and no delays.
    Slave,
    /// A master that the slave has replaced. The operator keeps it out of the cluster.
    Retired,
}

#[derive(Clone, Hash)]
pub struct Broker {
    pub(super) config: Unkeyed<Arc<BrokerConfig>>,
    pub(super) disk: Disk,
    pub(super) memory: Memory,
    /// The next queue of each topic. Producers fill the queues in turn and keep count themselves,
    /// so this outlives the broker's crashes.
    next_queues: Vec<u8>,
    pub(super) role: BrokerRole,
    /// How much of this log the slave was last known to share.
    pub(super) slave_offset: u32,
    /// Up to this offset the slave has records that this broker has lost, in place of its own.
    pub(super) diverged_until: Unkeyed<u32>,
    pub(super) lost: Unkeyed<Option<LostTail>>,
    /// How far each queue has been delivered to each group. A delivery below that is reported as a
    /// repeat.
    pub(super) delivered: Unkeyed<Cursors>,
}

impl Broker {
    /// Adds the master and its slave, whose roles must have no other nodes. The producers must be
    /// in the blueprint already, since at time 0 everything is connected.
    pub fn install(config: &Arc<BrokerConfig>, blueprint: &mut Blueprint) {
        let has_own_role = |group| config.group_of(config.group(group).consumers) == Some(group);
        assert!(config.group_ids().all(has_own_role), "a role is in one consumer group at most");
        let mut memory = Memory { dispatch: Dispatch::connected(config), ..Memory::default() };
        let TransactionConfig { producers, without_route, .. } = &config.transactions;
        for role in producers.iter().filter(|role| !without_route.contains(role)) {
            for producer in blueprint.cast.instances(*role) {
                memory.producers.register(producer, 0);
            }
        }
        memory.slave_connection.is_connected = true;
        let master = Self::new(config, BrokerRole::Master, memory);
        blueprint.add(config.cluster.master.role, master).system = SYSTEM;
        if let Some(node) = config.cluster.slave {
            let slave = Self::new(config, BrokerRole::Slave, Memory::default());
            blueprint.add(node.role, slave).system = SYSTEM;
        }
    }

    fn new(config: &Arc<BrokerConfig>, role: BrokerRole, memory: Memory) -> Self {
        Self {
            config: Unkeyed(config.clone()),
            disk: Disk::default(),
            memory,
            next_queues: vec![0; config.topics.len()],
            role,
            slave_offset: 0,
            diverged_until: Unkeyed(0),
            lost: Unkeyed(None),
            delivered: Unkeyed::default(),
        }
    }

    pub(super) fn is_version_5(&self) -> bool {
        self.config.version == Version::V5
    }

    pub(super) fn is_producer_alive(&self, producer: NodeId) -> bool {
        self.memory.producers.is_alive(producer)
    }

    /// Appends a record, stamped if anything depends on its time, and returns where it is stored.
    pub(super) fn append(
        &mut self,
        queue: Queue,
        content: Content,
        ctx: &mut Ctx,
    ) -> RecordOffsets {
        let needs_timestamp =
            matches!(queue, Queue::Half | Queue::Op | Queue::Level(_) | Queue::Timer);
        let stored_at = if needs_timestamp { ctx.wall() } else { 0 };
        self.write(Record { queue, stored_at, content })
    }

    pub(super) fn write(&mut self, record: Record) -> RecordOffsets {
        let offsets = self.disk.store.append(record);
        if self.config.flushes_synchronously {
            self.disk.store.flush();
        }
        offsets
    }

    /// Appends a message, and hands it to the consumers that are waiting for that queue.
    pub(super) fn put(&mut self, queue: Queue, stored: StoredMessage, ctx: &mut Ctx) {
        self.append(queue, Content::Message(stored), ctx);
        self.answer_held_pulls(queue, ctx);
    }

    pub(super) fn choose_queue(&mut self, topic: &str) -> Queue {
        let topic = self.config.topic_index(topic);
        let next = &mut self.next_queues[usize::from(topic)];
        let id = *next;
        *next = (id + 1) % self.config.topics[usize::from(topic)].queues;
        Queue::Topic { topic, id }
    }

    /// At one instant, jobs run in the order in which they are started here and in
    /// [`Self::start_services`].
    fn start(&mut self, ctx: &mut Ctx) {
        self.load_cursors();
        ctx.every(Job::new(OP_BATCH, OP_BATCH_INTERVAL));
        Self::start_persisting(ctx);
        for group in &self.config.groups {
            ctx.watch(group.consumers);
        }
        self.recover(ctx);
    }

    /// Starts the services that only a master runs.
    pub(super) fn start_services(&mut self, ctx: &mut Ctx) {
        ctx.every(Job::new(LEVELS, 100).first_after(SECOND));
        if self.config.retention.is_some() {
            Self::start_cleaning_up(ctx);
        }
        if let Some(timer) = self.config.timer {
            self.start_timers(timer, ctx);
        }
        let producers = &self.config.transactions.producers;
        if !producers.is_empty() {
            self.schedule_scan(ctx);
        }
        for role in producers {
            ctx.watch(*role);
        }
        if let Some(slave) = self.config.cluster.slave_of(ctx.me) {
            Self::start_replicating(slave, ctx);
        }
    }

    pub(super) fn schedule_scan(&self, ctx: &mut Ctx) {
        ctx.every(Job::new(SCAN, self.config.transactions.check_interval));
    }

    fn run_job(&mut self, job: &'static str, ctx: &mut Ctx) {
        match job {
            SCAN => self.begin_scan(ctx),
            OP_BATCH => self.write_ops_if_due(ctx),
            LEVELS => self.deliver_due_levels(ctx),
            TIMERS => self.run_timers(ctx),
            CHECKPOINT => self.take_checkpoint(),
            CLEAN_UP => self.clean_up(ctx),
            REPLICATE => self.replicate_if_slave_is_up(ctx),
            SYNC_OFFSETS => self.ask_for_offsets(ctx),
            EXPIRE_LOCKS => self.expire_locks(ctx),
            GIVE_UP_WAITING => self.give_up_waiting(ctx),
            FLUSH_FULL_PAGES => self.flush_full_pages(),
            FLUSH_ALL => self.disk.store.flush(),
            _ => self.save_cursors(job),
        }
    }

    fn receive(&mut self, request: &ToBroker, envelope: &Envelope, ctx: &mut Ctx) {
        let from = envelope.from;
        let caller = envelope.caller();
        // A 5.x client also sends a heartbeat on each connection that it opens for a request.
        let is_heartbeat = matches!(request, ToBroker::Heartbeat) || self.is_version_5();
        if is_heartbeat && self.config.transactions.producers.contains(&from.role) {
            self.memory.producers.register(from, ctx.now());
        }
        match request {
            ToBroker::Send { topic, message } => {
                let queue = self.choose_queue(topic);
                self.acknowledge(caller.reply("send-ack", ()), ctx);
                self.put(queue, StoredMessage::new(message.clone(), queue), ctx);
            }
            ToBroker::SendLater { topic, message, time } => {
                let stored = StoredMessage::new(message.clone(), self.choose_queue(topic));
                self.accept_delayed(stored, *time, caller, ctx);
            }
            ToBroker::Half { topic, message, born } => {
                let stored = StoredMessage::new(message.clone(), self.choose_queue(topic));
                self.prepare(StoredMessage { born: *born, ..stored }, caller, ctx);
            }
            ToBroker::End { half, state, from_check } => {
                self.end_transaction(*half, *state, *from_check, ctx)
            }
            ToBroker::Heartbeat => {}
            ToBroker::Join { is_new } => self.join(from, *is_new, ctx),
            ToBroker::Leave => self.consumer_changed(from, PeerChange::Closed, ctx),
            ToBroker::Pull(positions) => self.pull(from, positions, ctx),
            ToBroker::Commit(positions) => self.commit_offsets(self.group_of(from), positions),
            ToBroker::Unlock(queues) => self.unlock(from, queues, ctx),
            ToBroker::SendBack(failed, kind) => {
                self.handle_send_back(self.group_of(from), failed, *kind, ctx);
                let name = if *kind == SendBackKind::PlainSend {
                    "retry-send-ack"
                } else {
                    "send-back-ack"
                };
                ctx.send(caller.reply(name, ()));
            }
        }
        self.replicate_for_held_replies(ctx);
    }

    fn handle_envelope(&mut self, envelope: &Envelope, ctx: &mut Ctx) {
        let is_slave = self.role == BrokerRole::Slave;
        if let Some(request) =
            envelope.get::<ToBroker>().filter(|request| !is_slave || request.only_reads())
        {
            self.receive(request, envelope, ctx);
        } else if let Some(transfer) = envelope.get::<Transfer>().filter(|_| is_slave) {
            self.handle_transfer(transfer, envelope.caller(), ctx);
        } else if let Some(sync) = envelope.get() {
            self.handle_offset_sync(sync, envelope.from, ctx);
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.role, BrokerRole::Master | BrokerRole::Slave)
    }
}

impl Node for Broker {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => self.start(ctx),
            _ if input.action(FAIL_OVER).is_some() => self.fail_over(ctx),
            _ if !self.is_open() => {}
            Input::Job(job) => self.run_job(job, ctx),
            Input::Message(envelope) => self.handle_envelope(envelope, ctx),
            Input::Lost(envelope) => self.deliver_again(envelope, ctx),
            Input::Timer(data) if data.get::<ScanWakeUp>().is_some() => self.continue_scan(ctx),

            Input::Timer(data) if data.get::<Expiry>().is_some() => {
                self.memory.producers.expire(ctx.now());
                self.expire_consumers(ctx);
            }
            Input::Peer(peer, change) if self.config.cluster.is_slave(peer) => {
                self.memory.slave_connection.is_connected &= change != PeerChange::Closed
            }
            Input::Peer(peer, change) if self.config.group_of(peer.role).is_some() => {
                self.consumer_changed(peer, change, ctx)
            }
            Input::Peer(peer, change) => {
                self.memory.producers.peer_changed(peer, change, CHANNEL_EXPIRED_TIMEOUT, ctx);
            }
            Input::Script(_) if self.role == BrokerRole::Master => {
                if let Some(action) = input.action(REPLAY) {
                    self.replay(action, ctx);
                }
                if let Some(action) = input.action(RECALL) {
                    self.recall(action, ctx);
                }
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
        if self.role != BrokerRole::Retired {
            self.finish_transfer(finished, ctx);
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        let has_work = match job {
            _ if !self.is_open() => false,
            REPLICATE => self.can_replicate(peek),
            SYNC_OFFSETS => self.has_stale_offsets(peek),
            OP_BATCH => return self.memory.ops.due_at(),
            LEVELS => return self.next_level_due(peek),
            TIMERS => return self.next_timer_work(peek),
            CLEAN_UP => return self.next_clean_up(peek),
            CHECKPOINT => self.is_checkpoint_stale(),
            SCAN => {
                self.memory.scan.is_none()
                    && (self.has_unread(Queue::Half) || self.has_unread(Queue::Op))
            }
            FLUSH_FULL_PAGES => self.has_full_pages(),
            FLUSH_ALL => self.disk.store.unflushed() > 0,
            _ => self.unsaved_cursors(job).next().is_some(),
        };
        has_work.then_some(0)
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let cluster = &self.config.cluster;
        let is_master = cluster.master_at(peek.now) == peek.me;
        let was_master = cluster.master == peek.me;
        if is_master && self.role == BrokerRole::Master {
            self.add_panels(view, peek);
            view.title = (!was_master).then_some("title.new-master");
        } else if was_master && !is_master {
            view.title = Some("title.old-master");
        }
        self.add_log_panel(view, peek);
    }
}
