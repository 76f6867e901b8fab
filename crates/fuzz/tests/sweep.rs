//! A quick slice of what `cargo xtask bench sweep` runs at length.

use halfwheel_fuzz::{SweepResult, design, pairings, sweep};
use halfwheel_shop::language::{read, write};
use halfwheel_sim::scenario::Scenario;
use rayon::prelude::*;

fn assert_no_miss(design: &Scenario, runs: usize, seed: u64) -> SweepResult {
    let result = sweep(design, runs, seed);
    if let Some(miss) = result.misses.first() {
        panic!(
            "the search says that {} holds, but it is broken by\n{}",
            miss.promise.name(),
            write(&miss.scenario)
        );
    }
    result
}

/// The stride reaches every design, broker and delay, first with their defaults and then with
/// random settings.
#[test]
fn the_search_finds_whatever_a_sweep_of_single_faults_breaks() {
    const RUNS: usize = 300;
    let seeds: Vec<u64> = (0..2 * pairings().len() as u64).step_by(17).collect();
    let results: Vec<_> =
        seeds.par_iter().map(|&seed| assert_no_miss(&design(seed), RUNS, seed)).collect();
    let designs = results.len();
    let broken: usize = results.iter().map(|result| result.broken).sum();
    assert!(broken >= designs, "the sweep broke only {broken} promises of {designs} designs");
    // The search and the sweep both stop at a limit on events, and an open promise is never a miss.
    let decided = results.iter().filter(|result| result.open == 0).count();
    let runs: usize = results.iter().map(|result| result.runs).sum();
    assert!(decided * 10 >= designs * 9, "the search decided only {decided} of {designs} designs");
    assert!(runs * 10 >= designs * RUNS * 9, "the sweep made only {runs} runs");
}

#[test]
fn the_sweep_catches_a_search_that_tries_too_few_lengths() {
    let design = "stock.dedupe = 'look-then-write'\nsearch.kinds = ['delay']";
    assert_eq!(assert_no_miss(&read(design).unwrap(), 4_000, 0).broken, 1);
    let narrowed = read(&format!("{design}\nsearch.durations = ['5s', '90s']")).unwrap();
    assert_eq!(sweep(&narrowed, 4_000, 0).misses.len(), 1);
}
