//! What a broker does about a loss: it starts with a shorter log, takes back what its slave has, or
//! is replaced by it.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Caller, Ctx, Envelope, Finished, Locals, Loss, Routine, Step};

use super::broker::BrokerRole;
use super::dispatch::Dispatch;
use super::replication::{SLAVE_TIMEOUT, Transfer};
use super::store::{Queue, Record};
use super::{Broker, Event};

/// What the last failure took, kept to be reported at the next start.
#[derive(Clone, Copy)]
pub(super) struct LostTail {
    loss: Loss,
    records: u32,
    first_key: Option<EntityId>,
}

/// A master's request for its slave's log from this offset on.
#[derive(Clone, Copy, Hash)]
pub(super) struct RestoreRequest(u32);

impl Broker {
    /// Cuts off what a failure takes of the log. The page cache outlives a process, but not the
    /// power.
    pub(super) fn lose_records(&mut self, loss: Loss) {
        let store = &mut self.disk.store;
        let kept = match loss {
            Loss::Memory => return,
            Loss::Power => store.log_end() - store.unflushed(),
            Loss::Disk => 0,
        };
        if let records @ 1.. = store.log_end() - kept {
            *self.lost = Some(LostTail {
                loss,
                records,
                first_key: store.log_from(kept).find_map(Record::key),
            });
        }
        store.truncate(kept);
        self.delivered.clear();
        self.slave_may_be_ahead = kept <= self.slave_offset;
        self.slave_offset = self.slave_offset.min(kept);
    }

    /// Reports what was lost, and chooses the role in which the broker starts.
    pub(super) fn recover(&mut self, ctx: &mut Ctx) {
        if let Some(LostTail { loss, records, first_key }) = self.lost.take() {
            ctx.about(first_key).emit(&Event::RecordsLost { loss, records });
        }
        let cluster = self.config.cluster;
        if cluster.master_at(ctx.now()) != ctx.me {
            self.role =
                if cluster.is_slave(ctx.me) { BrokerRole::Slave } else { BrokerRole::Retired };
        } else if self.slave_may_be_ahead
            && let Some(slave) = cluster.slave_of(ctx.me)
        {
            self.role = BrokerRole::Restoring;
            ctx.start(&RESTORE, Locals::of(RestoreRequest(self.disk.store.log_end())).and(slave));
        } else {
            self.open(ctx);
        }
    }

    pub(super) fn serve_restore(
        &self,
        RestoreRequest(first): RestoreRequest,
        master: Caller,
        ctx: &mut Ctx,
    ) {
        let transfer = self.transfer_from(first, &self.memory.cursors);
        let records = transfer.records.len();
        let key = transfer.records.iter().find_map(Record::key);
        ctx.about(key).send(master.reply("restored", transfer));
        if records > 0 {
            ctx.annotate(&Event::RestoredFromSlave { records });
        }
    }

    /// If the slave could not be asked, the master opens with what it has.
    pub(super) fn finish_restoring(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if !finished.is(&RESTORE) || self.role != BrokerRole::Restoring {
            return;
        }
        if let Some(transfer) =
            finished.locals.find::<Transfer>().filter(|transfer| !transfer.records.is_empty())
        {
            self.apply_transfer(transfer, ctx);
            self.disk.store.flush();
            self.slave_offset = self.disk.store.log_end();
            self.take_over_timers();
        }
        self.open(ctx.about(None));
    }

    /// Another broker's wheel holds good only as far as its checkpoint.
    fn take_over_timers(&mut self) {
        self.disk.delays.wheel.crash(Loss::Power, self.disk.store.end(Queue::Timer));
    }

    pub(super) fn fail_over(&mut self, ctx: &mut Ctx) {
        let cluster = self.config.cluster;
        if ctx.me == cluster.master && cluster.master_at(ctx.now()) != ctx.me {
            self.role = BrokerRole::Retired;
        } else if self.role == BrokerRole::Slave {
            ctx.emit(&Event::SlavePromoted);
            self.memory.dispatch = Dispatch::default();
            self.open(ctx);
        }
    }

    fn open(&mut self, ctx: &mut Ctx) {
        if self.role == BrokerRole::Slave {
            self.take_over_timers();
        }
        self.role = BrokerRole::Master;
        self.slave_may_be_ahead = false;
        self.start_services(ctx);
    }
}

static RESTORE: Routine = Routine {
    name: "restore",
    steps: &[Step::plain("fetch", |scope| {
        let request =
            Envelope::new("restore", scope.var(), scope.var::<RestoreRequest>()).over_connection();
        scope.call(request, Some(SLAVE_TIMEOUT));
    })
    .then(|scope| scope.set(scope.reply::<Transfer>()))],
};
