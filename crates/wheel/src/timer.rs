//! What the four structures have in common.

use std::hash::{Hash, Hasher};

/// An instant, counted from the timer's start, or a length of time.
pub type Millis = u64;

/// A callback for each time that a task enters a bucket.
pub type OnPlace<'a> = &'a mut dyn FnMut(Placement);

pub trait Timer {
    /// Schedules `task`, a number of the caller's choosing. The delay may be negative.
    ///
    /// Poll up to `now` first. A timer that has not been polled behaves as if its thread were held
    /// up.
    fn add(&mut self, now: Millis, delay: i64, task: u32, on_place: OnPlace) -> Timeout;

    /// Cancels a timeout. Returns false if it is too late, or the timeout was cancelled before.
    fn cancel(&mut self, timeout: Timeout) -> bool;

    /// When polling is next worth while. There may turn out to be only tasks to move, or cancelled
    /// ones to drop.
    fn next_due(&self) -> Option<Millis>;

    /// Does the timer's work up to `now`, and stops at the first task to run. Idle ticks cost
    /// nothing.
    fn poll(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout>;

    /// How many timeouts can still be cancelled.
    fn waiting(&self) -> usize;

    /// Lists the timer's timeouts, as things will stand at `now` if no work falls due before.
    fn inspect(&self, now: Millis, visit: &mut dyn FnMut(Timeout, Place));

    /// The work done up to the last poll.
    fn operations(&self) -> Operations;

    /// Runs every task that is due by `end`, each at its own instant.
    fn advance_to(&mut self, end: Millis, run: &mut dyn FnMut(Millis, Timeout)) {
        loop {
            let now = self.next_due().map_or(end, |due| due.min(end));
            while let Some(timeout) = self.poll(now, &mut |_| {}) {
                run(now, timeout);
            }
            if now == end {
                return;
            }
        }
    }
}

/// A scheduled task, and the handle that cancels it. Timeouts sort by when they are due, then by
/// order of adding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timeout {
    /// The deadline in the structure's own terms: a tick's number in a wheel with rounds, otherwise
    /// an instant.
    pub(crate) due: u64,
    pub(crate) serial: u32,
    pub task: u32,
    pub deadline: i64,
}

/// A task entering a bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub timeout: Timeout,
    /// Level 0 is the finest, and the only one outside Kafka's wheel.
    pub level: u32,
    pub bucket: u32,
    /// `remainingRounds` as first set. Netty's is negative for a task overdue by a turn or more.
    pub rounds: i64,
    /// The tick that the deadline falls in, counted from the start in this level's ticks.
    pub tick: i64,
    /// The tick that the pointer stands on, counted likewise.
    pub pointer: u64,
}

/// Where a timeout is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The timeout is in Netty's queue of new tasks, with no bucket yet.
    Pending,
    Bucket {
        level: u32,
        bucket: u32,
        rounds: u64,
    },
    /// The children of index i are at 2i + 1 and 2i + 2.
    Heap {
        index: u32,
        cancelled: bool,
    },
    /// The timeout is due, and waiting for its turn to run.
    Ready,
}

/// What the real structure would have done, including the work that this crate skips by arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operations {
    /// How often a task was put into a queue or a bucket, taken out, cancelled, or looked at by the
    /// pointer.
    pub touches: u64,
    /// How often two deadlines were compared, in a heap of tasks or in Kafka's heap of buckets.
    pub comparisons: u64,
    /// How many steps the pointer took, idle ones too.
    pub ticks: u64,
}

impl Operations {
    pub fn total(self) -> u64 {
        self.touches + self.comparisons + self.ticks
    }
}

/// A statistic. It cannot change what a timer does next, so it is left out of the timer's hash.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count(pub u64);

impl Hash for Count {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
