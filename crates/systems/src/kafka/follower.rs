//! A follower: it fetches what the leader has beyond its own logs, after cutting off what the leader
//! does not have.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Envelope, Peek};
use halfwheel_sim::trace::NodeStatus;

use super::group::Group;
use super::offsets::GroupOffsets;
use super::{Event, Leader, LogEntry};

pub(super) const FOLLOW: &str = "follow";

/// How far a replica has got. A follower sends this as its fetch.
#[derive(Clone, PartialEq, Hash)]
pub(super) struct Progress {
    pub epoch: usize,
    /// For each partition, where each leader epoch after the first began, and where the log ends.
    pub logs: Vec<(Vec<u32>, u32)>,
    pub changes: u32,
}

/// The leader's answer to a fetch.
#[derive(Clone, Hash)]
pub(super) struct Transfer {
    /// The fetch that this answers. An answer to an earlier one is ignored.
    pub asked: Progress,
    pub logs: Vec<LogTransfer>,
    /// What the real `__consumer_offsets` would replay to.
    pub groups: (Vec<Group>, GroupOffsets),
    pub replayed: Vec<(&'static str, u32)>,
    pub changes: u32,
}

#[derive(Clone, Hash)]
pub(super) struct LogTransfer {
    /// The offset up to which the two logs agree.
    pub first: u32,
    pub entries: Vec<LogEntry>,
    pub cuts: Vec<u32>,
    pub high_watermark: u32,
}

impl Leader {
    pub(super) fn progress(&self) -> Progress {
        let cluster = self.cluster.as_ref();
        Progress {
            epoch: cluster
                .and_then(|cluster| cluster.metadata)
                .map_or(0, |metadata| metadata.epoch),
            logs: self
                .partitions
                .iter()
                .map(|replica| (replica.cuts.clone(), replica.log.end()))
                .collect(),
            changes: cluster.map_or(0, |cluster| cluster.changes),
        }
    }

    /// The broker that this one follows.
    fn leader(&self) -> Option<NodeId> {
        let cluster = self.cluster.as_ref().filter(|cluster| !cluster.is_leader())?;
        Some(cluster.config.brokers.instance(cluster.metadata?.leader?))
    }

    /// Whether the leader is there, and has no fetch of this follower's to answer or on its way back.
    pub(super) fn needs_to_fetch(&self, peek: &Peek) -> bool {
        let leader = self.leader().filter(|leader| peek.status(*leader) == NodeStatus::Up);
        let theirs = leader.and_then(|leader| peek.reachable::<Self>(leader)?.cluster.as_ref());
        theirs.is_some_and(|theirs| {
            theirs.is_leader() && theirs.replication.awaits_fetch(peek.me.instance)
        })
    }

    pub(super) fn fetch_from_leader(&self, ctx: &mut Ctx) {
        if let Some(leader) = self.leader() {
            ctx.about(None)
                .send(Envelope::new("replica-fetch", leader, self.progress()).housekeeping());
        }
    }

    pub(super) fn apply_transfer(&mut self, transfer: &Transfer, ctx: &mut Ctx) {
        if self.leader().is_none() || transfer.asked != self.progress() {
            return;
        }
        for (replica, LogTransfer { first, entries, cuts, high_watermark }) in
            self.partitions.iter_mut().zip(&transfer.logs)
        {
            for offset in *first..replica.log.end() {
                if let LogEntry::Record(record) = &replica.log.entries()[offset] {
                    ctx.about(record.payload.key()).emit(&Event::RecordTruncated);
                }
            }
            replica.truncate(*first);
            replica.cuts.clone_from(cuts);
            for entry in entries {
                replica.log.apply(entry.clone());
            }
            replica.log.advance_high_watermark(*high_watermark);
        }
        (self.groups, self.offsets) = transfer.groups.clone();
        self.replayed.clone_from(&transfer.replayed);
        if let Some(cluster) = &mut self.cluster {
            cluster.changes = transfer.changes;
        }
        self.fetch_from_leader(ctx);
    }
}
