//! Runs many random scenarios, or prints them for another build of the engine to run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::Parser;
use halfwheel_fuzz::{
    Defect, Depth, Examination, SearchMiss, SweepResult, design, examine, scenario, shrink, sweep,
};
use halfwheel_shop::language::write;
use halfwheel_sim::kernel::Ending;
use rayon::prelude::*;

/// A scenario that takes this long is stuck inside one turn, where no limit of the engine's can
/// stop it.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Parser)]
#[command(about = "Seeded random scenarios over every design, broker, delay and kind")]
enum Command {
    /// Run them, and print a small scenario for each flaw found
    Check {
        #[arg(default_value_t = 20_000)]
        count: u64,
        /// The first seed
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// How many scenarios to print for each flaw
        #[arg(long, default_value_t = 1)]
        examples: usize,
    },
    /// Sweep single faults over designs, and print each failure that the search missed
    Sweep {
        /// How many designs. The default takes each pairing of design, broker and delay three times
        #[arg(default_value_t = 876)]
        count: u64,
        /// The first seed
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// How many runs of each
        #[arg(long, default_value_t = 2_000)]
        runs: usize,
    },
    /// Print them with their native reports, as a JSON array of {"seed", "scenario", "report"}
    Print {
        count: usize,
        /// The first seed
        #[arg(long, default_value_t = 0)]
        from: u64,
    },
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Check { count, from, examples } => {
            check(from..from.saturating_add(count), examples)
        }
        Command::Sweep { count, from, runs } => {
            sweep_designs(from..from.saturating_add(count), runs)
        }
        Command::Print { count, from } => print(from, count),
    }
}

fn sweep_designs(seeds: Range<u64>, runs: usize) -> ExitCode {
    let count = seeds.end - seeds.start;
    let started = Instant::now();
    let sweep_one = |seed| {
        let result = sweep(&design(seed), runs, seed);
        for SearchMiss { promise, scenario } in &result.misses {
            println!(
                "# Seed {seed}: the search says that {} holds\n{}",
                promise.name(),
                write(scenario)
            );
        }
        result
    };
    let all: Vec<SweepResult> = seeds.into_par_iter().map(sweep_one).collect();
    let missed: usize = all.iter().map(|result| result.misses.len()).sum();
    let runs: usize = all.iter().map(|result| result.runs).sum();
    println!("{count} designs and {runs} runs in {} s", started.elapsed().as_secs());
    println!(
        "{:>8} promises broken by the sweep",
        all.iter().map(|result| result.broken).sum::<usize>()
    );
    println!(
        "{:>8} designs with a promise that the search left open",
        all.iter().filter(|result| result.open > 0).count()
    );
    println!("{missed:>8} broken promises that the search says hold");
    ExitCode::from(u8::from(missed > 0))
}

/// Prints scenarios with their reports. Each report is a string, so that it can be compared byte
/// for byte.
fn print(from: u64, count: usize) -> ExitCode {
    let sample = (from..).filter_map(|seed| {
        let scenario = scenario(seed);
        let report = examine(&scenario, Depth::Replay).ok()?.report;
        let text = write(&scenario);
        Some(serde_json::json!({ "seed": seed, "scenario": text, "report": report.to_json() }))
    });
    println!("{}", serde_json::Value::from_iter(sample.take(count)));
    ExitCode::SUCCESS
}

#[derive(Default)]
struct Tally {
    running: BTreeMap<u64, Instant>,
    checked: u64,
    with_broken_promise: u64,
    settled: u64,
    at_the_limit: u64,
    defects: BTreeMap<Defect, BTreeSet<u64>>,
}

static TALLY: Mutex<Option<Tally>> = Mutex::new(None);

fn tally<T>(change: impl FnOnce(&mut Tally) -> T) -> T {
    change(TALLY.lock().expect("nothing panics while it holds the tally").get_or_insert_default())
}

fn watch_for_hangs() {
    loop {
        std::thread::sleep(HANG_TIMEOUT / 10);
        let stuck = tally(|tally| {
            tally
                .running
                .iter()
                .find(|(_, since)| since.elapsed() > HANG_TIMEOUT)
                .map(|(seed, _)| *seed)
        });
        if let Some(seed) = stuck {
            println!("Seed {seed} does not end.");
            println!("{}", write(&scenario(seed)));
            std::process::exit(1);
        }
    }
}

fn check(seeds: Range<u64>, examples: usize) -> ExitCode {
    // Each panic is reported once, at the end.
    std::panic::set_hook(Box::new(|_| {}));
    std::thread::spawn(watch_for_hangs);
    let count = seeds.end - seeds.start;
    let started = Instant::now();
    seeds.into_par_iter().for_each(|seed| {
        tally(|tally| tally.running.insert(seed, Instant::now()));
        let outcome = examine(&scenario(seed), Depth::for_seed(seed));
        if let Err(defect) = &outcome {
            // Shrinking a long run takes minutes, so the seed is given at once.
            eprintln!("Seed {seed}: {defect:?}");
        }
        tally(|tally| {
            tally.running.remove(&seed);
            match outcome {
                Ok(Examination { report, .. }) => {
                    tally.settled += u64::from(report.ending == Ending::Settled);
                    tally.at_the_limit += u64::from(report.ending == Ending::TooManyEvents);
                    tally.checked += 1;
                    tally.with_broken_promise += u64::from(!report.broken.is_empty());
                }
                Err(defect) => _ = tally.defects.entry(defect).or_default().insert(seed),
            }
        });
    });
    let Tally { checked, with_broken_promise, settled, at_the_limit, defects, .. } =
        tally(std::mem::take);
    println!("{count} random scenarios in {} s", started.elapsed().as_secs());
    println!("{checked:>8} passed every check, of which {with_broken_promise} break a promise");
    println!("{settled:>8} of them retry for ever, and got their verdict after `settle`");
    println!(
        "{at_the_limit:>8} of them retry so fast that they reach the limit on events \
         before their end"
    );
    println!("{:>8} have a flaw", count - checked);
    for (defect, seeds) in &defects {
        for seed in seeds.iter().take(examples) {
            let small = shrink(scenario(*seed), |smaller| {
                examine(smaller, Depth::for_seed(*seed)).is_err_and(|found| found == *defect)
            });
            println!(
                "\n# {defect:?} in {} scenarios, such as seed {seed}\n{}",
                seeds.len(),
                write(&small)
            );
        }
    }
    ExitCode::from(u8::from(!defects.is_empty()))
}
