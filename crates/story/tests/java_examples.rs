//! The search breaks each flawed example in the way that its text tells, and finds nothing in its fix.

use std::fs;
use std::path::{Path, PathBuf};

use halfwheel_shop::{language, search};
use halfwheel_sim::search::Verdict;

/// The default bounds take seconds for each file. Each flaw needs one of these kinds, and a copy that
/// is 2 s late comes after the lock's lease and during its work.
const BOUNDS: &str = "search = { kinds = ['crash', 'throw', 'duplicate'], durations = ['2s'] }";

/// Each example's folder, with the promises that one fault breaks.
const FLAWS: [(&str, &[&str]); 14] = [
    ("01-redis-key-first", &["no-loss"]),
    ("02-status-in-memory", &["no-loss"]),
    ("03-transaction-log", &["no-ghost"]),
    ("04-rollback-after-checks", &["no-loss"]),
    ("05-two-state-key", &["no-duplicate"]),
    ("06-expiring-lock", &["no-duplicate"]),
    ("07-redis-counter", &["noUnitLeaks"]),
    ("08-self-call", &["no-loss"]),
    ("09-swallowed-exception", &["no-loss"]),
    ("10-checked-exception", &["no-loss"]),
    ("11-send-after-commit", &["no-loss"]),
    ("12-outbox-sweep", &["no-loss"]),
    ("13-given-back-twice", &["no-surplus", "stock-returned"]),
    ("14-out-of-order", &["staysPaid"]),
];

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("java-examples")
}

/// The promises that a search with one fault breaks. All the others must hold, and none may be broken with no fault.
fn broken_in(example: &str, version: &str) -> Vec<&'static str> {
    let folder = examples().join(example);
    let code = fs::read_to_string(folder.join(version)).unwrap();
    let settings = fs::read_to_string(folder.join("scenario.toml")).unwrap_or_default();
    let scenario = language::read(&format!("code = '''\n{code}'''\n{BOUNDS}\n{settings}"))
        .unwrap_or_else(|problem| panic!("{example}/{version}: {problem:?}"));
    let mut broken = Vec::new();
    for (promise, verdict) in search::start(&scenario, 1).finish().promises {
        if let Some(failure) = verdict.failure() {
            assert_eq!(failure.faults, 1, "{} in {example}/{version}", promise.name());
            broken.push(promise.name());
        } else {
            assert_eq!(verdict, Verdict::Holds, "{} in {example}/{version}", promise.name());
        }
    }
    broken
}

#[test]
fn one_fault_breaks_each_flawed_version() {
    for (example, promises) in FLAWS {
        assert_eq!(broken_in(example, "flawed.java"), promises, "{example}");
    }
}

#[test]
fn one_fault_breaks_no_fixed_version() {
    for (example, _) in FLAWS {
        assert_eq!(broken_in(example, "fixed.java"), [""; 0], "{example}");
    }
}

#[test]
fn every_example_is_searched_and_fits_a_phone() {
    let mut folders: Vec<_> =
        fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    assert_eq!(folders, FLAWS.map(|(example, _)| examples().join(example)));
    for file in folders
        .iter()
        .flat_map(|folder| ["flawed.java", "fixed.java"].map(|name| folder.join(name)))
    {
        let code = fs::read_to_string(&file).unwrap();
        let fits = code.lines().count() < 30 && code.lines().all(|line| line.len() <= 70);
        assert!(fits, "{}", file.display());
    }
}
