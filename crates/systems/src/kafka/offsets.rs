//! The group coordinator's reading of `__consumer_offsets`.

use halfwheel_sim::collections::Map;

use super::wire::ProducerId;
use super::{Name, OffsetCommit, TransactionResult};

/// OffsetFetch. The answer is an `Option<u64>`, which is empty for `UNSTABLE_OFFSET_COMMIT`.
#[derive(Clone, Hash)]
pub struct FetchOffset {
    pub group: Name,
    pub partition: Name,
}

#[derive(Clone, Default, Hash)]
pub struct GroupOffsets {
    /// By group and partition: where the commit is in the log, and what it says.
    committed: Map<(Name, Name), (u32, u64)>,
    /// Waiting for their transaction's marker.
    pending: Vec<(ProducerId, u32, OffsetCommit)>,
}

impl GroupOffsets {
    /// The commit that was written last wins, whichever transaction ended last.
    pub fn commit(&mut self, written_at: u32, commit: &OffsetCommit) {
        let known = self.committed.get_or_default((commit.group.clone(), commit.partition.clone()));
        if written_at >= known.0 {
            *known = (written_at, commit.offset);
        }
    }

    pub fn hold(&mut self, producer: ProducerId, written_at: u32, commit: &OffsetCommit) {
        self.pending.push((producer, written_at, commit.clone()));
    }

    pub fn end_transaction(&mut self, producer: ProducerId, result: TransactionResult) {
        for (owner, written_at, commit) in std::mem::take(&mut self.pending) {
            if owner != producer {
                self.pending.push((owner, written_at, commit));
            } else if result == TransactionResult::Commit {
                self.commit(written_at, &commit);
            }
        }
    }

    /// The partition has been cut at `end`. A real consumer works this out from the leader epoch
    /// kept with the offset.
    pub fn pull_back(&mut self, partition: &Name, end: u64) {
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

    /// Sorted by group and then partition.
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
