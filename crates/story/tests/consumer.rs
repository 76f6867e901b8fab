//! The starting points about consumers, databases and durability come out as their blurbs say.

mod support;

use halfwheel_shop::Run;

/// For each variant: its deliveries and deductions, and then whatever else is worth knowing.
const OUTCOMES: &[(&str, &[&str])] = &[
    ("consumer-crashes", &["2 2 no-duplicate", "2 1"]),
    ("look-then-write", &["2 2 no-duplicate", "2 1"]),
    ("redis-first", &["2 0 no-loss", "2 0 no-loss", "2 1"]),
    ("delete-on-error", &["4 1 no-loss"]),
    ("key-expires", &["2 2 no-duplicate", "2 1"]),
    ("redis-forgets", &["2 2 no-duplicate", "2 1"]),
    ("which-key", &["2 2 no-duplicate", "2 1"]),
    ("simultaneous-copies", &["2 1 email email", "2 1 email"]),
    ("outruns-the-commit", &["2 1"]),
    ("dead-letters", &["17 0 parked", "10 0 parked", "21 0 parked", "4 0 parked"]),
    ("own-ladder", &["3 0 parked"]),
    ("sold-out", &["4 1 parked"]),
    ("auto-ack", &["1 0 no-loss", "2 1"]),
    ("rebalance", &["4 3 no-duplicate", "4 2"]),
    ("backlog", &["40 40"; 4]),
    ("crash-keeps-the-cache", &["1 1"]),
    ("power-cut", &["0 0 no-loss", "1 1"]),
    ("disk-dies", &["0 0 no-loss", "1 1"]),
    ("slave-lags", &["0 0 no-loss", "0 0"]),
    ("fail-over", &["1 1"]),
    ("skewed-slave", &["0 0 not-early"; 2]),
    ("old-offsets", &["4 4 no-duplicate no-duplicate", "2 2"]),
    ("set-topics", &["0 0 no-loss", "1 1"]),
    ("three-services", &["1 1"]),
    ("one-forgets-to-dedupe", &["2 1 no-duplicate"]),
    ("tags", &["1 1"]),
    ("orderly", &["4 2", "4 2"]),
    ("slow-listener", &["2 2 no-duplicate"; 2]),
    ("gap-deadlock", &["3 1", "2 1"]),
    ("lock-timeout", &["3 1", "2 1"]),
    ("check-reads-replica", &["0 0 no-loss", "1 1", "1 1"]),
    ("relay-reads-replica", &["6 6 no-duplicate"]),
    ("outbox-change-log", &["4 4 no-duplicate no-duplicate", "4 2"]),
    ("kafka-offset-commit", &["1 0 no-loss", "2 1", "2 1"]),
    ("kafka-acks", &["0 0 no-loss", "1 1"]),
    ("kafka-min-insync", &["0 0 no-loss", "1 1"]),
    ("retried-try", &["2 2 no-duplicate", "2 1"]),
];

fn outcome(run: &Run) -> String {
    let orders = run.report.orders();
    let deliveries: usize = orders.iter().map(|order| order.deliveries_ms.len()).sum();
    let mut line =
        format!("{deliveries} {}", orders.iter().map(|order| order.deductions).sum::<i64>());
    for order in orders {
        line += &" email".repeat(order.emails as usize);
        line += order.parked_ms.map_or("", |_| " parked");
    }
    run.report.broken.iter().fold(line, |line, (breach, _)| line + " " + breach.promise.name())
}

#[test]
fn each_variant_has_its_outcome_and_its_words() {
    support::assert_starts(OUTCOMES, outcome);
}
