//! Copying the commit log to a slave, and the replies that wait for that.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Caller, Ctx, Envelope, Finished, Job, Locals, Peek, Routine, Step};
use halfwheel_sim::time::{Millis, SECOND};

use super::delay::DelayFiles;
use super::store::{Queue, Record};
use super::timer_wheel::Pointers;
use super::{Broker, Event};

pub(super) const REPLICATE: &str = "replicate";
pub(super) const GIVE_UP_WAITING: &str = "slave-timeout";

/// The master's transfer thread looks for new records this often, unless a waiting send wakes it.
const TRANSFER_INTERVAL: Millis = 100;
/// `slaveTimeout`
const SLAVE_TIMEOUT: Millis = 3 * SECOND;
/// `haHousekeepingInterval`: the master drops a connection that has been silent for this long.
const SILENCE_ALLOWED: Millis = 20 * SECOND;

/// The log from one offset to its end, and what the broker keeps about delayed messages.
#[derive(Clone, Hash)]
pub(super) struct Transfer {
    first: u32,
    pub records: Vec<Record>,
    delays: DelayFiles,
    replayed: Map<(Queue, u32), ()>,
}

/// The slave's reply to a transfer: the end of its log.
#[derive(Clone, Copy, Hash)]
struct SlaveOffset(u32);

/// A reply to a producer that waits until the slave has its record.
#[derive(Clone, Hash)]
struct HeldReply {
    reply: Envelope,
    until: Millis,
    /// The end of the log with the record in it, once the turn that stores it has got that far.
    log_end: Option<u32>,
}

/// The master's connection to its slave.
#[derive(Clone, Default, Hash)]
pub(super) struct SlaveConnection {
    /// Whether the connection is up. While it is not, the slave may have lost some of what it had.
    pub is_connected: bool,
    is_busy: bool,
    /// The timer checkpoint that went with the last transfer.
    sent_checkpoint: Pointers,
    held: Vec<HeldReply>,
}

impl Broker {
    pub(super) fn start_replicating(slave: NodeId, ctx: &mut Ctx) {
        ctx.every(Job::new(REPLICATE, TRANSFER_INTERVAL));
        ctx.watch(slave.role);
    }

    fn waits_for_slave(&self, ctx: &Ctx) -> bool {
        self.config.replicates_synchronously && self.config.cluster.slave_of(ctx.me).is_some()
    }

    /// Whether a send is answered with `SLAVE_NOT_AVAILABLE`. 4.x does that at once, where 5.x
    /// waits in vain.
    pub(super) fn lacks_slave(&self, ctx: &Ctx) -> bool {
        self.waits_for_slave(ctx)
            && !self.memory.slave_connection.is_connected
            && !self.is_version_5()
    }

    /// Answers a send whose record is stored in this turn. Returns whether `SEND_OK` went out at
    /// once.
    pub(super) fn acknowledge(&mut self, reply: Envelope, ctx: &mut Ctx) -> bool {
        if !self.waits_for_slave(ctx) {
            ctx.send(reply);
            return true;
        }
        if self.lacks_slave(ctx) {
            ctx.send(reply);
            ctx.annotate(&Event::SlaveNotAvailable);
        } else {
            let until = ctx.now() + SLAVE_TIMEOUT;
            self.memory.slave_connection.held.push(HeldReply { reply, until, log_end: None });
            self.set_slave_timeout(ctx);
        }
        false
    }

    fn set_slave_timeout(&self, ctx: &mut Ctx) {
        ctx.alarm(
            GIVE_UP_WAITING,
            self.memory.slave_connection.held.first().map(|held| held.until),
        );
    }

    /// Drops the replies that have waited too long. `FLUSH_SLAVE_TIMEOUT` is not sent, since the
    /// client's own 3 s always run out first.
    pub(super) fn give_up_waiting(&mut self, ctx: &mut Ctx) {
        let held = &mut self.memory.slave_connection.held;
        for overdue in held.drain(..held.partition_point(|held| held.until <= ctx.now())) {
            ctx.about(overdue.reply.entity()).emit(&Event::SlaveTimedOut);
        }
        self.set_slave_timeout(ctx);
    }

    fn slave_is_behind(&self) -> bool {
        let SlaveConnection { is_connected, sent_checkpoint, .. } = &self.memory.slave_connection;
        !is_connected
            || self.slave_offset < self.disk.store.log_end()
            || *sent_checkpoint != self.disk.delays.wheel.checkpoint
    }

    pub(super) fn can_replicate(&self, peek: &Peek) -> bool {
        let is_reachable = |slave| peek.reachable::<Self>(slave).is_some();
        !self.memory.slave_connection.is_busy
            && self.slave_is_behind()
            && self.config.cluster.slave.is_some_and(is_reachable)
    }

