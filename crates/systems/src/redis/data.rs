//! The data set, in memory or as the disk has it.

use std::sync::Arc;

use halfwheel_sim::collections::Map;

use super::strings::StringEntry;
use super::{Key, Set};

#[derive(Clone, Default, Hash)]
pub(super) struct SortedSet {
    scores: Map<Key, i64>,
    ranks: Map<(i64, Key), ()>,
}

impl SortedSet {
    pub fn score(&self, member: Key) -> Option<i64> {
        self.scores.get(&member).copied()
    }

    /// The members, lowest score first, and equal scores in the order of their members.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (i64, Key)> {
        self.ranks.iter().map(|(rank, ())| *rank)
    }

    pub fn up_to(&self, score: i64, limit: u32) -> Vec<(i64, Key)> {
        self.iter().take_while(|(own, _)| *own <= score).take(limit as usize).collect()
    }
}

/// A change to one key or member. `None` removes it.
#[derive(Clone, Hash)]
pub(super) enum Write {
    String(Arc<str>, Option<StringEntry>),
    Score(Set, Key, Option<i64>),
}

#[derive(Clone, Default, Hash)]
pub(super) struct Dataset {
    pub strings: Map<Arc<str>, StringEntry>,
    sets: [SortedSet; 2],
}

impl Dataset {
    pub fn set(&self, set: Set) -> &SortedSet {
        &self.sets[set as usize]
    }

    pub fn apply(&mut self, write: Write) {
        match write {
            Write::String(key, Some(entry)) => _ = self.strings.insert(key, entry),
            Write::String(key, None) => _ = self.strings.remove(&key),
            Write::Score(set, member, score) => {
                let SortedSet { scores, ranks } = &mut self.sets[set as usize];
                if let Some(before) = scores.remove(&member) {
                    ranks.remove(&(before, member));
                }
                if let Some(score) = score {
                    scores.insert(member, score);
                    ranks.insert((score, member), ());
                }
            }
        }
    }
}
