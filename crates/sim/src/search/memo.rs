//! What is known of the futures of worlds already searched. It is only a cache: what it forgets, or
//! what another thread has not yet put in, is worked out again with the same result.

use std::sync::{Mutex, MutexGuard};

use crate::kernel::{Ending, World};
use crate::promise::Promise;
use crate::time::Millis;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct PromiseSet(pub u16);

impl PromiseSet {
    pub fn of(promise: Promise) -> Self {
        Self(1 << promise.position())
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn bits(self) -> u64 {
        self.0.into()
    }

    pub fn covers(self, other: Self) -> bool {
        self.and(other) == self
    }
}

/// A summary of some runs.
#[derive(Clone, Copy, Default)]
pub(super) struct RunSummary {
    pub runs: u64,
    /// The latest instant that any run reached; the end of time if one never went quiet.
    pub last_at: Millis,
    /// The most turns that any run had taken while it was still to get a fault, less those of tight
    /// retry loops.
    pub turns: u32,
    pub broken: PromiseSet,
    pub unfinished: bool,
}

impl RunSummary {
    /// The summary of a run that is not counted, since it ended before it had all its faults.
    pub fn ending(world: &World, ending: Ending) -> Self {
        let last_at =
            if matches!(ending, Ending::Quiet | Ending::Until) { world.now() } else { Millis::MAX };
        Self { last_at, ..Self::default() }
    }

    pub fn add(&mut self, other: Self) {
        self.runs = self.runs.saturating_add(other.runs);
        self.last_at = self.last_at.max(other.last_at);
        self.turns = self.turns.max(other.turns);
        self.broken = self.broken.and(other.broken);
        self.unfinished |= other.unfinished;
    }
}

/// A world's key. It is kept in halves, since a `u128` would pad a slot from 40 bytes to 48.
pub(super) type MemoKey = [u64; 2];

const FREE: MemoKey = [0, 0];
const SHARDS: usize = 64;
/// The most slots of a shard. At this size all the shards together take 84 MB.
const MAX_SLOTS: usize = 1 << 15;
/// A key is kept within this many slots of the one that it hashes to.
const MAX_PROBES: usize = 8;

#[derive(Default)]
struct Shard(Vec<(MemoKey, RunSummary)>);

impl Shard {
    fn probe_slots(&self, key: MemoKey) -> impl Iterator<Item = usize> + use<> {
        let len = self.0.len();
        (0..MAX_PROBES.min(len)).map(move |step| (key[1] as usize).wrapping_add(step) & (len - 1))
    }

    fn find(&self, key: MemoKey) -> Option<usize> {
        self.probe_slots(key).find(|&slot| self.0[slot].0 == key || self.0[slot].0 == FREE)
    }

    fn insert(&mut self, key: MemoKey, summary: RunSummary) {
        let slot = self.find(key);
        if slot.is_none() && self.0.len() < MAX_SLOTS {
            let larger = vec![(FREE, RunSummary::default()); (self.0.len() * 2).max(64)];
            let known =
                std::mem::replace(&mut self.0, larger).into_iter().filter(|(key, _)| *key != FREE);
            for (key, summary) in known.chain([(key, summary)]) {
                self.insert(key, summary);
            }
            return;
        }
        // When the shard is full, the entry that is cheapest to work out again is evicted.
        if let Some(slot) =
            slot.or_else(|| self.probe_slots(key).min_by_key(|&slot| self.0[slot].1.runs))
        {
            self.0[slot] = (key, summary);
        }
    }
}

pub(super) struct Memo(Vec<Mutex<Shard>>);

impl Memo {
    pub fn new() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }

    fn shard(&self, key: MemoKey) -> MutexGuard<'_, Shard> {
        self.0[key[0] as usize % SHARDS].lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn get(&self, key: MemoKey) -> Option<RunSummary> {
        let shard = self.shard(key);
        shard
            .find(key)
            .map(|slot| shard.0[slot])
            .filter(|(known, _)| *known == key)
            .map(|(_, summary)| summary)
    }

    pub fn insert(&self, key: MemoKey, summary: RunSummary) {
        self.shard(key).insert(key, summary);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_shard_forgets_but_never_confuses() {
        let memo = Memo::new();
        let key = |number: u64| [0, number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 8];
        let numbers = 1..3 * MAX_SLOTS as u64;
        for runs in numbers.clone() {
            memo.insert(key(runs), RunSummary { runs, ..RunSummary::default() });
        }
        let kept: Vec<_> =
            numbers.filter_map(|number| Some((number, memo.get(key(number))?.runs))).collect();
        assert!(kept.iter().all(|(number, runs)| number == runs));
        assert_eq!(kept.len(), MAX_SLOTS);
    }
}
