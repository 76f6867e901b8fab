//! The things that people write in `checkLocalTransaction`. Each leaves its [`Verdict`] and the text key of its reason as a local.

use super::{CHECK, Check};
use crate::cast::{NodeId, Role};
use crate::database::{self, Answer, Insert, Read, Row, Table};
use crate::kernel::{Routine, Scope, Step};
use crate::rocketmq::Verdict;
use crate::shop::tables::ORDERS;
use crate::trace::Arg;

/// A row per transaction, holding the [`Verdict`] of whoever got there first.
pub(super) static TRANSACTION_LOG: Table = Table {
    name: "transaction_log",
    title: "panel.transaction-log",
    columns: &["tx_id", "state"],
    show: |_, row| vec![row.order().into(), Arg::Name(if is_committed(row) { "COMMITTED" } else { "ABORTED" })],
    on_commit: |_, _| {},
};

fn is_committed(row: &Row) -> bool {
    row.values[0] == Verdict::Commit as i64
}

pub(super) fn routine(policy: Check) -> &'static Routine {
    match policy {
        Check::RowOrUnknown => &ROW_OR_UNKNOWN,
        Check::RowOrRollback => &ROW_OR_ROLLBACK,
        Check::AlwaysUnknown => &ALWAYS_UNKNOWN,
        Check::AlwaysCommit => &ALWAYS_COMMIT,
        Check::AlwaysRollback => &ALWAYS_ROLLBACK,
        Check::FenceRow => &FENCE_ROW,
    }
}

fn own_database(scope: &Scope) -> NodeId {
    if scope.me.role == Role::Stranger { Role::StrangerDb } else { Role::OrdersDb }.first()
}

fn answer(scope: &mut Scope, verdict: Verdict, why: &'static str) {
    scope.set((verdict, why));
}

const LOOK_FOR_ROW: Step = Step::new("check", |scope| {
    let (database, read) = (own_database(scope), Read(&ORDERS, scope.order().key()));
    database::query(scope, database, read);
});

fn answer_by_row(scope: &mut Scope, otherwise: Verdict, why: &'static str) {
    match scope.reply::<Answer>().row() {
        Some(_) => answer(scope, Verdict::Commit, "check.row-found"),
        None => answer(scope, otherwise, why),
    }
}

const fn listener(name: &'static str, steps: &'static [Step]) -> Routine {
    Routine { name, role: Role::Orders, steps }
}

pub(super) static ROW_OR_UNKNOWN: Routine = listener(
    "row-or-unknown",
    &[LOOK_FOR_ROW.then(|scope| answer_by_row(scope, Verdict::Unknown, "check.no-row-unknown"))],
);

pub(super) static ROW_OR_ROLLBACK: Routine = listener(
    "row-or-rollback",
    &[LOOK_FOR_ROW.then(|scope| answer_by_row(scope, Verdict::Rollback, "check.no-row-rollback"))],
);

pub(super) static LOOK_IN_LOG: Routine = listener(
    "look-in-log",
    &[Step::new("check", |scope| {
        let (database, read) = (own_database(scope), Read(&TRANSACTION_LOG, scope.order().key()));
        database::query(scope, database, read);
    })
    .then(|scope| match (scope.reply::<Answer>().row(), scope.get(&CHECK)) {
        (Some(_), _) => answer(scope, Verdict::Commit, "check.log-found"),
        (None, Check::RowOrRollback) => answer(scope, Verdict::Rollback, "check.no-row-rollback"),
        (None, _) => answer(scope, Verdict::Unknown, "check.no-row-unknown"),
    })],
);

pub(super) static ALWAYS_UNKNOWN: Routine =
    listener("always-unknown", &[Step::new("check", |scope| answer(scope, Verdict::Unknown, "check.blind-unknown"))]);

pub(super) static ALWAYS_COMMIT: Routine =
    listener("always-commit", &[Step::new("check", |scope| answer(scope, Verdict::Commit, "check.blind-commit"))]);

pub(super) static ALWAYS_ROLLBACK: Routine = listener(
    "always-rollback",
    &[Step::new("check", |scope| answer(scope, Verdict::Rollback, "check.blind-rollback"))],
);

/// The insert waits for a transaction that is still open, and shuts out one that has not begun.
pub(super) static FENCE_ROW: Routine = listener(
    "fence-row",
    &[Step::new("check", |scope| {
        let (database, order) = (own_database(scope), scope.order());
        let aborted = Row::of(order, Verdict::Rollback as i64);
        database::execute_and_commit(scope, database, Insert(&TRANSACTION_LOG, order.key(), aborted));
    })
    .then(|scope| match scope.reply::<Answer>().row() {
        Some(row) if is_committed(&row) => answer(scope, Verdict::Commit, "check.fence-committed"),
        _ => answer(scope, Verdict::Rollback, "check.fence-aborted"),
    })],
);
