//! The ways to wait for an order's timeout.

use halfwheel_shop::promise::*;
use halfwheel_shop::{language, report};
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::{HOUR, Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_view::compare::{CellTone, ColumnKind};
use rayon::prelude::*;

use super::cell::CompareCell;
use super::{Band, CompareRow, CompareTable, Text, cell};

const PROMISES: [Promise; 2] = [UNPAID_CANCELLED, NOT_EARLY];
const PROBES: [&str; 6] = ["lateness", "behind", "longest", "paid", "service-crash", "store-crash"];

/// Orders that fall at different points of a second, since most mechanisms work in ticks.
const SPREAD_ORDERS: &str = "order = [{ count = 5, every = '1.2s' }]";
pub const SHORT_BEHIND_LONG: &str = "order = [{ timeout = '1h' }, { at = '1s', timeout = '3m' }]";
const PAID: &str = "order = [{ pay_at = '1m' }]";
const RECALLED: &str =
    "rocketmq.recall = true\naction = [{ at = '61s', do = 'recall', order = 'A' }]";
const MAX_HOURS: Millis = 7 * 24;
/// Lateness of this much is more than a tick or two, and earns a caveat.
const NOTICEABLE: i64 = 5 * SECOND as i64;

/// The group, the `delay` value, the end of the text key that says more of it, and its other keys.
const MECHANISMS: &[(&str, &str, &str, &str)] = &[
    ("own", "wheel", "memory", ""),
    ("own", "wheel-and-zset", "append-only", "redis.append_only = true"),
    ("own", "redis-zset", "zrem", ""),
    ("own", "redis-zset", "lease", "timeouts.claim = 'lease'\nredis.append_only = true"),
    ("own", "db-polling", "every-second", ""),
    ("broker", "delay-level", "levels", ""),
    ("broker", "timer-message", "timer", ""),
    ("broker", "topic-ladder", "ladder", ""),
    ("broker", "ttl-dlx", "one-queue", ""),
    ("broker", "delay-plugin", "plugin", ""),
    ("broker", "deliver-after", "shared", ""),
];

pub fn table() -> CompareTable {
    let probes = PROBES.map(|probe| Text::of(&format!("compare.delays.{probe}"))).into();
    CompareTable {
        id: "delays",
        bands: vec![
            Band { kind: ColumnKind::Promises, columns: cell::promise_names(&PROMISES) },
            Band { kind: ColumnKind::Probes, columns: probes },
        ],
        rows: MECHANISMS.par_iter().map(row).collect(),
        method: vec![
            cell::bounds(&cell::read("publish = 'none'\ndelay = 'wheel'")),
            Text::of("compare.delays.method"),
        ],
    }
}

fn row(&(group, delay, detail, keys): &(&'static str, &str, &str, &str)) -> CompareRow {
    let shop = format!("publish = 'none'\ndelay = '{delay}'\n{keys}\n");
    let with = |more: &str| cell::read(&format!("{shop}{more}"));
    let paid =
        if delay == "timer-message" { with(&format!("{PAID}\n{RECALLED}")) } else { with(PAID) };

    let mut cells = cell::verdicts(&with(""), &PROMISES);
    cells.extend([lateness(&with(SPREAD_ORDERS)), lateness(&with(SHORT_BEHIND_LONG))]);
    cells.extend([longest(&shop), once_paid(&paid)]);
    let store = match delay {
        "wheel" => "timeouts",
        "db-polling" => "orders-db",
        _ => "delay-store",
    };
    let crash = |node| {
        with(&format!("fault = [{{ kind = 'crash', node = '{node}', at = '5m', for = '30s' }}]"))
    };
    cells.extend(["timeouts", store].map(|node| survival(&crash(node))));
    let name = format!("choice.delay.{delay}");
    let detail = format!("compare.detail.{detail}");
    CompareRow { group: Some(group), name: Text::of(&name), detail: Text::of(&detail), cells }
}

/// Reports the lateness of the timer that fires furthest from its time, which is the number that
/// the story gives.
pub fn lateness(scenario: &Scenario) -> CompareCell {
    let report = report(scenario);
    let errors = report
        .orders()
        .iter()
        .map(|order| Some(*order.fired_ms.first()? as i64 - order.due_ms? as i64));
    let errors: Vec<i64> =
        errors.collect::<Option<_>>().expect("without a fault every timer fires");
    let worst = errors.into_iter().max_by_key(|error| error.abs()).unwrap_or(0);
    let (tone, key) = match worst {
        ..0 => (CellTone::Caveat, "compare.early"),
        0 => (CellTone::Plain, "compare.on-time"),
        1..NOTICEABLE => (CellTone::Plain, "compare.late"),
        _ => (CellTone::Caveat, "compare.late"),
    };
    CompareCell::new(tone, Text::with(key, &[("length", Arg::Duration(worst.abs()))]), scenario)
}

/// Finds by bisection the most whole hours that a mechanism waits out. The cell opens the run with
/// one hour more, if there is one.
fn longest(shop: &str) -> CompareCell {
    let waiting =
        |hours: Millis| language::read(&format!("{shop}order = [{{ timeout = '{hours}h' }}]")).ok();
    let is_kept = |hours: &Millis| {
        let is_on_time = |order: &halfwheel_shop::OrderReport| {
            order.cancelled_ms.is_some_and(|at| at.abs_diff(hours * HOUR) < HOUR / 2)
        };
        waiting(*hours).is_some_and(|scenario| report(&scenario).orders().iter().all(is_on_time))
    };
    let all: Vec<Millis> = (1..MAX_HOURS).collect();
    let hours =
        if is_kept(&MAX_HOURS) { MAX_HOURS } else { all.partition_point(is_kept) as Millis };
    let run = waiting(MAX_HOURS.min(hours + 1))
        .or_else(|| waiting(hours))
        .expect("every mechanism can wait an hour");
    let (tone, key) = if hours == MAX_HOURS {
        (CellTone::Plain, "compare.at-least")
    } else {
        (CellTone::Caveat, "compare.at-most")
    };
    CompareCell::new(tone, Text::with(key, &[("length", Arg::duration(hours * HOUR))]), &run)
        .measured()
}

fn once_paid(scenario: &Scenario) -> CompareCell {
    let report = report(scenario);
    let (tone, key) = match report.orders()[0].fired_ms[..] {
        _ if report.breaks(PAID_KEPT) => (CellTone::Bad, "compare.paid.cancelled"),
        [] => (CellTone::Plain, "compare.paid.silent"),
        _ => (CellTone::Plain, "compare.paid.fires"),
    };
    CompareCell::new(tone, Text::of(key), scenario)
}

fn survival(scenario: &Scenario) -> CompareCell {
    let is_lost = report(scenario).breaks(UNPAID_CANCELLED);
    let (tone, key) = if is_lost {
        (CellTone::Bad, "compare.crash.lost")
    } else {
        (CellTone::Good, "compare.crash.kept")
    };
    CompareCell::new(tone, Text::of(key), scenario)
}
