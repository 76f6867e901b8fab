//! Kafka's `SystemTimer` and `TimingWheel`, after version 3.8.

use std::collections::VecDeque;

use crate::live_timeouts::LiveTimeouts;
use crate::min_heap::MinHeap;
use crate::timer::Count;
use crate::{Millis, OnPlace, Operations, Place, Placement, Timeout, Timer};

/// Wheels inside wheels, like the hands of a clock: a tick of one level is a whole turn of the
/// level below.
///
/// There are no rounds, and the pointer does not step. Buckets in use wait in a small heap; the
/// clock jumps to the first that is due, and its tasks are added again, which runs them or moves
/// them to a finer level.
#[derive(Clone, Debug, Hash)]
pub struct KafkaWheel {
    levels: Vec<Level>,
    /// Kafka's `DelayQueue` of the buckets in use.
    queue: MinHeap<DueBucket>,
    /// When the last bucket to be emptied was due. This clock goes stale while the timer is idle.
    clock: Millis,
    /// The tasks that have been handed to the executor, and so are past cancelling.
    ready: VecDeque<Timeout>,
    live_timeouts: LiveTimeouts,
    moves: Count,
    jumps: Count,
}

#[derive(Clone, Debug, Hash)]
struct Level {
    tick: Millis,
    /// The clock, in this level's ticks.
    pointer: u64,
    /// A bucket is in the queue exactly when it has entries, cancelled or not.
    buckets: Vec<Vec<Timeout>>,
}

/// A bucket in the queue. It is due at the start of the range of deadlines that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DueBucket {
    pub due: Millis,
    pub level: u32,
    pub bucket: u32,
}

impl KafkaWheel {
    /// # Panics
    /// If `tick` is 0, or there are fewer than 2 buckets: no level would then reach further than
    /// the one below.
    pub fn new(tick: Millis, buckets: u32) -> Self {
        assert!(tick > 0 && buckets > 1, "a hierarchy needs a tick and two buckets");
        Self {
            levels: vec![Level { tick, pointer: 0, buckets: vec![Vec::new(); buckets as usize] }],
            queue: MinHeap::default(),
            clock: 0,
            ready: VecDeque::new(),
            live_timeouts: LiveTimeouts::default(),
            moves: Count(0),
            jumps: Count(0),
        }
    }

    pub fn clock(&self) -> Millis {
        self.clock
    }

    /// How many levels have been needed so far.
    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The queue's buckets, soonest first.
    pub fn queue(&self) -> impl Iterator<Item = DueBucket> + use<> {
        let mut queue = self.queue.clone();
        std::iter::from_fn(move || queue.pop_if(|_| true))
    }

    /// `TimingWheel.add`.
    fn place(&mut self, timeout: Timeout, on_place: OnPlace) {
        // Anything due within the current tick runs now, which is how a task can be early.
        if timeout.due < self.clock + self.levels[0].tick {
            self.live_timeouts.close(timeout);
            return self.ready.push_back(timeout);
        }
        let size = self.levels[0].buckets.len() as u64;
        let level = self.finest_level_for(timeout.due, size);
        let Level { tick: width, pointer, ref mut buckets } = self.levels[level as usize];
        let tick = timeout.due / width;
        let bucket = (tick % size) as u32;
        let tasks = &mut buckets[bucket as usize];
        if tasks.is_empty() {
            self.queue.push(DueBucket { due: tick * width, level, bucket });
        }
        tasks.push(timeout);
        on_place(Placement { timeout, level, bucket, rounds: 0, tick: tick as i64, pointer });
    }

    /// The first level whose turn reaches `due`. A level is made when it is first needed.
    fn finest_level_for(&mut self, due: Millis, size: u64) -> u32 {
        let mut level = 0;
        loop {
            let Level { tick, pointer, .. } = self.levels[level];
            if due < (pointer + size).saturating_mul(tick) {
                return level as u32;
            }
            level += 1;
            if level == self.levels.len() {
                let tick = tick * size;
                self.levels.push(Level {
                    tick,
                    pointer: self.clock / tick,
                    buckets: vec![Vec::new(); size as usize],
                });
            }
        }
    }

    /// `TimingWheel.advanceClock`, then `TimerTaskList.flush`.
    fn cascade(&mut self, DueBucket { due, level, bucket }: DueBucket, on_place: OnPlace) {
        self.jumps.0 += 1;
        self.clock = self.clock.max(due);
        for level in &mut self.levels {
            level.pointer = self.clock / level.tick;
        }
        for timeout in std::mem::take(&mut self.levels[level as usize].buckets[bucket as usize]) {
            if self.live_timeouts.is_open(timeout) {
                self.moves.0 += 1;
                self.place(timeout, on_place);
            }
        }
    }
}

impl Timer for KafkaWheel {
    fn add(&mut self, now: Millis, delay: i64, task: u32, on_place: OnPlace) -> Timeout {
        let timeout =
            self.live_timeouts.issue(task, now as i64 + delay, now.saturating_add_signed(delay));
        self.place(timeout, on_place);
        timeout
    }

    fn cancel(&mut self, timeout: Timeout) -> bool {
        self.live_timeouts.close(timeout)
    }

    /// With a stale clock the result can be in the past, which means at once.
    fn next_due(&self) -> Option<Millis> {
        if self.ready.is_empty() {
            self.queue.peek().map(|first| first.due)
        } else {
            Some(self.clock)
        }
    }

    /// `SystemTimer.advanceClock`.
    fn poll(&mut self, now: Millis, on_place: OnPlace) -> Option<Timeout> {
        while let Some(bucket) = self.queue.pop_if(|first| first.due <= now) {
            self.cascade(bucket, on_place);
        }
        self.ready.pop_front()
    }

    fn waiting(&self) -> usize {
        self.live_timeouts.open()
    }

    fn inspect(&self, _: Millis, visit: &mut dyn FnMut(Timeout, Place)) {
        for &timeout in &self.ready {
            visit(timeout, Place::Ready);
        }
        for &DueBucket { level, bucket, .. } in self.queue.items() {
            let tasks = &self.levels[level as usize].buckets[bucket as usize];
            for &timeout in tasks.iter().filter(|&&timeout| self.live_timeouts.is_open(timeout)) {
                visit(timeout, Place::Bucket { level, bucket, rounds: 0 });
            }
        }
    }

    fn operations(&self) -> Operations {
        let touches = self.live_timeouts.issued() + self.moves.0 + self.live_timeouts.closed();
        Operations { touches, comparisons: self.queue.comparisons(), ticks: self.jumps.0 }
    }
}
