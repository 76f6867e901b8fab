//! What ten times the orders or timers, or an endless retry, costs: reading the text, the recorded
//! run and its story.

use std::process::Command;
use std::time::Instant;

use halfwheel_story::Session;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const MEASURE: &str = "HALFWHEEL_MEASURE";
const PAIRS: usize = 11;
const ORDERS: &str = "order = [{ count = N }]";
const RUSH: &str = "order = [{ count = N, every = '10ms' }]";
const KAFKA_OUTAGE: &str = "publish = 'kafka-transaction'\nbroker = 'kafka'\n\
    fault = [{ kind = 'crash', node = 'broker', for = '100s' }]";
const TASKS: &str = "kind = 'timers'\ntask = [{ count = N, delay = '1s', spread = '1m' }]";

/// Each load is a name, its settings, what there are many of, and the smaller number of them.
const LOADS: [(&str, &str, &str, u32); 13] = [
    ("Half message, wheel", "delay = 'wheel'\nstock.dedupe = 'unique-key'", ORDERS, 1_000),
    ("Outbox on Kafka", "publish = 'outbox'\nbroker = 'kafka'", ORDERS, 1_000),
    (
        "Write then send, RabbitMQ",
        "publish = 'write-then-send'\nbroker = 'rabbitmq'",
        ORDERS,
        1_000,
    ),
    ("Kafka transactions, broker down 100 s", KAFKA_OUTAGE, RUSH, 1_000),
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

/// Shops that retry for ever: a name, and the settings.
const RETRIES: [(&str, &str); 5] = [
    ("Sold out, reconciled each minute", "stock.units = 0\nreconcile.every = '1m'"),
    (
        "Sold out, outbox with receipts",
        "stock.units = 0\npublish = 'outbox'\noutbox.confirm = true",
    ),
    ("Sold out, Pulsar", "stock.units = 0\npublish = 'write-then-send'\nbroker = 'pulsar'"),
    (
        "Classic RabbitMQ queue, `stock-db` down",
        "publish = 'write-then-send'\nbroker = 'rabbitmq'\nrabbitmq.queue_type = 'classic'\n\
         fault = [{ kind = 'crash', node = 'stock-db' }]",
    ),
    (
        "`ttl-dlx`, `orders-db` down",
        "delay = 'ttl-dlx'\nfault = [{ kind = 'crash', node = 'orders-db', at = '5m' }]",
    ),
];

fn measure(text: &str) {
    let start = Instant::now();
    let session = Session::of_text(text).expect("the text is valid");
    let time = start.elapsed().as_secs_f32() * 1_000.0;
    let is_finished = session.run().report.ending.is_finished();
    println!("{time} {} {}", MEMORY.peak_usage_as_mb(), u8::from(is_finished));
}

/// Returns a run's milliseconds, the most megabytes held at once, and 1 if it has a verdict. Each
/// run has a process of its own: in one process the allocator keeps a small run's pages and gives
/// back a large one's, so that only the large one would pay.
fn outcome(text: &str) -> [f32; 3] {
    let this = std::env::current_exe().expect("it is running");
    let output = Command::new(this).env(MEASURE, text).output().expect("it can run again");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let said = String::from_utf8_lossy(&output.stdout);
    let figures: Vec<f32> =
        said.split_whitespace().map(|figure| figure.parse().expect("it is a number")).collect();
    figures.try_into().expect("it prints three figures")
}

fn cost(text: &str) -> [f32; 2] {
    let [time, memory, verdict] = outcome(text);
    assert!(verdict > 0.0, "{text} runs to its end");
    [time, memory]
}

fn print_retries() {
    println!(
        "\n| Endless retry | 1 order (targets 1 s, 200 MB) | 1,000 orders | 10,000 orders (target 256 MB) |"
    );
    println!("|---|--:|--:|--:|");
    for (name, settings) in RETRIES {
        print!("| {name} |");
        for count in ["1", "1000", "10000"] {
            let mut runs =
                [(); 3].map(|()| outcome(&format!("{settings}\n{}", RUSH.replace('N', count))));
            runs.sort_by(|one, other| one[0].total_cmp(&other[0]));
            let [time, memory, verdict] = runs[1];
            print!(
                " {:.2} s, {memory:.0} MB{} |",
                time / 1_000.0,
                if verdict > 0.0 { "" } else { ", no verdict" }
            );
        }
        println!();
    }
}

/// The pair of runs with the median ratio. The two sizes take turns, since a shared machine's speed
/// drifts over seconds.
fn typical_costs(texts: [String; 2]) -> [[f32; 2]; 2] {
    let mut pairs = [(); PAIRS].map(|()| texts.each_ref().map(|text| cost(text)));
    let ratio = |[small, large]: &[[f32; 2]; 2]| large[0] / small[0];
    pairs.sort_by(|one, other| ratio(one).total_cmp(&ratio(other)));
    pairs[PAIRS / 2]
}

fn main() {
    if let Ok(text) = std::env::var(MEASURE) {
        return measure(&text);
    }
    println!("| Load | Count | Time | × 10 | Ratio | Memory | × 10 | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, settings, many, count) in LOADS {
        let text = |count: u32| format!("{settings}\n{}", many.replace('N', &count.to_string()));
        let [[time, memory], [more_time, more_memory]] =
            typical_costs([count, count * 10].map(text));
        let slower = more_time / time;
        let larger = more_memory / memory;
        println!(
            "| {name} | {count} | {time:.0} ms | {more_time:.0} ms | {slower:.1} \
             | {memory:.1} MB | {more_memory:.1} MB | {larger:.1} |"
        );
    }
    print_retries();
}
