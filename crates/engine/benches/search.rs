//! The search of the default one-order shop on one thread, beside a plain enumeration of the same runs.

use std::time::{Duration, Instant};

use halfwheel_engine::Scenario;
use halfwheel_engine::search::{Progress, Search};

fn timed(mut search: Search) -> (Progress, Duration) {
    let start = Instant::now();
    while !search.is_over() {
        search.advance(u32::MAX);
    }
    (search.progress(), start.elapsed())
}

fn main() {
    let shop = Scenario::default();
    println!("| Faults | Runs covered | Events simulated | Plain | Ratio | Time | Plain | Ratio |");
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for faults in 1..=3 {
        let [(merged, time), (plain, plain_time)] = [Search::new, Search::plain].map(|new| timed(new(&shop, faults)));
        assert_eq!(merged.runs, plain.runs, "both cover the same runs");
        let (fewer, faster) = (plain.events as f64 / merged.events as f64, plain_time.div_duration_f64(time));
        println!(
            "| {faults} | {} | {} | {} | {fewer:.1} | {time:.2?} | {plain_time:.2?} | {faster:.1} |",
            merged.runs, merged.events, plain.events
        );
    }
}
