//! Random adds and cancels, against a sorted list and against a wheel that takes every step.

use halfwheel_wheel::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::script::{Task, play};

fn tasks() -> impl Strategy<Value = Vec<Task>> {
    let delay = prop_oneof![-50..200_i64, 0..20_000_i64];
    let task = (0..2_000_u64, delay, prop::option::weighted(0.3, 0..500_u64));
    let task = task.prop_map(|(at, delay, wait)| Task {
        at,
        delay,
        cancel_at: wait.map(|wait| at + wait),
        runs_for: 0,
    });
    prop::collection::vec(task, 0..60)
}

/// Compares a structure with a list sorted by `fires_at`, which gets a task's time of adding and
/// its deadline.
fn check(structure: Structure, tasks: &[Task], fires_at: impl Fn(Millis, Millis) -> Millis) {
    let keeps_order = !matches!(structure, Structure::Kafka(_));
    let mut list = Vec::new();
    for (id, task) in tasks.iter().enumerate() {
        let at = fires_at(task.at, task.at.saturating_add_signed(task.delay));
        if task.cancel_at.is_none_or(|cancel_at| at <= cancel_at) {
            list.push((at, task.at, id));
        }
    }
    list.sort_unstable();

    let played = play(Service::new(structure, Executor::Worker), tasks);
    let fired = played
        .firing_order
        .iter()
        .map(|&id| (played.outcomes[id].fired_at.unwrap(), tasks[id].at, id));
    let mut fired: Vec<_> = fired.collect();
    if !keeps_order {
        fired.sort_unstable();
    }
    assert_eq!(fired, list);
    assert_eq!(played.service.waiting(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_textbook_wheel_fires_at_the_first_new_tick_from_the_deadline(
        tasks in tasks(), tick in 1..40_u64, buckets in 1..24_u32,
    ) {
        let wheel = Structure::Textbook(TextbookWheel::new(tick, buckets));
        check(wheel, &tasks, |at, deadline| deadline.max(at + 1).next_multiple_of(tick));
    }

    #[test]
    fn nettys_wheel_fires_at_the_end_of_the_deadlines_tick(
        tasks in tasks(), tick in 1..40_u64, buckets in 1..24_u32,
    ) {
        let wheel = Structure::Netty(NettyWheel::new(tick, buckets));
        check(wheel, &tasks, |at, deadline| (deadline.max(at) + 1).next_multiple_of(tick));
    }

    #[test]
    fn kafkas_wheel_fires_at_the_start_of_the_deadlines_tick(
        tasks in tasks(), tick in 1..40_u64, buckets in 2..24_u32,
    ) {
        let wheel = Structure::Kafka(KafkaWheel::new(tick, buckets));
        check(wheel, &tasks, |at, deadline| at.max(deadline - deadline % tick));
    }

    #[test]
    fn the_heap_fires_at_the_deadline(tasks in tasks()) {
        check(Structure::Heap(HeapTimer::default()), &tasks, Millis::max);
    }

    #[test]
    fn skipping_ticks_leaves_the_rounds_and_counts_of_taking_every_one(
        delays in prop::collection::vec(1..600_u64, 1..30),
        buckets in 1..8_u64,
        cancel_at in 0..300_u64,
    ) {
        // The wheel of the study notes, step by step: each task is a bucket and its rounds.
        let mut naive: Vec<_> =
            delays.iter().map(|delay| Some((delay % buckets, (delay - 1) / buckets))).collect();
        let mut touches = delays.len() as u64;
        let mut wheel = TextbookWheel::new(1, buckets as u32);
        let handles: Vec<_> = delays
            .iter()
            .zip(0..)
            .map(|(&delay, id)| wheel.add(0, delay as i64, id, &mut |_| {}))
            .collect();
        for tick in 1..=400 {
            for task in &mut naive {
                if let Some((bucket, rounds)) = task.filter(|(own, _)| *own == tick % buckets) {
                    *task = rounds.checked_sub(1).map(|rounds| (bucket, rounds));
                    touches += 1 + u64::from(task.is_none());
                }
            }
            if tick == cancel_at {
                wheel.advance_to(tick, &mut |_, _| {});
                let was_waiting = naive[0].take().is_some();
                prop_assert_eq!(wheel.cancel(handles[0]), was_waiting);
                touches += u64::from(was_waiting);
            }
        }
        wheel.advance_to(400, &mut |_, _| {});
        let mut ours = vec![None; delays.len()];
        wheel.inspect(400, &mut |timeout, place| {
            let Place::Bucket { bucket, rounds, .. } = place else {
                panic!("task {} is in no bucket", timeout.task)
            };
            ours[timeout.task as usize] = Some((u64::from(bucket), rounds));
        });
        prop_assert_eq!(ours, naive);
        prop_assert_eq!(wheel.operations(), Operations { touches, comparisons: 0, ticks: 400 });
    }
}
