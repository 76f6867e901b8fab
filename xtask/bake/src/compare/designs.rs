//! The ways to keep order and stock in step, against the promises and with their costs.

use halfwheel_shop::promise::*;
use halfwheel_shop::settings::search::ANY_UP_TO;
use halfwheel_shop::{Run, cost};
use halfwheel_sim::kernel::FaultEffect;
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_sim::trace::Arg;
use halfwheel_view::compare::{CellTone, ColumnKind};
use rayon::prelude::*;

use super::cell::CompareCell;
use super::{Band, CompareRow, CompareTable, Text, cell};

const PROMISES: [Promise; 4] = [NO_GHOST, NO_LOSS, NO_DUPLICATE, NOTHING_STUCK];
const COSTS: [&str; 5] = ["messages", "writes", "answered", "deducted", "locked"];

/// The group, the `publish` value, the end of the text key that tells it from its like, and its
/// other keys.
#[rustfmt::skip]
const DESIGNS: &[(&str, &str, &str, &str)] = &[
    ("two-writes", "send-then-write", "unique-key", "stock.dedupe = 'unique-key'"),
    ("two-writes", "write-then-send", "unique-key", "stock.dedupe = 'unique-key'"),
    ("two-writes", "send-inside-transaction", "unique-key", "stock.dedupe = 'unique-key'"),
    ("two-writes", "kafka-transaction", "db-first", "stock = { dedupe = 'unique-key', isolation = 'read-committed' }"),
    ("two-writes", "kafka-transaction", "kafka-first", "stock = { dedupe = 'unique-key', isolation = 'read-committed' }\nkafka.commit_order = 'kafka-first'"),
    ("eventual", "half-message", "no-dedupe", ""),
    ("eventual", "half-message", "redis-first", "stock.dedupe = 'redis-first'"),
    ("eventual", "half-message", "row-or-rollback", "stock.dedupe = 'unique-key'\norders.check = 'row-or-rollback'"),
    ("eventual", "half-message", "unique-key", "stock.dedupe = 'unique-key'"),
    ("eventual", "outbox", "no-dedupe", ""),
    ("eventual", "outbox", "unique-key", "stock.dedupe = 'unique-key'"),
    ("coordinated", "2pc", "xa", ""),
    ("coordinated", "tcc", "no-fence", ""),
    ("coordinated", "tcc", "fence", "tcc.fence = true"),
    ("coordinated", "tcc", "business-key", "tcc = { fence = true, business_key = true }"),
    ("coordinated", "saga", "no-fence", ""),
    ("coordinated", "saga", "fence", "saga.fence = true"),
];

pub fn table() -> CompareTable {
    let costs = COSTS.map(|cost| Text::of(&format!("compare.designs.{cost}"))).into();
    CompareTable {
        id: "designs",
        bands: vec![
            Band { kind: ColumnKind::Promises, columns: cell::promise_names(&PROMISES) },
            Band { kind: ColumnKind::Costs, columns: costs },
        ],
        rows: DESIGNS.par_iter().map(row).collect(),
        method: vec![cell::bounds(&Scenario::default()), Text::of("compare.designs.method")],
    }
}

fn row(&(group, publish, detail, keys): &(&'static str, &str, &str, &str)) -> CompareRow {
    // The order is placed between two polls of a relay, so that its wait is the average one.
    let placed_at = if publish == "outbox" { 2_500 } else { 0 };
    let scenario =
        cell::read(&format!("publish = '{publish}'\n{keys}\n[[order]]\nat = '{placed_at}ms'"));
    let cost = cost::measure(&scenario);
    let report = halfwheel_shop::report(&scenario);
    let order = &report.orders()[0];
    let after =
        |at: Option<u64>| Arg::duration(at.expect("a healthy order goes through") - placed_at);
    let answered = after(order.answered_ms);
    let deducted = after(order.deducted_ms);
    let costs = [
        cost.messages.into(),
        cost.rows_written.into(),
        answered,
        deducted,
        Arg::duration(cost.locked),
    ];

    let mut cells = cell::verdicts(&scenario, &PROMISES);
    for (cell, promise) in cells.iter_mut().zip(PROMISES) {
        if promise == NOTHING_STUCK
            && cell.tone == CellTone::Good
            && let Some(blocked) = blocking(&scenario)
        {
            *cell = blocked;
        }
    }
    cells.extend(costs.map(|value| CompareCell::figure(value, &scenario)));
    let name = format!("choice.publish.{publish}");
    let detail = format!("compare.detail.{detail}");
    CompareRow { group: Some(group), name: Text::of(&name), detail: Text::of(&detail), cells }
}

/// A design that gets unstuck in the end still blocks, if some crash keeps a row locked for as long
/// as the node is down.
fn blocking(scenario: &Scenario) -> Option<CompareCell> {
    let run = Run::new(scenario);
    let crash = FaultEffect::new(FaultKind::Crash).lasting(ANY_UP_TO as i64);
    let places = (0..)
        .zip(&run.fault_points)
        .filter(|(_, fault_point)| fault_point.admits(FaultKind::Crash, run.cast()));
    places.into_iter().find_map(|(place, _)| {
        let mut crashed = scenario.clone();
        crashed.entries_mut(&FAULTS).push(run.fault_at(place, crash));
        let locked = cost::measure(&crashed).locked;
        let headline = Text::with("compare.blocks", &[("length", Arg::duration(locked))]);
        (locked >= ANY_UP_TO)
            .then(|| CompareCell::new(CellTone::Caveat, headline, &crashed).measured())
    })
}
