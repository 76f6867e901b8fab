//! Which timeouts are still waiting, at one bit each.
//!
//! Netty and Kafka cancel in O(1) by unlinking a node from a linked list. Here a bucket is an
//! array, which is several times quicker to walk, so cancelling clears a bit and the entry goes
//! when it is next met.

use crate::Timeout;

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct LiveTimeouts {
    bits: Vec<u64>,
    issued: u32,
    open: u32,
}

impl LiveTimeouts {
    /// # Panics
    /// After 2³² − 1 timeouts.
    pub fn issue(&mut self, task: u32, deadline: i64, due: u64) -> Timeout {
        let serial = self.issued;
        self.issued = serial.checked_add(1).expect("a timer issues fewer than 2^32 timeouts");
        if serial.is_multiple_of(64) {
            self.bits.push(u64::MAX);
        }
        self.open += 1;
        Timeout { due, serial, task, deadline }
    }

    pub fn is_open(&self, timeout: Timeout) -> bool {
        timeout.serial < self.issued && self.bits[timeout.serial as usize / 64] & bit(timeout) != 0
    }

    /// Firing and cancelling both close a timeout, and only the first to try succeeds.
    pub fn close(&mut self, timeout: Timeout) -> bool {
        let was_open = self.is_open(timeout);
        if was_open {
            self.bits[timeout.serial as usize / 64] &= !bit(timeout);
            self.open -= 1;
        }
        was_open
    }

    pub fn open(&self) -> usize {
        self.open as usize
    }

    pub fn issued(&self) -> u64 {
        self.issued.into()
    }

    pub fn closed(&self) -> u64 {
        (self.issued - self.open).into()
    }
}

fn bit(timeout: Timeout) -> u64 {
    1 << (timeout.serial % 64)
}
