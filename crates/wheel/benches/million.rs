//! A million timers in each structure, beside tokio-util's `DelayQueue` and the standard
//! `BinaryHeap`.
//!
//! Delays are random, from 1 ms to a minute, and every wheel has a tick of 1 ms. Time is virtual.
//! Cancelling goes in order of adding, and includes running the clock out, so a structure that only
//! marks pays for the sweep. It comes before the first tick, so Netty's wheel drops the timers from
//! its queue and never fills a bucket.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::future::poll_fn;
use std::time::{Duration, Instant};

use halfwheel_wheel::{HeapTimer, KafkaWheel, NettyWheel, TextbookWheel, Timer};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{RngCore, SeedableRng};
use tokio_util::time::DelayQueue;

const TIMERS: u32 = 1_000_000;
const MAX_DELAY: u64 = 60_000;
const RUNS: usize = 9;
/// How many times faster than its baseline a wheel should be, in each column.
const TARGETS: [f64; 3] = [1.0, 1.0, 3.0];

/// What scheduling took, what cancelling or expiring took, and how many timers fired.
type Timing = (Duration, Duration, u32);
type Runner = fn(&[u64], bool) -> Timing;

const RUNNERS: [(&str, Runner); 8] = [
    ("tokio-util DelayQueue", delay_queue),
    ("std BinaryHeap", binary_heap),
    ("textbook, 65,536 buckets", |delays, cancel| {
        ours(|| TextbookWheel::new(1, 65_536), delays, cancel)
    }),
    ("textbook, 8,192 buckets", |delays, cancel| {
        ours(|| TextbookWheel::new(1, 8_192), delays, cancel)
    }),
    ("Netty, 65,536 buckets", |delays, cancel| ours(|| NettyWheel::new(1, 65_536), delays, cancel)),
    ("Kafka, 256 buckets", |delays, cancel| ours(|| KafkaWheel::new(1, 256), delays, cancel)),
    ("Kafka, 20 buckets", |delays, cancel| ours(|| KafkaWheel::new(1, 20), delays, cancel)),
    ("our counting heap", |delays, cancel| ours(HeapTimer::default, delays, cancel)),
];

fn ours<T: Timer>(make: fn() -> T, delays: &[u64], cancel: bool) -> Timing {
    let start = Instant::now();
    let mut timer = make();
    let handles: Vec<_> = delays
        .iter()
        .zip(0..)
        .map(|(&delay, id)| timer.add(0, delay as i64, id, &mut |_| {}))
        .collect();
    // Netty moves new tasks into buckets during its first ten ticks, which is part of scheduling
    // them.
    let mut fired = 0;
    if !cancel {
        timer.advance_to(10, &mut |_, _| fired += 1);
    }
    let scheduled = start.elapsed();
    if cancel {
        for handle in handles {
            timer.cancel(handle);
        }
    }
    timer.advance_to(MAX_DELAY + 1, &mut |_, _| fired += 1);
    (scheduled, start.elapsed() - scheduled, fired)
}

fn binary_heap(delays: &[u64], cancel: bool) -> Timing {
    let start = Instant::now();
    let mut heap = BinaryHeap::new();
    for (&delay, id) in delays.iter().zip(0_u32..) {
        heap.push(Reverse((delay, id)));
    }
    let scheduled = start.elapsed();
    let cancelled = std::hint::black_box(vec![cancel; delays.len()]);
    let fired = std::iter::from_fn(|| heap.pop())
        .filter(|&Reverse((_, id))| !cancelled[id as usize])
        .count();
    (scheduled, start.elapsed() - scheduled, fired as u32)
}

fn delay_queue(delays: &[u64], cancel: bool) -> Timing {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    // The task is unconstrained, and the clock moves in one step, so that it pays nothing for the
    // runtime's scheduling.
    runtime.expect("a runtime can be built").block_on(tokio::task::unconstrained(async {
        let start = Instant::now();
        let now = tokio::time::Instant::now();
        let mut queue = DelayQueue::with_capacity(delays.len());
        let insert =
            |(&delay, id): (&u64, u32)| queue.insert_at(id, now + Duration::from_millis(delay));
        let keys: Vec<_> = delays.iter().zip(0..).map(insert).collect();
        let scheduled = start.elapsed();
        if cancel {
            for key in &keys {
                queue.remove(key);
            }
        }
        tokio::time::advance(Duration::from_millis(MAX_DELAY + 1)).await;
        let mut fired = 0;
        while poll_fn(|context| queue.poll_expired(context)).await.is_some() {
            fired += 1;
        }
        (scheduled, start.elapsed() - scheduled, fired)
    }))
}

fn median_ms(timings: &[Timing], part: fn(&Timing) -> Duration) -> f64 {
    let mut times: Vec<_> = timings.iter().map(part).collect();
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn main() {
    let mut random = Pcg32::seed_from_u64(1);
    let delays: Vec<u64> = (0..TIMERS).map(|_| 1 + random.next_u64() % MAX_DELAY).collect();
    // The runners take turns, so that a busy spell on the machine falls on all of them.
    let mut timings: [(Vec<Timing>, Vec<Timing>); RUNNERS.len()] = Default::default();
    for _ in 0..RUNS {
        for ((name, run), (cancelling, expiring)) in RUNNERS.iter().zip(&mut timings) {
            let cancelled = run(&delays, true);
            let expired = run(&delays, false);
            assert_eq!(
                (cancelled.2, expired.2),
                (0, TIMERS),
                "{name} fired the wrong number of timers"
            );
            cancelling.push(cancelled);
            expiring.push(expired);
        }
    }
    let figures = timings.map(|(cancelling, expiring)| {
        let whole = |timing: &Timing| timing.0 + timing.1;
        [
            median_ms(&cancelling, whole),
            median_ms(&expiring, whole),
            median_ms(&expiring, |timing| timing.1),
        ]
    });
    let baselines = [figures[0][0], figures[0][1], figures[1][2]];
    println!("A million timers: median of {RUNS} runs in ms, and times faster than the baseline");
    println!(
        "{:26}{:>20}{:>20}{:>20}",
        "", "schedule + cancel", "schedule + expire", "expire alone"
    );
    println!("{:26}{:>20}{:>20}{:>20}", "baseline", "DelayQueue", "DelayQueue", "BinaryHeap");
    println!(
        "{:26}{}",
        "target for a wheel",
        TARGETS.map(|times| format!("{times:19.1}×")).concat()
    );
    for ((name, _), row) in RUNNERS.iter().zip(figures) {
        let cells = row
            .iter()
            .zip(baselines)
            .map(|(ms, baseline)| format!("{ms:12.1} {:6.1}×", baseline / ms));
        println!("{name:26}{}", cells.collect::<String>());
    }
}
