//! `TimerWheel` and `TimerLog`: one flat wheel with no rounds, whose slots point into an
//! append-only log.
//!
//! Both are mapped files, so a crash of the process keeps entries that the checkpoint does not know
//! of.

use halfwheel_sim::collections::{Log, Map};
use halfwheel_sim::kernel::Loss;

#[derive(Clone, Copy, Hash)]
pub(super) struct TimerLogEntry {
    /// The time of the slot that holds the entry.
    pub slot: i64,
    /// The offset of the entry's record in the timer topic.
    pub offset: u32,
    /// Whether the entry is only on its way to a slot further off.
    pub rolls: bool,
    /// `prevPos`: the entry before this one in the same slot.
    pub previous: Option<u32>,
}

/// How far the timer store has read the timer topic and the wheel.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Pointers {
    /// The next record of the timer topic to put in the wheel.
    pub offset: u32,
    /// Slots before this time have fired. The empty ones between are stepped over, not visited.
    pub read_time: i64,
}

impl Default for Pointers {
    fn default() -> Self {
        Self { offset: 0, read_time: i64::MIN }
    }
}

#[derive(Clone, Default, Hash)]
pub(super) struct TimerWheel {
    pub log: Log<TimerLogEntry>,
    /// The last entry of each slot that has any, by the slot's time.
    slots: Map<i64, u32>,
    pub checkpoint: Pointers,
    flushed: u32,
}

impl TimerWheel {
    pub fn add(&mut self, slot: i64, offset: u32, rolls: bool) {
        let previous = self.slots.insert(slot, self.log.end());
        self.log.push(TimerLogEntry { slot, offset, rolls, previous });
    }

    /// The times of the slots that have entries.
    pub fn slots_from(&self, time: i64) -> impl Iterator<Item = i64> {
        self.slots.iter_from(&time).map(|(slot, _)| *slot)
    }

    /// The entries of a slot, oldest first.
    pub fn entries(&self, slot: i64) -> Vec<TimerLogEntry> {
        let at = |place: Option<u32>| self.log.get(place?).copied();
        let chain =
            std::iter::successors(at(self.slots.get(&slot).copied()), |entry| at(entry.previous));
        let mut entries: Vec<_> = chain.collect();
        entries.reverse();
        entries
    }

    pub fn flush(&mut self, pointers: Pointers) {
        self.checkpoint = pointers;
        self.flushed = self.log.end();
    }

    /// Drops the entries that were not flushed, or that point past the `records` that the timer
    /// topic still has, and repairs the slots.
    pub fn crash(&mut self, loss: Loss, records: u32) {
        if loss == Loss::Memory {
            return;
        }
        let before = std::mem::take(self);
        for entry in
            before.log.iter().take(before.flushed as usize).filter(|entry| entry.offset < records)
        {
            self.add(entry.slot, entry.offset, entry.rolls);
        }
        self.flush(Pointers { offset: before.checkpoint.offset.min(records), ..before.checkpoint });
    }
}
