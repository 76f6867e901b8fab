//! What ten times the orders or timers costs the page: reading the text, the recorded run and its story.

use std::time::{Duration, Instant};

use halfwheel_picture::session::{Origin, Session};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const RUNS: usize = 5;
const ORDERS: &str = "order = [{ count = N }]";
const TASKS: &str = "kind = 'timers'\ntask = [{ count = N, delay = '1s', spread = '1m' }]";

/// A name, its settings, what there are many of, and the smaller number of them.
const LOADS: [(&str, &str, &str, u32); 12] = [
    ("Half message, wheel", "delay = 'wheel'\nstock.dedupe = 'unique-key'", ORDERS, 1_000),
    ("Outbox on Kafka", "publish = 'outbox'\nbroker = 'kafka'", ORDERS, 1_000),
    ("Write then send, RabbitMQ", "publish = 'write-then-send'\nbroker = 'rabbitmq'", ORDERS, 1_000),
    ("2PC", "publish = '2pc'", ORDERS, 1_000),
    ("TCC", "publish = 'tcc'", ORDERS, 1_000),
    ("Timer messages", "publish = 'none'\ndelay = 'timer-message'", ORDERS, 1_000),
    ("Sorted set", "publish = 'none'\ndelay = 'redis-zset'", ORDERS, 1_000),
    ("Polling the database", "publish = 'none'\ndelay = 'db-polling'", ORDERS, 1_000),
    ("Textbook wheel", "wheel.type = 'textbook'", TASKS, 100_000),
    ("Netty's wheel", "wheel.type = 'netty'", TASKS, 100_000),
    ("Kafka's wheel", "wheel.type = 'kafka'", TASKS, 100_000),
    ("Heap", "wheel.type = 'heap'", TASKS, 100_000),
];

/// The best time, and the most megabytes held at once.
fn cost(text: &str) -> (Duration, f32) {
    MEMORY.reset_peak_usage();
    let once = |_| {
        let start = Instant::now();
        let session = Session::new(text, Origin::Own, 0);
        let time = start.elapsed();
        assert!(session.problem.is_none() && session.run.report.ending.is_finished(), "{text} runs to its end");
        time
    };
    ((0..RUNS).map(once).min().expect("there is a run"), MEMORY.peak_usage_as_mb())
}

fn main() {
    println!("| Load | Count | Time | × 10 | Ratio | Memory | × 10 | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, settings, many, count) in LOADS {
        let text = |count: u32| format!("{settings}\n{}", many.replace('N', &count.to_string()));
        let [(time, memory), (more_time, more_memory)] = [count, count * 10].map(|count| cost(&text(count)));
        let (slower, larger) = (more_time.div_duration_f32(time), more_memory / memory);
        println!(
            "| {name} | {count} | {time:.0?} | {more_time:.0?} | {slower:.1} \
             | {memory:.1} MB | {more_memory:.1} MB | {larger:.1} |"
        );
    }
}
