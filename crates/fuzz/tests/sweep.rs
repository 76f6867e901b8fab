//! A quick slice of what `cargo xtask bench sweep` runs at length.

use halfwheel_engine::Scenario;
use halfwheel_engine::scenario::{read, write};
use halfwheel_fuzz::{SweepResult, design, pairings, sweep};
use rayon::prelude::*;

/// Returns how many promises the sweep broke.
fn assert_no_miss(design: &Scenario, runs: usize, seed: u64) -> usize {
    let SweepResult { misses, broken, .. } = sweep(design, runs, seed);
    if let Some(miss) = misses.first() {
        panic!(
            "the search says that {} holds, but it is broken by\n{}",
            miss.promise.name(),
            write(&miss.scenario)
        );
    }
    broken
}

/// The stride reaches every design, broker and delay, first with their defaults and then with
/// random settings.
#[test]
fn the_search_finds_whatever_a_sweep_of_single_faults_breaks() {
    let seeds: Vec<u64> = (0..2 * pairings().len() as u64).step_by(17).collect();
    let broken: usize =
        seeds.par_iter().map(|&seed| assert_no_miss(&design(seed), 300, seed)).sum();
    assert!(
        broken >= seeds.len(),
        "the sweep broke only {broken} promises of {} designs",
        seeds.len()
    );
}

#[test]
fn the_sweep_catches_a_search_that_tries_too_few_lengths() {
    let design = "stock.dedupe = 'look-then-write'\nsearch.kinds = ['delay']";
    assert_eq!(assert_no_miss(&read(design).unwrap(), 4_000, 0), 1);
    let narrowed = read(&format!("{design}\nsearch.durations = ['5s', '90s']")).unwrap();
    assert_eq!(sweep(&narrowed, 4_000, 0).misses.len(), 1);
}
