//! The starting points about delays come out as their blurbs say.

mod support;

use halfwheel_shop::Run;

/// For each variant: how often timers fire, and the promises that break.
const OUTCOMES: &[(&str, &[&str])] = &[
    ("wheel-crash", &["0 unpaid-cancelled", "1"]),
    ("backed-wheel", &["1"]),
    ("polling-the-table", &["1"]),
    ("two-pollers", &["2", "1"]),
    ("removed-then-lost", &["0 unpaid-cancelled", "0 unpaid-cancelled", "1"]),
    ("one-member", &["1", "3"]),
    ("no-fifteen-minutes", &["1 not-late", "1"]),
    ("level-clamped", &["1 not-late"]),
    ("level-repeats", &["2"]),
    ("timer-slots", &["3"]),
    ("timer-rolls", &["1 unpaid-cancelled"]),
    ("timer-recall", &["0"]),
    ("timer-recovery", &["2"]),
    ("outlives-the-log", &["0 unpaid-cancelled"]),
    ("topic-ladder", &["1", "2", "1"]),
    ("expiry-at-the-head", &["3 not-late", "3"]),
    ("expired-while-down", &["0 unpaid-cancelled", "1"]),
    ("delay-plugin", &["1 unpaid-cancelled"]),
    ("a-tick-early", &["2 not-early", "2"]),
    ("exclusive-subscription", &["1 not-early", "1"]),
    ("payment-races-cancel", &["1 paid-kept", "1 paid-kept", "1"]),
    ("clock-jumps", &["1 not-early", "1", "1"]),
    ("clock-set-back", &["1 not-early", "1"]),
];

fn outcome(run: &Run) -> String {
    let firings: usize = run.report.orders().iter().map(|order| order.fired_ms.len()).sum();
    run.report
        .broken
        .iter()
        .fold(firings.to_string(), |line, (breach, _)| line + " " + breach.promise.name())
}

#[test]
fn each_variant_has_its_outcome_and_its_words() {
    support::assert_starts(OUTCOMES, outcome);
}
