//! The committed and pending offsets that the group coordinator derives from `__consumer_offsets`.

use halfwheel_sim::collections::Map;

use super::wire::ProducerId;
use super::{Name, OffsetCommit, TransactionResult};

/// An OffsetFetch request. The response is an `Option<u64>`, which is empty for
/// `UNSTABLE_OFFSET_COMMIT`.
#[derive(Clone, Hash)]
pub struct FetchOffset {
    pub group: Name,
    pub partition: Name,
}

#[derive(Clone, Default, Hash)]
pub struct GroupOffsets {
    /// For each group and partition: where its last commit is in the log, and the committed offset.
    committed: Map<(Name, Name), (u32, u64)>,
    /// The commits that wait for their transaction's marker, each with where it is in the log.
    pending: Vec<(ProducerId, u32, OffsetCommit)>,
}

impl GroupOffsets {
    /// The commit that was written last wins, whichever transaction ended last.
    pub(super) fn commit(&mut self, written_at: u32, commit: &OffsetCommit) {
        let known = self.committed.get_or_default((commit.group.clone(), commit.partition.clone()));
        if written_at >= known.0 {
            *known = (written_at, commit.offset);
        }
    }

    pub(super) fn add_pending(
        &mut self,
        producer: ProducerId,
        written_at: u32,
        commit: &OffsetCommit,
    ) {
        self.pending.push((producer, written_at, commit.clone()));
    }

    pub(super) fn end_transaction(&mut self, producer: ProducerId, result: TransactionResult) {
        for (owner, written_at, commit) in std::mem::take(&mut self.pending) {
            if owner != producer {
                self.pending.push((owner, written_at, commit));
            } else if result == TransactionResult::Commit {
                self.commit(written_at, &commit);
            }
        }
    }

    /// Moves back the offsets of a partition that has been cut at `end`. A real consumer works this
    /// out from the leader epoch kept with the offset.
    pub(super) fn truncate_to(&mut self, partition: &Name, end: u64) {
        let beyond =
            self.committed().filter(|commit| commit.partition == *partition && commit.offset > end);
        for OffsetCommit { group, partition, .. } in beyond.collect::<Vec<_>>() {
            self.committed.get_or_default((group, partition)).1 = end;
        }
    }

    /// A group that has committed nothing starts at the beginning.
    pub fn get(&self, group: &Name, partition: &Name) -> u64 {
        self.committed.get(&(group.clone(), partition.clone())).map_or(0, |(_, offset)| *offset)
    }

    pub fn fetch(&self, FetchOffset { group, partition }: &FetchOffset) -> Option<u64> {
        let unstable =
            self.pending().any(|commit| (&commit.group, &commit.partition) == (group, partition));
        (!unstable).then(|| self.get(group, partition))
    }

    /// The committed offsets, sorted by group and then partition.
    pub fn committed(&self) -> impl Iterator<Item = OffsetCommit> {
        self.committed.iter().cloned().map(|((group, partition), (_, offset))| OffsetCommit {
            group,
            partition,
            offset,
        })
    }

    pub fn pending(&self) -> impl Iterator<Item = &OffsetCommit> {
        self.pending.iter().map(|(_, _, commit)| commit)
    }
}
