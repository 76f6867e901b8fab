//! What a broker does about a loss: it starts with a shorter log, takes back what its slave has, or is replaced by it.

use super::Broker;
use super::broker::Post;
use super::dispatch::Dispatch;
use super::replication::{SLAVE_TIMEOUT, Transfer};
use super::route::{SLAVE, has_slave, master};
use super::store::{Queue, Record};
use crate::cast::{OrderId, Role};
use crate::kernel::{Caller, Ctx, Finished, Locals, Loss, Message, Routine, Step};

/// For the story: what the last failure took.
#[derive(Clone, Copy)]
pub(super) struct Lost {
    loss: Loss,
    records: u32,
    first_order: Option<OrderId>,
}

/// Asks the slave for its log from this offset on.
#[derive(Clone, Copy, Hash)]
pub(super) struct Fetch(u32);

impl Broker {
    /// The page cache outlives a process, but not the power.
    pub(super) fn lose_records(&mut self, loss: Loss) {
        let store = &mut self.disk.store;
        let kept = match loss {
            Loss::Memory => return,
            Loss::Power => store.log_end() - store.unflushed(),
            Loss::Disk => 0,
        };
        if let records @ 1.. = store.log_end() - kept {
            *self.lost = Some(Lost { loss, records, first_order: store.log_from(kept).find_map(Record::order) });
        }
        store.truncate(kept);
        self.delivered.clear();
        self.slave_may_be_ahead = kept <= self.copied;
        self.copied = self.copied.min(kept);
    }

    pub(super) fn recover(&mut self, ctx: &mut Ctx) {
        if let Some(Lost { loss, records, first_order }) = self.lost.take() {
            let key = if loss == Loss::Disk { "rocketmq.lost-disk" } else { "rocketmq.lost-tail" };
            ctx.about(first_order).tell(key).with("records", records);
        }
        if master(self.group.broker, ctx) != ctx.me {
            self.post = if ctx.me == SLAVE { Post::Slave } else { Post::Retired };
        } else if self.slave_may_be_ahead && ctx.me != SLAVE && has_slave(self.group.broker, ctx.scenario()) {
            self.post = Post::Restoring;
            ctx.start(&RESTORE, Locals::of(Fetch(self.disk.store.log_end())));
        } else {
            self.open(ctx);
        }
    }

    pub(super) fn give_back(&self, Fetch(first): Fetch, master: Caller, ctx: &mut Ctx) {
        let transfer = self.transfer_from(first, &self.memory.cursors);
        let (records, order) = (transfer.records.len(), transfer.records.iter().find_map(Record::order));
        let telling = ctx.about(order).send(master.reply("restored", transfer));
        (records > 0).then(|| telling.tell("replica.restored").with("records", records));
    }

    /// If the slave could not be asked, the master opens with what it has.
    pub(super) fn finish_restoring(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if !finished.is(&RESTORE) || self.post != Post::Restoring {
            return;
        }
        if let Some(transfer) = finished.locals.find::<Transfer>().filter(|transfer| !transfer.records.is_empty()) {
            self.take_transfer(transfer, ctx);
            self.disk.store.flush();
            self.copied = self.disk.store.log_end();
            self.take_over_timers();
        }
        self.open(ctx.about(None));
    }

    /// Another broker's wheel holds good only as far as its checkpoint.
    fn take_over_timers(&mut self) {
        self.disk.delays.wheel.crash(Loss::Power, self.disk.store.end(Queue::Timer));
    }

    pub(super) fn fail_over(&mut self, ctx: &mut Ctx) {
        if ctx.me != SLAVE && master(self.group.broker, ctx) == SLAVE {
            self.post = Post::Retired;
        } else if self.post == Post::Slave {
            ctx.tell("replica.promoted");
            self.memory.dispatch = Dispatch::default();
            self.open(ctx);
        }
    }

    fn open(&mut self, ctx: &mut Ctx) {
        if self.post == Post::Slave {
            self.take_over_timers();
        }
        (self.post, self.slave_may_be_ahead) = (Post::Master, false);
        self.start_services(ctx);
    }
}

static RESTORE: Routine = Routine {
    name: "restore",
    role: Role::Broker,
    steps: &[Step::plain("fetch", |scope| {
        let request = Message::new("restore", SLAVE, scope.var::<Fetch>()).over_connection();
        scope.call(request, Some(SLAVE_TIMEOUT));
    })
    .then(|scope| scope.set(scope.reply::<Transfer>()))],
};
