//! Finds the first tick at which any bucket has a task due. Real wheels need no such thing, since
//! they take every tick.

const NEVER: u64 = u64::MAX;

/// The second half of the array has a tick for each bucket, and index i holds the earlier of 2i and
/// 2i + 1. So index 1 holds the earliest of all.
#[derive(Clone, Debug, Hash)]
pub(crate) struct TournamentTree(Vec<u64>);

impl TournamentTree {
    pub fn new(buckets: usize) -> Self {
        Self(vec![NEVER; 2 * buckets])
    }

    pub fn get(&self) -> Option<u64> {
        Some(self.0[1]).filter(|&tick| tick != NEVER)
    }

    /// Records that the bucket has gained a task that is due at `tick`.
    pub fn lower(&mut self, bucket: usize, tick: u64) {
        let mut index = self.0.len() / 2 + bucket;
        while index > 0 && tick < self.0[index] {
            self.0[index] = tick;
            index /= 2;
        }
    }

    pub fn set(&mut self, bucket: usize, tick: Option<u64>) {
        let mut index = self.0.len() / 2 + bucket;
        self.0[index] = tick.unwrap_or(NEVER);
        while index > 1 {
            index /= 2;
            self.0[index] = self.0[2 * index].min(self.0[2 * index + 1]);
        }
    }
}
