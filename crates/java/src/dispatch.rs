//! Remembers which function a method of a class is, since finding it goes through every ancestor.

use std::sync::atomic::{AtomicU64, Ordering};

const SLOTS: usize = 2_048;

/// An entry is a class, a name, a signature and their function plus one, in 16 bits each. It is one
/// word so that the threads of a search can share it without a lock.
#[derive(Debug)]
pub struct DispatchCache(Box<[AtomicU64]>);

impl Default for DispatchCache {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl DispatchCache {
    #[inline]
    pub fn get_or_find(&self, method: [u32; 3], find: impl FnOnce() -> Option<u32>) -> Option<u32> {
        const MAX: u32 = u16::MAX as u32;
        let [class, name, signature] = method.map(u64::from);
        if class | name | signature > MAX.into() {
            return find();
        }
        let key = class << 32 | name << 16 | signature;
        let slot = &self.0[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize % SLOTS];
        let entry = slot.load(Ordering::Relaxed);
        if entry >> 16 == key && entry != 0 {
            return Some((entry as u32 & MAX) - 1);
        }
        let function = find()?;
        if function < MAX {
            slot.store(key << 16 | u64::from(function + 1), Ordering::Relaxed);
        }
        Some(function)
    }
}
