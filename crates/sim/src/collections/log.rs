//! An append-only log that is cheap to clone and to hash.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

use crate::key::KeyWriter;

const CHUNK_LEN: usize = 64;

/// An append-only sequence whose clones share their items, so that checkpoints and search branches
/// are cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log<T> {
    /// The items, in chunks that are all full but the last, which is never empty.
    chunks: Vec<Arc<Vec<T>>>,
    /// A running hash of all the items, so that a long log costs a search no more than a short one.
    key: KeyWriter,
}

impl<T> Hash for Log<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), key: KeyWriter::default() }
    }
}

impl<T: Clone + Hash> Log<T> {
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK_LEN + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The offset that the next item will get.
    pub fn end(&self) -> u32 {
        self.len() as u32
    }

    /// Appends an item, and returns its offset.
    pub fn push(&mut self, item: T) -> u32 {
        let offset = self.end();
        (offset, &item).hash(&mut self.key);
        match self.chunks.last_mut() {
            Some(last) if last.len() < CHUNK_LEN => Arc::make_mut(last).push(item),
            _ => self.chunks.push(Arc::new(vec![item])),
        }
        offset
    }

    pub fn get(&self, offset: u32) -> Option<&T> {
        self.chunks.get(offset as usize / CHUNK_LEN)?.get(offset as usize % CHUNK_LEN)
    }

    pub fn last(&self) -> Option<&T> {
        self.chunks.last()?.last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// Cuts off the tail, as a power loss does.
    pub fn truncate(&mut self, end: u32) {
        let len = end as usize;
        if len < self.len() {
            self.chunks.truncate(len.div_ceil(CHUNK_LEN));
            if let Some(last) = self.chunks.last_mut() {
                Arc::make_mut(last).truncate((len - 1) % CHUNK_LEN + 1);
            }
            let mut key = KeyWriter::default();
            for entry in (0_u32..).zip(self.iter()) {
                entry.hash(&mut key);
            }
            self.key = key;
        }
    }
}

impl<T: Clone + Hash> Index<u32> for Log<T> {
    type Output = T;

    fn index(&self, offset: u32) -> &T {
        self.get(offset).expect("the offset is inside the log")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_is_untouched_by_pushes_and_cuts_at_any_length() {
        for cut in [0, 1, 63, 64, 65, 128, 130] {
            let mut log = Log::default();
            for item in 0..130 {
                assert_eq!(log.push(item), item);
            }
            let clone = log.clone();
            log.truncate(cut);
            assert_eq!(log.push(999), cut);
            assert!(log.iter().copied().eq((0..cut).chain([999])));
            assert!(clone.iter().copied().eq(0..130));
            let mut uncut = Log::default();
            for item in log.iter() {
                uncut.push(*item);
            }
            assert!(log.key == uncut.key && log.key != clone.key);
        }
    }
}
