//! `delay = "db-polling"`: the order's own row is the timer, so there is nothing to lose, and a query at every tick.

use super::cancel::run_handler;
use super::poller::{NEXT, Poller, Source, take_batch};
use super::settings::BATCH;
use super::{arm_step, install_service};
use crate::cast::Role;
use crate::database::{self, Answer, Blocked, Database, Ordering, Row, Sql, Tx};
use crate::kernel::{Routine, Step};
use crate::redis::Key;
use crate::shop::Shop;
use crate::shop::local::ORDERS_DB;
use crate::shop::orders::Plan;
use crate::shop::tables::{ORDERS, Status};
use crate::trace::Arg;

pub(super) fn install(shop: &mut Shop) {
    shop.orders_ordering = Some(Ordering { table: &ORDERS, value: due });
    install_service(shop, &ARM, |_| Poller::new(&TABLE, &POLL));
}

static TABLE: Source =
    Source { store: ORDERS_DB, earliest: |peek| peek.reachable::<Database>(ORDERS_DB)?.least(&ORDERS) };

fn due(row: &Row) -> Option<i64> {
    (Status::of(Some(*row)) == Status::Unpaid).then_some(row.values[1])
}

/// `now` is the poller's own.
#[derive(Hash)]
struct Overdue {
    now: i64,
    limit: usize,
}

impl Sql for Overdue {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let Some(first) = tx.ids_up_to(&ORDERS, self.now).min() else { return Ok(Answer::default()) };
        let overdue = tx.scan(&ORDERS, first).filter(|(_, row)| due(row).is_some_and(|due| due <= self.now));
        let count = tx.ids_up_to(&ORDERS, self.now).take(self.limit).count();
        Ok(Answer { count: 0, rows: overdue.take(count).collect() })
    }
}

pub(super) static ARM: Routine = Routine {
    name: "arm-nothing",
    role: Role::Timeouts,
    steps: &[arm_step(|scope| {
        let due = Arg::instant(scope.var::<Plan>().due);
        scope.tell("polling.nothing-to-arm").with("due", due);
    })],
};

pub(super) static POLL: Routine = Routine {
    name: "poll-orders",
    role: Role::Timeouts,
    steps: &[
        Step::plain("poll", |scope| {
            database::query(scope, ORDERS_DB, Overdue { now: scope.wall(), limit: scope.get(&BATCH) as usize });
        })
        .then(|scope| {
            let tasks = scope.reply::<Answer>().rows.iter().map(|(_, row)| Key { order: row.order(), id: 0 }).collect();
            take_batch(scope, tasks, "polling.found");
        }),
        NEXT,
        Step::plain("run", run_handler).then(|scope| scope.goto("next")).catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("polling.failed")).then(|scope| scope.goto("next")),
    ],
};
