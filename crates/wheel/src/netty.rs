//! Netty's `HashedWheelTimer`, after version 4.2.7.

use std::collections::VecDeque;

use crate::ring::Ring;
use crate::timer::Count;
use crate::{Millis, OnPlace, Operations, Place, Placement, Timeout, Timer};

/// The worker transfers no more tasks in one tick, so that a flood of adds cannot hold it up for
/// good.
const MAX_TRANSFERS_PER_TICK: usize = 100_000;

/// Tick k stands for the time from k · tick to (k + 1) · tick, and runs at the end of it.
/// So a task is never early, and a deadline exactly on a tick is a whole tick late.
#[derive(Clone, Debug, Hash)]
pub struct NettyWheel {
    tick: Millis,
    /// Only the worker touches the buckets, which is why they need no lock. New tasks wait here for
    /// it.
    pending: VecDeque<Timeout>,
    ring: Ring,
    transfers: Count,
}

impl NettyWheel {
    /// Rounds `buckets` up to a power of two, as Netty does to find a bucket with a mask: 20
    /// becomes 32.
    ///
    /// # Panics
    /// If `tick` is 0.
    pub fn new(tick: Millis, buckets: u32) -> Self {
        assert!(tick > 0, "a tick must take time");
        Self {
            tick,
            pending: VecDeque::new(),
            ring: Ring::new(buckets.next_power_of_two(), 0),
            transfers: Count(0),
        }
    }

    pub fn buckets(&self) -> u32 {
        self.ring.size() as u32
    }

    /// The tick that the worker will be waiting to run at `now`, if no work falls due before.
    pub fn pointer(&self, now: Millis) -> u64 {
        if self.pending.is_empty() {
            self.ring.after_idling(now / self.tick)
        } else {
            self.ring.next_tick()
        }
    }

    /// `Worker.transferTimeoutsToBuckets`.
    fn transfer(&mut self, on_place: OnPlace) {
        let pointer = self.ring.next_tick();
        for timeout in self.pending.drain(..self.pending.len().min(MAX_TRANSFERS_PER_TICK)) {
            if self.ring.live_timeouts.is_open(timeout) {
                let calculated = timeout.deadline / self.tick as i64;
                let rounds = (calculated - pointer as i64) / self.ring.size() as i64;
                self.ring.insert(timeout);
                self.transfers.0 += 1;
                let bucket = self.ring.bucket(timeout);
                on_place(Placement {
                    timeout,
                    level: 0,
                    bucket,
                    rounds,
                    tick: calculated,
                    pointer,
                });
            }
        }
    }
}

impl Timer for NettyWheel {
    fn add(&mut self, now: Millis, delay: i64, task: u32, _: OnPlace) -> Timeout {
        let deadline = now as i64 + delay;
        // A task whose tick has gone by when it leaves the queue is put in the current bucket.
        let transferred_at =
            self.ring.next_tick() + (self.pending.len() / MAX_TRANSFERS_PER_TICK) as u64;
        let due = (deadline.max(0) as Millis / self.tick).max(transferred_at);
        let timeout = self.ring.live_timeouts.issue(task, deadline, due);
        self.pending.push_back(timeout);
        timeout
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        let is_pending = self.pending.front().is_some_and(|oldest| oldest.serial <= timeout.serial);
        if is_pending { self.ring.live_timeouts.close(timeout) } else { self.ring.cancel(timeout) }
    }

    fn next_due(&self) -> Option<Millis> {
        let transfer = (!self.pending.is_empty()).then_some(self.ring.next_tick());
        let tick = [self.ring.busy_tick(), transfer]
            .into_iter()
            .flatten()
            .min()
            .filter(|_| self.waiting() > 0)?;
        Some((tick + 1) * self.tick)
    }

    /// `Worker.run`. A worker that was held up finishes its bucket, then runs the ticks it missed
    /// back to back.
    fn poll(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout> {
        loop {
            if let Some(timeout) = self.ring.take_ready() {
                return Some(timeout);
            }
            self.ring.idle_until(self.pointer(now));
            if self.ring.next_tick() >= now / self.tick {
                return None;
            }
            self.transfer(on_place);
            self.ring.visit();
        }
    }

    fn waiting(&self) -> usize {
        self.ring.live_timeouts.open()
    }

    fn inspect(&self, now: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        self.ring.inspect(self.pointer(now), visit);
        for &timeout in
            self.pending.iter().filter(|&&timeout| self.ring.live_timeouts.is_open(timeout))
        {
            visit(timeout, Place::Pending);
        }
    }

    fn operations(&self) -> Operations {
        let in_ring = self.ring.operations(self.ring.next_tick());
        Operations { touches: in_ring.touches + self.transfers.0, ..in_ring }
    }
}
