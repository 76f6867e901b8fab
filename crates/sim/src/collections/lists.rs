//! Many growing lists in one store, whose clones share their items.

use std::sync::Arc;

const CHUNK_LEN: usize = 64;

/// One list of a [`Lists`].
#[derive(Clone, Copy, Default)]
pub struct ListHead {
    len: u32,
    /// The position of the list's newest item, if it has one.
    last: u32,
}

impl ListHead {
    pub fn len(self) -> u32 {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// The store of many lists. Each item has the position of the one before it in its list. With a
/// vector for each list, every checkpoint of a run would copy all the lists that had grown.
#[derive(Clone)]
pub struct Lists<T> {
    /// The items, in chunks that are all full but the last.
    chunks: Vec<Arc<Vec<(T, u32)>>>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Clone> Lists<T> {
    pub fn push(&mut self, list: &mut ListHead, item: T) {
        if self.chunks.last().is_none_or(|last| last.len() == CHUNK_LEN) {
            self.chunks.push(Arc::default());
        }
        let index = self.chunks.len() - 1;
        let chunk = Arc::make_mut(&mut self.chunks[index]);
        chunk.push((item, list.last));
        *list = ListHead { len: list.len + 1, last: (index * CHUNK_LEN + chunk.len() - 1) as u32 };
    }

    fn entry(&self, position: u32) -> &(T, u32) {
        &self.chunks[position as usize / CHUNK_LEN][position as usize % CHUNK_LEN]
    }

    fn positions(&self, list: ListHead) -> impl Iterator<Item = u32> {
        let last = (!list.is_empty()).then_some(list.last);
        std::iter::successors(last, |position| Some(self.entry(*position).1))
            .take(list.len as usize)
    }

    pub fn newest_first(&self, list: ListHead) -> impl Iterator<Item = &T> {
        self.positions(list).map(|position| &self.entry(position).0)
    }

    pub fn find_last_mut(
        &mut self,
        list: ListHead,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Option<&mut T> {
        let position =
            self.positions(list).find(|position| is_wanted(&self.entry(*position).0))? as usize;
        Some(&mut Arc::make_mut(&mut self.chunks[position / CHUNK_LEN])[position % CHUNK_LEN].0)
    }

    /// The items of a list, oldest first.
    pub fn to_vec(&self, list: ListHead) -> Vec<T> {
        let mut items = Vec::with_capacity(list.len as usize);
        items.extend(self.newest_first(list).cloned());
        items.reverse();
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_stay_apart_and_a_clone_is_untouched() {
        let mut store = Lists::default();
        let mut lists = [ListHead::default(); 3];
        for item in 0..200 {
            store.push(&mut lists[item % 2], item);
        }
        let clone = store.clone();
        *store.find_last_mut(lists[0], |item| *item < 3).unwrap() = 999;
        assert_eq!(store.to_vec(lists[0])[..3], [0, 999, 4]);
        assert!(clone.to_vec(lists[0]).into_iter().eq((0..200).step_by(2)));
        assert!(store.to_vec(lists[1]).into_iter().eq((1..200).step_by(2)));
        assert_eq!(store.to_vec(lists[2]), [0; 0]);
    }
}
