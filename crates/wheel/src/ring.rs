//! The ring of buckets under the textbook wheel and Netty's.
//!
//! Tick k visits bucket k mod N. The real wheels keep `remainingRounds` in each task and take one
//! off at each visit. This ring keeps the number of the tick at which that count runs out. It says
//! the same thing (see [`Ring::rounds`]), and stays true when the pointer skips ticks at which
//! nothing would fire.

use std::collections::VecDeque;

use crate::live_timeouts::LiveTimeouts;
use crate::min_heap::MinHeap;
use crate::timer::Count;
use crate::tournament_tree::TournamentTree;
use crate::{Operations, Place, Timeout};

/// A task with this many rounds or more is set aside until it has fewer. A real wheel would look at
/// it once a turn, which for a million tasks on a small wheel could take days. It is counted as if
/// it did.
const FAR_ROUNDS: u64 = 64;

/// On a large wheel, growing each bucket from nothing is most of the cost of adding.
const FIRST_CAPACITY: usize = 24;

#[derive(Clone, Debug, Hash)]
pub(crate) struct Ring {
    pub live_timeouts: LiveTimeouts,
    /// Each bucket is first in, first out.
    buckets: Vec<Vec<Timeout>>,
    /// The first tick that has not begun.
    next_tick: u64,
    /// The tasks that the last visit found due and has not yet run.
    ready: VecDeque<Timeout>,
    earliest_due: TournamentTree,
    far: MinHeap<Timeout>,
    /// The pointer's visits to tasks, those still to come included.
    visits: Count,
}

impl Ring {
    pub fn new(buckets: u32, first_tick: u64) -> Self {
        assert!(buckets > 0, "a wheel needs a bucket");
        Self {
            live_timeouts: LiveTimeouts::default(),
            buckets: vec![Vec::new(); buckets as usize],
            next_tick: first_tick,
            ready: VecDeque::new(),
            earliest_due: TournamentTree::new(buckets as usize),
            far: MinHeap::default(),
            visits: Count(0),
        }
    }

    pub fn size(&self) -> u64 {
        self.buckets.len() as u64
    }

    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }

    pub fn bucket(&self, timeout: Timeout) -> u32 {
        (timeout.due % self.size()) as u32
    }

    /// `remainingRounds`: how often the pointer will still pass the task without running it.
    pub fn rounds(&self, timeout: Timeout) -> u64 {
        (timeout.due - self.next_tick) / self.size()
    }

    /// Adds a task, which must not be due before the next tick.
    pub fn insert(&mut self, timeout: Timeout) {
        let rounds = self.rounds(timeout);
        self.visits.0 += rounds + 1;
        if rounds < FAR_ROUNDS { self.append(timeout) } else { self.far.push(timeout) }
    }

    fn append(&mut self, timeout: Timeout) {
        let index = self.bucket(timeout) as usize;
        let bucket = &mut self.buckets[index];
        if bucket.capacity() == 0 {
            bucket.reserve(FIRST_CAPACITY);
        }
        bucket.push(timeout);
        self.earliest_due.lower(index, timeout.due);
    }

    /// Cancels a task that was inserted.
    pub fn cancel(&mut self, timeout: Timeout) -> bool {
        let cancelled = self.live_timeouts.close(timeout);
        if cancelled && timeout.due >= self.next_tick {
            self.visits.0 -= self.rounds(timeout) + 1;
        }
        cancelled
    }

    /// The tick whose visit is under way, or else the first that may find a task due.
    pub fn busy_tick(&self) -> Option<u64> {
        let later = [self.earliest_due.get(), self.far.peek().map(|timeout| timeout.due)];
        self.ready.front().map(|timeout| timeout.due).or(later.into_iter().flatten().min())
    }

    /// Where [`Self::next_tick`] will be once the idle ticks before `tick` have gone by.
    pub fn after_idling(&self, tick: u64) -> u64 {
        self.busy_tick().map_or(tick, |busy| busy.min(tick)).max(self.next_tick)
    }

    /// Skips the idle ticks before `tick`, and stops at a busy one.
    pub fn idle_until(&mut self, tick: u64) {
        self.move_to(self.after_idling(tick));
    }

    fn move_to(&mut self, next_tick: u64) {
        self.next_tick = next_tick;
        let horizon = next_tick + FAR_ROUNDS * self.size();
        while let Some(timeout) = self.far.pop_if(|timeout| timeout.due < horizon) {
            self.append(timeout);
        }
    }

    /// Runs the next tick: walks its whole bucket, takes out the tasks with no rounds left, and
    /// keeps the others.
    pub fn visit(&mut self) {
        let tick = self.next_tick;
        let index = (self.next_tick % self.size()) as usize;
        let bucket = &mut self.buckets[index];
        bucket.retain(|&timeout| {
            if timeout.due == tick {
                self.ready.push_back(timeout);
            }
            timeout.due > tick && self.live_timeouts.is_open(timeout)
        });
        self.earliest_due.set(index, bucket.iter().map(|timeout| timeout.due).min());
        self.move_to(tick + 1);
    }

    /// Takes the next task that is due. Until it is taken, it can still be cancelled.
    pub fn take_ready(&mut self) -> Option<Timeout> {
        loop {
            let timeout = self.ready.pop_front()?;
            if self.live_timeouts.close(timeout) {
                return Some(timeout);
            }
        }
    }

    /// Lists the waiting tasks as they stand just before tick `next_tick`.
    pub fn inspect(&self, next_tick: u64, visit: &mut dyn FnMut(Timeout, Place)) {
        let in_buckets = self.buckets.iter().flatten().chain(self.far.items());
        for &timeout in self
            .ready
            .iter()
            .chain(in_buckets)
            .filter(|&&timeout| self.live_timeouts.is_open(timeout))
        {
            let place =
                timeout.due.checked_sub(next_tick).map_or(Place::Ready, |ticks| Place::Bucket {
                    level: 0,
                    bucket: self.bucket(timeout),
                    rounds: ticks / self.size(),
                });
            visit(timeout, place);
        }
    }

    pub fn operations(&self, ticks: u64) -> Operations {
        let mut visits = self.visits.0;
        self.inspect(self.next_tick, &mut |_, place| {
            if let Place::Bucket { rounds, .. } = place {
                visits -= rounds + 1;
            }
        });
        Operations {
            touches: self.live_timeouts.issued() + visits + self.live_timeouts.closed(),
            comparisons: 0,
            ticks,
        }
    }
}
