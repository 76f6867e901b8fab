//! Measures one timer structure under one load.
//!
//! All the timers are added at 0 with random delays, a share is cancelled a second later, and the
//! rest expire. Time is virtual, so lateness comes from the structure and not from the machine.

use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_systems::timers::{Geometry, Threads, WheelType};
use halfwheel_view::race::{BUCKETS, MAX_DELAY, MIN_TIMED, Measure, Score, TICK};
use halfwheel_wheel::{Structure, Timeout};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::RngCore;

const CANCEL_AT: Millis = SECOND;

/// `clock` gives the real time in microseconds.
pub fn measure(measure: &Measure, clock: &dyn Fn() -> u64) -> Score {
    let repeats = MIN_TIMED.div_ceil(measure.load);
    let start = clock();
    let mut score = trial(measure);
    for _ in 1..repeats {
        score = std::hint::black_box(trial(measure));
    }
    let nanos = (clock() - start) * 1_000;
    Score { nanos_per_timer: nanos / u64::from(repeats * measure.load), ..score }
}

fn trial(&Measure { structure, load, cancelled_percent }: &Measure) -> Score {
    let mut kinds = WheelType::ALL.iter().copied();
    let kind = kinds.find(|kind| kind.name() == structure.name()).expect("each has a wheel type");
    let geometry = Geometry { kind, tick: TICK, buckets: BUCKETS, threads: Threads::Pool };
    let mut timer: Structure = geometry.structure();
    let mut random = Pcg32::new(1, 1);
    let mut to_cancel = Vec::new();
    for task in 0..load {
        let delay = 1 + random.next_u32() % MAX_DELAY as u32;
        let timeout = timer.add(0, delay.into(), task, &mut |_| {});
        if task % 100 < cancelled_percent {
            to_cancel.push(timeout);
        }
    }
    let mut score =
        Score { structure, load, fired: 0, operations: 0, nanos_per_timer: 0, late: 0, early: 0 };
    let mut fire = |at: Millis, timeout: Timeout| {
        let deadline = timeout.deadline as Millis;
        score.fired += 1;
        score.late = score.late.max(at.saturating_sub(deadline));
        score.early = score.early.max(deadline.saturating_sub(at));
    };
    timer.advance_to(CANCEL_AT, &mut fire);
    for timeout in to_cancel {
        timer.cancel(timeout);
    }
    timer.advance_to(MAX_DELAY + TICK, &mut fire);
    Score { operations: timer.operations().total(), ..score }
}
