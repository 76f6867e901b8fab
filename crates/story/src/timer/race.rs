//! Wheel against heap: the four structures get the same timers, at growing loads.
//!
//! All the timers are added at 0 with random delays, a share is cancelled a second later, and the
//! rest expire. Time is virtual, so lateness comes from the structure and not from the machine.

use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::timers::{Geometry, Threads, WheelType};
use halfwheel_wheel::{Structure, Timeout};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

pub const LOADS: [u32; 7] = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// Every wheel gets Netty's default tick and size.
pub const TICK: Millis = 100;
pub const BUCKETS: u32 = 512;
pub const MAX_DELAY: Millis = MINUTE;
const CANCEL_AT: Millis = SECOND;
/// A browser's clock is coarse, so a lighter load is repeated until this many timers have been
/// timed.
const MIN_TIMED: u32 = 100_000;
const TIMERS_PER_STEP: u32 = 10_000;

/// How one structure did at one load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub kind: WheelType,
    pub load: u32,
    pub fired: u32,
    pub operations: u64,
    pub nanos_per_timer: u64,
    /// The greatest lateness of any timer.
    pub late: Millis,
    pub early: Millis,
}

pub struct Race {
    pub scores: Vec<Score>,
    pub cancelled_percent: u32,
    pub is_stopped: bool,
    trial: Option<Trial>,
    /// The totals of the trials run so far for the next score.
    timed: u32,
    micros: u64,
}

impl Race {
    pub fn new(cancelled_percent: u32) -> Self {
        Self {
            scores: Vec::new(),
            cancelled_percent,
            is_stopped: false,
            trial: None,
            timed: 0,
            micros: 0,
        }
    }

    /// Stops the race. It keeps the scores, and frees the timers of the current trial.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.trial = None;
    }

    /// The structure and the load being run. `None` once the race is over.
    pub fn current(&self) -> Option<(WheelType, u32)> {
        let done = self.scores.len();
        let kinds = WheelType::ALL;
        Some((kinds[done % kinds.len()], *LOADS.get(done / kinds.len())?))
    }

    /// Progress is measured by the number of timers, which is roughly proportional to time.
    pub fn percent_done(&self) -> u32 {
        let all: u32 =
            LOADS.iter().map(|&load| load.max(MIN_TIMED) * WheelType::ALL.len() as u32).sum();
        self.scores.iter().map(|score| score.load.max(MIN_TIMED)).sum::<u32>() * 100 / all
    }

    /// Does a few milliseconds of work, timed by a clock in microseconds.
    pub fn step(&mut self, clock: &dyn Fn() -> u64) {
        let Some((kind, load)) = self.current() else { return };
        let start = clock();
        let trial = self.trial.get_or_insert_with(|| Trial::new(kind, load));
        let finished = trial.step(self.cancelled_percent);
        self.micros += clock() - start;
        let Some(Trial { score, timer, .. }) = self.trial.take_if(|_| finished) else { return };
        self.timed += load;
        if self.timed >= MIN_TIMED {
            let nanos_per_timer = self.micros * 1_000 / u64::from(self.timed);
            self.scores.push(Score {
                operations: timer.operations().total(),
                nanos_per_timer,
                ..score
            });
            self.timed = 0;
            self.micros = 0;
        }
    }
}

/// One structure taking one load, once.
struct Trial {
    timer: Structure,
    random: Pcg32,
    added: u32,
    to_cancel: Vec<Timeout>,
    now: Millis,
    score: Score,
}

impl Trial {
    fn new(kind: WheelType, load: u32) -> Self {
        let timer =
            Geometry { kind, tick: TICK, buckets: BUCKETS, threads: Threads::Pool }.structure();
        let score =
            Score { kind, load, fired: 0, operations: 0, nanos_per_timer: 0, late: 0, early: 0 };
        Self { timer, random: Pcg32::new(1, 1), added: 0, to_cancel: Vec::new(), now: 0, score }
    }

    /// Returns whether it has finished.
    fn step(&mut self, cancelled_percent: u32) -> bool {
        if self.added < self.score.load {
            self.add(cancelled_percent);
        } else if self.now < CANCEL_AT {
            self.advance_to(self.now + TICK);
        } else if !self.to_cancel.is_empty() {
            let rest = self.to_cancel.len().saturating_sub(TIMERS_PER_STEP as usize);
            for timeout in self.to_cancel.drain(rest..) {
                self.timer.cancel(timeout);
            }
        } else {
            let stride = MAX_DELAY * u64::from(TIMERS_PER_STEP) / u64::from(self.score.load);
            self.advance_to((self.now + stride).min(MAX_DELAY + TICK));
        }
        self.now > MAX_DELAY && self.timer.waiting() == 0
    }

    fn add(&mut self, cancelled_percent: u32) {
        let end = self.score.load.min(self.added + TIMERS_PER_STEP);
        for task in std::mem::replace(&mut self.added, end)..end {
            let delay = 1 + self.random.next_u32() % MAX_DELAY as u32;
            let timeout = self.timer.add(0, delay.into(), task, &mut |_| {});
            if task % 100 < cancelled_percent {
                self.to_cancel.push(timeout);
            }
        }
    }

    fn advance_to(&mut self, end: Millis) {
        let score = &mut self.score;
        self.timer.advance_to(end, &mut |at, timeout| {
            let deadline = timeout.deadline as Millis;
            score.fired += 1;
            score.late = score.late.max(at.saturating_sub(deadline));
            score.early = score.early.max(deadline.saturating_sub(at));
        });
        self.now = end;
    }
}
