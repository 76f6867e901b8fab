//! Times the search on every core, as the command runs it, and on one thread beside a plain
//! enumeration of the same runs.

use std::time::{Duration, Instant};

use halfwheel_shop::{language, search};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::search::{Progress, Search};
use rayon::prelude::*;

const DELAYS: [&str; 6] = ["none", "wheel", "db-polling", "redis-zset", "timer-message", "ttl-dlx"];
const REPEATS: usize = 3;

fn on_one_thread(mut search: Search) -> (Progress, Duration) {
    let start = Instant::now();
    while !search.is_over() {
        search.advance(u32::MAX);
    }
    (search.progress(), start.elapsed())
}

fn on_all_cores(mut search: Search) -> (Progress, Duration) {
    let start = Instant::now();
    while !search.is_over() {
        search.branches().iter_mut().par_bridge().for_each(|branch| _ = branch.advance(u32::MAX));
        search.advance(0);
    }
    (search.progress(), start.elapsed())
}

fn main() {
    println!(
        "| `delay` | Runs, 1 fault | Time (target 1 s) | Runs, 2 faults | Time (target 10 s) |"
    );
    println!("|---|--:|--:|--:|--:|");
    for delay in DELAYS {
        let shop = language::read(&format!("delay = '{delay}'")).expect("it is a valid scenario");
        print!("| `{delay}` |");
        for faults in [1, 2] {
            let mut timings = [(); REPEATS].map(|()| on_all_cores(search::start(&shop, faults)));
            timings.sort_by_key(|(_, time)| *time);
            let (progress, time) = timings[REPEATS / 2];
            print!(" {} | {time:.2?} |", progress.runs);
        }
        println!();
    }

    println!("\n| Faults | Runs covered | Events simulated | Plain | Time | Plain |");
    println!("|--:|--:|--:|--:|--:|--:|");
    let shop = Scenario::default();
    let [(merged, time), (plain, plain_time)] =
        [search::start, search::start_without_memo].map(|new| on_one_thread(new(&shop, 2)));
    assert_eq!(merged.runs, plain.runs, "both cover the same runs");
    println!(
        "| 2 | {} | {} | {} | {time:.2?} | {plain_time:.2?} |",
        merged.runs, merged.events, plain.events
    );
}
