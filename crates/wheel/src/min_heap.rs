//! A binary heap that sifts as the JDK's does, and counts its comparisons.

use crate::timer::Count;

/// No item is less than its parent, so the least is at index 0.
#[derive(Clone, Debug, Hash)]
pub(crate) struct MinHeap<T> {
    items: Vec<T>,
    comparisons: Count,
}

impl<T> Default for MinHeap<T> {
    fn default() -> Self {
        Self { items: Vec::new(), comparisons: Count(0) }
    }
}

impl<T: Copy + Ord> MinHeap<T> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn comparisons(&self) -> u64 {
        self.comparisons.0
    }

    pub fn peek(&self) -> Option<T> {
        self.items.first().copied()
    }

    /// The item starts as the last leaf and rises past every greater parent.
    pub fn push(&mut self, item: T) {
        let mut hole = self.items.len();
        self.items.push(item);
        while hole > 0 {
            let parent = (hole - 1) / 2;
            if !self.less(item, self.items[parent]) {
                break;
            }
            self.items[hole] = self.items[parent];
            hole = parent;
        }
        self.items[hole] = item;
    }

    /// Takes the least item if it is `wanted`. The last leaf takes its place and sinks past every
    /// lesser child.
    pub fn pop_if(&mut self, wanted: impl FnOnce(T) -> bool) -> Option<T> {
        let least = self.peek().filter(|&least| wanted(least))?;
        self.items.swap_remove(0);
        if let Some(item) = self.peek() {
            self.sink(item);
        }
        Some(least)
    }

    fn sink(&mut self, item: T) {
        let mut hole = 0;
        let len = self.items.len();
        while hole < len / 2 {
            let left = 2 * hole + 1;
            let right = 2 * hole + 2;
            let child = if right < len && self.less(self.items[right], self.items[left]) {
                right
            } else {
                left
            };
            if !self.less(self.items[child], item) {
                break;
            }
            self.items[hole] = self.items[child];
            hole = child;
        }
        self.items[hole] = item;
    }

    fn less(&mut self, one: T, other: T) -> bool {
        self.comparisons.0 += 1;
        one < other
    }
}
