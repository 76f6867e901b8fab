//! The slave's copy of the master's offsets, after `SlaveSynchronize`. It is apart from the log, and far
//! behind it, so whoever starts from a slave's offsets repeats some work.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Envelope, Job, Peek};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};

use super::broker::BrokerRole;
use super::cursors::{Cursors, Reader};
use super::{Broker, Event};

pub(super) const SYNC_OFFSETS: &str = "sync-offsets";

#[derive(Hash)]
pub(super) enum OffsetSync {
    Request,
    Reply(Cursors),
}

impl Broker {
    fn sync_interval(&self) -> Millis {
        if self.is_version_5() { MINUTE } else { 10 * SECOND }
    }

    pub(super) fn start_offset_sync(&self, ctx: &mut Ctx) {
        let job = Job::new(SYNC_OFFSETS, self.sync_interval())
            .watching(self.config.cluster.master.role)
            .in_background();
        ctx.every(if self.is_version_5() { job } else { job.first_after(3 * SECOND) });
    }

    /// The offsets of the master's that differ from this broker's, as far as this log goes.
    fn changed_offsets(&self, theirs: &Cursors) -> impl Iterator<Item = (Reader, u32)> {
        let within_log = theirs
            .iter()
            .map(|&(reader, offset)| (reader, offset.min(self.disk.store.end(reader.queue))));
        within_log.filter(|(reader, offset)| *offset != self.offset_of(*reader))
    }

    pub(super) fn has_stale_offsets(&self, peek: &Peek) -> bool {
        let master = peek
            .reachable::<Self>(self.config.cluster.master)
            .filter(|_| self.role == BrokerRole::Slave);
        master.is_some_and(|master| self.changed_offsets(&master.memory.cursors).next().is_some())
    }

    pub(super) fn ask_for_offsets(&self, ctx: &mut Ctx) {
        if self.role == BrokerRole::Slave {
            ctx.send(
                Envelope::new("sync-offsets", self.config.cluster.master, OffsetSync::Request)
                    .housekeeping(),
            );
        }
    }

    pub(super) fn handle_offset_sync(&mut self, sync: &OffsetSync, from: NodeId, ctx: &mut Ctx) {
        match sync {
            OffsetSync::Request => {
                let reply = OffsetSync::Reply(self.memory.cursors.clone());
                ctx.send(Envelope::new("sync-offsets", from, reply).housekeeping());
            }
            OffsetSync::Reply(theirs) if self.role == BrokerRole::Slave => {
                let changed: Vec<_> = self.changed_offsets(theirs).collect();
                if !changed.is_empty() {
                    ctx.emit(&Event::OffsetsCopied { every: self.sync_interval() });
                }
                for (reader, offset) in changed {
                    self.move_cursor(reader, offset);
                    self.disk.saved.insert(reader, offset);
                }
            }
            OffsetSync::Reply(_) => {}
        }
    }
}
