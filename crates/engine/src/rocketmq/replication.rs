//! Copying the commit log to a slave, and the replies that wait for that.

use super::Broker;
use super::broker::Cursors;
use super::later::DelayFiles;
use super::route::{SLAVE, has_slave};
use super::settings::{REPLICATION, Replication, is_version_5};
use super::store::{Queue, Record};
use super::timer_wheel::Pointers;
use crate::cast::Role;
use crate::collections::Map;
use crate::kernel::{Caller, Ctx, Finished, Job, Locals, Message, Peek, Routine, Step};
use crate::time::{Millis, SECOND};
use crate::trace::Telling;

pub(super) const REPLICATE: &str = "replicate";
pub(super) const GIVE_UP_WAITING: &str = "slave-timeout";

/// The master's transfer thread looks for new records this often, unless a waiting send wakes it.
const TRANSFER_INTERVAL: Millis = 100;
/// `slaveTimeout`
pub(super) const SLAVE_TIMEOUT: Millis = 3 * SECOND;

/// The log from one offset to its end, and the files that say how far it has been read.
#[derive(Clone, Hash)]
pub(super) struct Transfer {
    first: u32,
    pub records: Vec<Record>,
    cursors: Cursors,
    delays: DelayFiles,
    replayed: Map<(Queue, u32), ()>,
}

/// The slave's answer: the end of its log.
#[derive(Clone, Copy, Hash)]
struct Copied(u32);

#[derive(Clone, Hash)]
struct HeldReply {
    reply: Message,
    until: Millis,
    /// Its record is in the transfer that is under way.
    is_sent: bool,
}

/// The master's connection to its slave.
#[derive(Clone, Default, Hash)]
pub(super) struct Link {
    /// Without it, the slave may have lost some of what it had.
    pub is_connected: bool,
    is_busy: bool,
    sent_progress: (Cursors, Pointers),
    held: Vec<HeldReply>,
}

impl Broker {
    pub(super) fn start_replicating(ctx: &mut Ctx) {
        ctx.every(Job::new(REPLICATE, TRANSFER_INTERVAL));
        ctx.watch(SLAVE.role);
    }

    fn waits_for_slave(&self, ctx: &Ctx) -> bool {
        ctx.me != SLAVE && ctx.get(&REPLICATION) == Replication::Sync && has_slave(self.group.broker, ctx.scenario())
    }

    /// 4.x answers `SLAVE_NOT_AVAILABLE` at once, where 5.x waits in vain.
    pub(super) fn lacks_slave(&self, ctx: &Ctx) -> bool {
        self.waits_for_slave(ctx) && !self.memory.link.is_connected && !is_version_5(ctx.scenario())
    }

