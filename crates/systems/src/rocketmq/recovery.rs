//! What a broker does about a loss: it starts with a shorter log, or is replaced by its slave.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Loss};

use super::broker::BrokerRole;
use super::dispatch::Dispatch;
use super::store::{Queue, Record};
use super::{Broker, Event};

/// What the last failure took, kept to be reported at the next start.
#[derive(Clone, Copy)]
pub(super) struct LostTail {
    loss: Loss,
    records: u32,
    first_key: Option<EntityId>,
}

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
        if kept < self.slave_offset {
            *self.diverged_until = self.slave_offset;
        }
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
            if self.role == BrokerRole::Slave {
                self.start_offset_sync(ctx);
            }
        } else {
            self.open(ctx);
        }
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

        self.start_services(ctx);
    }
}
