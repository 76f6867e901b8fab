//! No source makes the compiler or the machine panic, overflow the stack, hang or eat memory.
//!
//! `FUZZ_SEEDS=0..100000 cargo test --profile checked -p halfwheel-spring --test fuzz` runs longer.

#[path = "../mock/mod.rs"]
mod mock;
mod sources;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use halfwheel_java::Stop;
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// As in WebAssembly.
const STACK_BYTES: usize = 1 << 20;
const MOST_BYTES: usize = 192 << 20;
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn seeds() -> Range<u64> {
    let given = std::env::var("FUZZ_SEEDS").unwrap_or("0..200".to_owned());
    let (first, end) = given.split_once("..").expect("FUZZ_SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Says how far the source came.
fn examine(source: &str) -> &'static str {
    let unit = match mock::accepting(source) {
        Ok(unit) => unit,
        Err(mistakes) => {
            let lines = 1..=source.split(['\n', '\r']).count() as u32;
            assert!(mistakes.iter().any(|each| lines.contains(&each.line)), "{mistakes:?}");
            return "refused";
        }
    };
    let mut shop = mock::Shop::new(unit);
    let unit = shop.unit.clone();
    let own = unit.entries.iter().filter(|entry| !entry.is_built_in()).take(8);
    let listener = unit.entries.iter().filter(|entry| entry.class == "SendHalfMessage");
    let mut stops = vec![shop.start()];
    stops.extend(own.chain(listener).map(|entry| shop.run_function(entry.function)));
    if stops.iter().any(|stop| matches!(stop, Stop::Refused(_))) { "stopped" } else { "ran" }
}

fn examine_all(outcomes: Sender<&'static str>) {
    for seed in seeds() {
        MEMORY.reset_peak_usage();
        let outcome = examine(&sources::of(seed));
        assert!(MEMORY.peak_usage() < MOST_BYTES, "{} bytes", MEMORY.peak_usage());
        outcomes.send(outcome).unwrap();
    }
}

#[test]
fn any_source_is_refused_or_runs_within_the_limits() {
    let (sender, outcomes) = channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| examine_all(sender)).unwrap();
    let mut counts = BTreeMap::new();
    for seed in seeds() {
        let outcome = outcomes.recv_timeout(PATIENCE);
        let outcome = outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{}", sources::of(seed)));
        *counts.entry(outcome).or_insert(0) += 1;
    }
    println!("{counts:?}");
    assert!(counts.len() == 3 || seeds().count() < 100, "{counts:?}");
}
