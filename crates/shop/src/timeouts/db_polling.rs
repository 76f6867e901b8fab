//! `delay = "db-polling"`: the order's own row is the timer, so there is nothing to lose, and a
//! query at every tick.

use halfwheel_sim::kernel::{Routine, Step};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, Database, PartialIndex, QueryResult, Row, Sql, Tx};
use halfwheel_systems::redis::Key;

use super::cancel::run_handler;
use super::poller::{NEXT, Poller, Source, take_batch};
use super::{arm_step, install_service};
use crate::OrderPlan;
use crate::model::Shop;
use crate::model::tables::{ORDERS, OrderStatus};
use crate::settings::database::reader;
use crate::settings::timeouts::BATCH;

pub(super) fn install(shop: &mut Shop) {
    shop.orders_ordering = Some(PartialIndex { table: &ORDERS, value: due });
    let source = Source {
        store: reader(shop.scenario),
        earliest: |peek, store| peek.reachable::<Database>(store)?.least(&ORDERS),
    };
    install_service(shop, &ARM, |_| Poller::new(source, &POLL));
}

fn due(row: &Row) -> Option<i64> {
    (OrderStatus::of(Some(*row)) == OrderStatus::Unpaid).then_some(row.values[1])
}

/// The query for overdue orders. `now` is by the poller's clock.
#[derive(Hash)]
struct Overdue {
    now: i64,
    limit: usize,
}

impl Sql for Overdue {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let Some(first) = tx.ids_up_to(&ORDERS, self.now).min() else {
            return Ok(QueryResult::default());
        };
        let overdue =
            tx.scan(&ORDERS, first).filter(|(_, row)| due(row).is_some_and(|due| due <= self.now));
        let count = tx.ids_up_to(&ORDERS, self.now).take(self.limit).count();
        Ok(QueryResult { count: 0, rows: overdue.take(count).collect() })
    }
}

pub(super) static ARM: Routine = Routine {
    name: "arm-nothing",
    steps: &[arm_step(|scope| {
        let due = Arg::instant(scope.var::<OrderPlan>().due);
        scope.tell("polling.nothing-to-arm").with("due", due);
    })],
};

pub(super) static POLL: Routine = Routine {
    name: "poll-orders",
    steps: &[
        Step::plain("poll", |scope| {
            database::query(
                scope,
                reader(scope.scenario()),
                Overdue { now: scope.wall(), limit: scope.get(&BATCH) as usize },
            );
        })
        .then(|scope| {
            let tasks = scope
                .reply::<QueryResult>()
                .rows
                .iter()
                .map(|(_, row)| Key::new(row.entity(), 0))
                .collect();
            take_batch(scope, tasks, "polling.found");
        }),
        NEXT,
        Step::plain("run", run_handler).then(|scope| scope.goto("next")).catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("polling.failed"))
            .then(|scope| scope.goto("next")),
    ],
};
