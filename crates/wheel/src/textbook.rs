//! The wheel as study notes draw it.

use crate::ring::Ring;
use crate::{Millis, OnPlace, Operations, Place, Placement, Timeout, Timer};

/// The pointer steps once a tick, and runs the bucket that it reaches: tick k happens at k · tick.
///
/// With the pointer on p, a task d ticks away goes to bucket (p + d) mod N with (d − 1) / N rounds.
/// The tempting d / N is a whole turn late whenever N divides d.
#[derive(Clone, Debug, Hash)]
pub struct TextbookWheel {
    tick: Millis,
    ring: Ring,
}

impl TextbookWheel {
    /// # Panics
    /// If `tick` or `buckets` is 0.
    pub fn new(tick: Millis, buckets: u32) -> Self {
        assert!(tick > 0, "a tick must take time");
        // The pointer starts out resting on bucket 0, so the first tick to run is 1.
        Self { tick, ring: Ring::new(buckets, 1) }
    }

    /// The tick that the pointer will rest on at `now`, if no work falls due before.
    pub fn pointer(&self, now: Millis) -> u64 {
        self.ring.after_idling(now / self.tick + 1) - 1
    }
}

impl Timer for TextbookWheel {
    fn add(&mut self, now: Millis, delay: i64, task: u32, on_place: OnPlace) -> Timeout {
        let deadline = now as i64 + delay;
        // The current tick has already run, so even a task that is overdue waits for the next.
        let due = (now + delay.max(1) as Millis).div_ceil(self.tick).max(self.ring.next_tick());
        let timeout = self.ring.live_timeouts.issue(task, deadline, due);
        self.ring.insert(timeout);
        let bucket = self.ring.bucket(timeout);
        let rounds = self.ring.rounds(timeout) as i64;
        on_place(Placement {
            timeout,
            level: 0,
            bucket,
            rounds,
            tick: due as i64,
            pointer: self.ring.next_tick() - 1,
        });
        timeout
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        self.ring.cancel(timeout)
    }

    fn next_due(&self) -> Option<Millis> {
        self.ring.busy_tick().filter(|_| self.waiting() > 0).map(|tick| tick * self.tick)
    }

    fn poll(&mut self, now: Millis, _: OnPlace) -> Option<Timeout> {
        loop {
            if let Some(timeout) = self.ring.take_ready() {
                return Some(timeout);
            }
            let first_to_come = now / self.tick + 1;
            self.ring.idle_until(first_to_come);
            if self.ring.next_tick() >= first_to_come {
                return None;
            }
            self.ring.visit();
        }
    }

    fn waiting(&self) -> usize {
        self.ring.live_timeouts.open()
    }

    fn inspect(&self, now: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        self.ring.inspect(self.pointer(now) + 1, visit);
    }

    fn operations(&self) -> Operations {
        self.ring.operations(self.ring.next_tick() - 1)
    }
}
