//! Slow tasks, floods and very long waits.

use halfwheel_wheel::*;

use crate::script::{Task, play};

fn task(delay: i64) -> Task {
    Task { at: 0, delay, cancel_at: None, runs_for: 0 }
}

fn firings(structure: Structure, executor: Executor, tasks: &[Task]) -> Vec<Option<Millis>> {
    play(Service::new(structure, executor), tasks)
        .outcomes
        .iter()
        .map(|outcome| outcome.fired_at)
        .collect()
}

#[test]
fn a_slow_task_stalls_nettys_worker_but_not_a_pool() {
    let tasks = [Task { runs_for: 5_000, ..task(1_000) }, task(2_000)];
    let wheel = || Structure::Netty(NettyWheel::new(100, 512));
    assert_eq!(firings(wheel(), Executor::Worker, &tasks), [Some(1_100), Some(6_100)]);
    assert_eq!(firings(wheel(), Executor::Pool, &tasks), [Some(1_100), Some(2_100)]);
}

#[test]
fn kafkas_wheel_turns_on_under_a_slow_task_so_a_cancel_comes_too_late() {
    let tasks =
        [Task { runs_for: 5_000, ..task(1_000) }, Task { cancel_at: Some(3_000), ..task(2_000) }];
    let kafka = Structure::Kafka(KafkaWheel::new(100, 20));
    assert_eq!(firings(kafka, Executor::Separate, &tasks), [Some(1_000), Some(6_000)]);
    assert_eq!(
        firings(Structure::Netty(NettyWheel::new(100, 20)), Executor::Worker, &tasks),
        [Some(1_100), None]
    );
}

#[test]
fn netty_takes_a_hundred_thousand_new_tasks_a_tick_counting_cancelled_ones() {
    let mut tasks = vec![task(0); 100_001];
    tasks[0].cancel_at = Some(0);
    let fired = firings(Structure::Netty(NettyWheel::new(10, 8)), Executor::Worker, &tasks);
    assert_eq!((fired[0], fired[99_999], fired[100_000]), (None, Some(10), Some(20)));
}

#[test]
fn a_thousand_years_of_millisecond_ticks_are_counted_but_not_taken() {
    let delay = 1_000 * 365 * 86_400_000;
    let mut wheel = TextbookWheel::new(1, 20);
    wheel.add(0, delay as i64, 0, &mut |_| {});
    assert_eq!(wheel.next_due(), Some(delay));
    let mut fired = Vec::new();
    wheel.advance_to(delay, &mut |at, _| fired.push(at));
    assert_eq!(fired, [delay]);
    assert_eq!(wheel.operations().ticks, delay);
}

#[test]
fn a_heap_takes_a_latest_deadline_with_one_comparison() {
    let mut heap = HeapTimer::default();
    for now in 0..1_000 {
        heap.add(now, 900_000, 0, &mut |_| {});
    }
    assert_eq!(heap.operations().comparisons, 999);
}
