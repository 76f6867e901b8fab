//! Running a scenario from its text.

use halfwheel_shop::{OrderReport, Report, language};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;

/// Tests compare the shop's times to within this.
const TOLERANCE: Millis = 250;

pub fn read(text: &str) -> Scenario {
    language::read(text).unwrap_or_else(|problem| panic!("{problem:?} in\n{text}"))
}

/// Runs a scenario. Also asserts that every fault fires, and that parking idle jobs changes
/// nothing.
#[track_caller]
pub fn run(text: &str) -> Report {
    let report = run_lazily(text);
    let eager = halfwheel_shop::report_of_every_tick(&read(text));
    assert_eq!(eager.details, report.details, "running every tick changed the outcome");
    assert_eq!(broken(&eager), broken(&report), "running every tick changed the verdict");
    report
}

/// Like [`run`], but without the comparison, for runs that have too many ticks to run them all.
#[track_caller]
pub fn run_lazily(text: &str) -> Report {
    let report = halfwheel_shop::report(&read(text));
    assert_eq!(report.unused_faults, [0; 0], "a fault never struck");
    report
}

pub fn first(report: &Report) -> &OrderReport {
    &report.orders()[0]
}

/// The broken promises with their orders, such as `["no-loss A"]`.
pub fn broken(report: &Report) -> Vec<String> {
    let words = |(breach, order): &(halfwheel_sim::promise::Breach, Option<String>)| match order {
        Some(order) => format!("{} {order}", breach.promise.name()),
        None => breach.promise.name().into(),
    };
    report.broken.iter().map(words).collect()
}

#[track_caller]
pub fn assert_holds(report: &Report) {
    assert!(report.ending.is_finished() && report.broken.is_empty(), "{report:?}");
}

#[track_caller]
pub fn assert_times(actual: &[Millis], expected: &[Millis]) {
    let near = actual.len() == expected.len()
        && actual.iter().zip(expected).all(|(a, b)| a.abs_diff(*b) <= TOLERANCE);
    assert!(near, "{actual:?} is not near {expected:?}");
}