    /// Answers the sends that the slave's offset covers, and transfers the records of the rest. The
    /// master compares only offsets, and never the records at them.
    pub(super) fn replicate_for_held_replies(&mut self, ctx: &mut Ctx) {
        let connection = &mut self.memory.slave_connection;
        if connection.held.is_empty() {
            return;
        }
        for held in connection.held.iter_mut().rev().take_while(|held| held.log_end.is_none()) {
            held.log_end = Some(self.disk.store.log_end());
        }
        let reached = connection.is_connected.then_some(self.slave_offset);
        for held in
            connection.held.drain(..connection.held.partition_point(|held| held.log_end <= reached))
        {
            ctx.send(held.reply);
            let is_missing = held.log_end <= Some(*self.diverged_until);
            ctx.annotate(&if is_missing { Event::SlaveAhead } else { Event::SlaveAcknowledged });
        }
        let has_waiting = !connection.held.is_empty();
        self.set_slave_timeout(ctx);
        if has_waiting {
            self.replicate(ctx);
        }
    }

    pub(super) fn replicate_if_slave_is_up(&mut self, ctx: &mut Ctx) {
        if self.config.cluster.slave.is_some_and(|slave| ctx.first_up(slave.role).is_some()) {
            self.replicate(ctx);
        }
    }

    fn replicate(&mut self, ctx: &mut Ctx) {
        let Some(slave) = self.config.cluster.slave else { return };
        if self.memory.slave_connection.is_busy || !self.slave_is_behind() {
            return;
        }
        let transfer = Transfer {
            first: self.slave_offset,
            records: self.disk.store.log_from(self.slave_offset).cloned().collect(),
            delays: self.disk.delays.clone(),
            replayed: self.disk.replayed.clone(),
        };
        let connection = &mut self.memory.slave_connection;
        connection.is_busy = true;
        connection.sent_checkpoint = transfer.delays.wheel.checkpoint;
        ctx.about(transfer.records.iter().find_map(Record::key));
        ctx.start(&TRANSFER, Locals::of(transfer).and(slave));
    }

    /// Appends what lies past the end of this log, unless that would leave a gap. Outside controller
    /// mode a slave never cuts its log, even if the master has lost some of it.
    fn apply_transfer(&mut self, transfer: &Transfer) {
        let Some(known) = self.disk.store.log_end().checked_sub(transfer.first) else { return };
        let Some(new) = transfer.records.get(known as usize..) else { return };
        for record in new {
            self.write(record.clone());
        }
        self.disk.delays = transfer.delays.clone();
        self.disk.replayed = transfer.replayed.clone();
    }

    /// Applies a transfer on the slave, acknowledges it, and answers the pulls that it satisfies.
    pub(super) fn handle_transfer(&mut self, transfer: &Transfer, master: Caller, ctx: &mut Ctx) {
        self.apply_transfer(transfer);
        ctx.send(master.reply("replicated", SlaveOffset(self.disk.store.log_end())));
        for record in &transfer.records {
            self.answer_held_pulls(record.queue, ctx);
        }
    }

    pub(super) fn finish_transfer(&mut self, finished: &Finished, ctx: &mut Ctx) {
        let Some(transfer) = finished.locals.find::<Transfer>().filter(|_| finished.is(&TRANSFER))
        else {
            return;
        };
        let connection = &mut self.memory.slave_connection;
        let reply = finished.locals.find::<SlaveOffset>();
        connection.is_busy = false;
        connection.is_connected = reply.is_some();
        let Some(&SlaveOffset(slave_offset)) = reply else { return };
        self.slave_offset = slave_offset;
        if slave_offset < transfer.first {
            *self.diverged_until = slave_offset.min(*self.diverged_until);
            return self.replicate(ctx);
        }
        self.replicate_for_held_replies(ctx);
    }
}

static TRANSFER: Routine = Routine {
    name: "replicate",
    steps: &[Step::plain("transfer", |scope| {
        let transfer: Transfer = scope.var();
        let diverged = scope.node::<Broker>().diverged_until.saturating_sub(transfer.first);
        let has_messages =
            transfer.records.iter().skip(diverged as usize).any(|record| record.key().is_some());
        let is_synchronous = scope.node::<Broker>().config.replicates_synchronously;
        scope.call(
            Envelope::new("replicate", scope.var(), transfer).over_connection(),
            Some(SILENCE_ALLOWED),
        );
        if has_messages {
            scope.annotate(&Event::Replicating { is_synchronous });
        }
    })
    .then(|scope| scope.set(scope.reply::<SlaveOffset>()))],
};