    /// Answers a send whose record is stored in this turn.
    pub(super) fn acknowledge<'c>(&mut self, reply: Message, ctx: &'c mut Ctx) -> Telling<'c> {
        if self.lacks_slave(ctx) {
            ctx.send(reply).tell("replica.not-available");
        } else if self.waits_for_slave(ctx) {
            self.memory.link.held.push(HeldReply { reply, until: ctx.now() + SLAVE_TIMEOUT, is_sent: false });
            self.time_held_replies(ctx);
        } else {
            return ctx.send(reply);
        }
        Telling(None)
    }

    fn time_held_replies(&self, ctx: &mut Ctx) {
        ctx.alarm(GIVE_UP_WAITING, self.memory.link.held.first().map(|held| held.until));
    }

    /// `FLUSH_SLAVE_TIMEOUT` is not sent, since the client's own 3 s always run out first.
    pub(super) fn give_up_waiting(&mut self, ctx: &mut Ctx) {
        let held = &mut self.memory.link.held;
        for overdue in held.drain(..held.partition_point(|held| held.until <= ctx.now())) {
            ctx.about(overdue.reply.order()).tell("replica.timeout");
        }
        self.time_held_replies(ctx);
    }

    fn slave_is_behind(&self) -> bool {
        let Link { is_connected, sent_progress: (cursors, pointers), .. } = &self.memory.link;
        !is_connected
            || self.copied < self.disk.store.log_end()
            || (cursors, pointers) != (&self.disk.saved, &self.disk.delays.wheel.checkpoint)
    }

    pub(super) fn can_replicate(&self, peek: &Peek) -> bool {
        !self.memory.link.is_busy && self.slave_is_behind() && peek.reachable::<Self>(SLAVE).is_some()
    }

    pub(super) fn replicate_for_held_replies(&mut self, ctx: &mut Ctx) {
        if self.memory.link.held.last().is_some_and(|held| !held.is_sent) {
            self.replicate(ctx);
        }
    }

    pub(super) fn replicate(&mut self, ctx: &mut Ctx) {
        if self.memory.link.is_busy || !self.slave_is_behind() {
            return;
        }
        let transfer = self.transfer_from(self.copied, &self.disk.saved);
        let link = &mut self.memory.link;
        (link.is_busy, link.sent_progress) = (true, (transfer.cursors.clone(), transfer.delays.wheel.checkpoint));
        link.held.iter_mut().for_each(|held| held.is_sent = true);
        ctx.about(transfer.records.iter().find_map(Record::order)).start(&TRANSFER, Locals::of(transfer));
    }

    pub(super) fn transfer_from(&self, first: u32, cursors: &Cursors) -> Transfer {
        let (delays, replayed) = (self.disk.delays.clone(), self.disk.replayed.clone());
        Transfer {
            first,
            records: self.disk.store.log_from(first).cloned().collect(),
            cursors: cursors.clone(),
            delays,
            replayed,
        }
    }

    /// Makes this log the same as the sender's, unless that would leave a gap.
    pub(super) fn take_transfer(&mut self, transfer: &Transfer, ctx: &mut Ctx) {
        if transfer.first > self.disk.store.log_end() {
            return;
        }
        let end = transfer.first + transfer.records.len() as u32;
        if self.disk.store.log_end() > end {
            ctx.tell("replica.overwritten");
        }
        self.disk.store.truncate(transfer.first);
        transfer.records.iter().for_each(|record| _ = self.write(record.clone(), ctx));
        (self.disk.delays, self.disk.replayed) = (transfer.delays.clone(), transfer.replayed.clone());
        for queue in
            self.memory.cursors.iter().chain(transfer.cursors.iter()).map(|(queue, _)| *queue).collect::<Vec<_>>()
        {
            let furthest = self.cursor(queue).max(transfer.cursors.get(&queue).copied().unwrap_or(0));
            self.memory.cursors.insert(queue, furthest.min(self.disk.store.end(queue)));
        }
    }

    /// The slave's side.
    pub(super) fn follow(&mut self, transfer: &Transfer, master: Caller, ctx: &mut Ctx) {
        self.take_transfer(transfer, ctx);
        ctx.send(master.reply("replicated", Copied(self.disk.store.log_end())));
        transfer.records.iter().for_each(|record| self.serve(record.queue, ctx));
    }

    pub(super) fn finish_transfer(&mut self, finished: &Finished, ctx: &mut Ctx) {
        let Some(transfer) = finished.locals.find::<Transfer>().filter(|_| finished.is(&TRANSFER)) else { return };
        let (link, answer) = (&mut self.memory.link, finished.locals.find::<Copied>());
        (link.is_busy, link.is_connected) = (false, answer.is_some());
        let Some(&Copied(copied)) = answer else { return };
        self.copied = copied;
        if copied < transfer.first {
            return self.replicate(ctx);
        }
        for held in link.held.drain(..link.held.partition_point(|held| held.is_sent)) {
            ctx.send(held.reply).tell("replica.acknowledged");
        }
        self.time_held_replies(ctx);
        self.replicate_for_held_replies(ctx);
    }
}

static TRANSFER: Routine = Routine {
    name: "replicate",
    role: Role::Broker,
    steps: &[Step::plain("transfer", |scope| {
        let transfer: Transfer = scope.var();
        let is_news = transfer.records.iter().any(|record| record.order().is_some());
        let key =
            if scope.get(&REPLICATION) == Replication::Sync { "replica.copy-first" } else { "replica.copy-later" };
        let telling = scope.call(Message::new("replicate", SLAVE, transfer).over_connection(), None);
        is_news.then(|| telling.tell(key));
    })
    .then(|scope| scope.set(scope.reply::<Copied>()))],
};
