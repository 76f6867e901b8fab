//! A small ordered map.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

/// An ordered map in one ring buffer. Keys here mostly arrive in order and leave in order, so
/// insertion and removal are near an end; and it costs a tenth of a `BTreeMap`'s code per use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<K, V>(VecDeque<(K, V)>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K: Hash, V: Hash> Hash for Map<K, V> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
        for index in 0..self.0.len() {
            self.0[index].hash(hasher);
        }
    }
}

impl<K: Ord, V> Map<K, V> {
    fn search(&self, key: &K) -> Result<usize, usize> {
        // Built for size, `VecDeque::binary_search_by` is several times slower on the few entries
        // that most maps have.
        let mut low = 0;
        let mut high = self.0.len();
        while low < high {
            let middle = (low + high) / 2;
            match self.0[middle].0.cmp(key) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, key: &K) -> bool {
        self.search(key).is_ok()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.search(key).ok().map(|index| &mut self.0[index].1)
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        let index = self.search(&key).unwrap_or_else(|index| {
            self.0.insert(index, (key, V::default()));
            index
        });
        &mut self.0[index].1
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.search(&key) {
            Ok(index) => Some(std::mem::replace(&mut self.0[index].1, value)),
            Err(index) => {
                self.0.insert(index, (key, value));
                None
            }
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let index = self.search(key).ok()?;
        self.0.remove(index).map(|(_, value)| value)
    }

    pub fn first(&self) -> Option<&(K, V)> {
        self.0.front()
    }

    pub fn last(&self) -> Option<&(K, V)> {
        self.0.back()
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        self.0.pop_front()
    }

    pub fn iter(&self) -> std::collections::vec_deque::Iter<'_, (K, V)> {
        self.0.iter()
    }

    /// The entries whose keys are not below `start`.
    pub fn iter_from(&self, start: &K) -> std::collections::vec_deque::Iter<'_, (K, V)> {
        let (Ok(index) | Err(index)) = self.search(start);
        self.0.range(index..)
    }

    /// The entries whose keys are below `end`.
    pub fn iter_below(&self, end: &K) -> std::collections::vec_deque::Iter<'_, (K, V)> {
        let (Ok(index) | Err(index)) = self.search(end);
        self.0.range(..index)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.0.retain(|(key, value)| keep(key, value));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
