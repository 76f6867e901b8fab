//! The things that people write in `checkLocalTransaction`. Each leaves a [`CheckAnswer`] as a
//! local, whose reason is a text key.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::{Insert, QueryResult, Read, Row, Table};
use halfwheel_systems::rocketmq::{CheckAnswer, LocalTransactionState};

use crate::model::tables::ORDERS;
use crate::role;
use crate::settings::database::reader;
use crate::settings::half_message::{CHECK, Check};

/// A row per transaction, holding the [`LocalTransactionState`] of whoever got there first.
pub(super) static TRANSACTION_LOG: Table = Table {
    name: "transaction_log",
    title: "panel.transaction-log",
    columns: &["tx_id", "state"],
    show: |_, row| {
        vec![
            row.entity().into(),
            Arg::Name(if is_committed(row) { "COMMITTED" } else { "ABORTED" }),
        ]
    },
    on_commit: |_, _| {},
};

fn is_committed(row: &Row) -> bool {
    row.values[0] == LocalTransactionState::Commit as i64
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
    if scope.me.role == role::STRANGER { role::STRANGER_DB } else { role::ORDERS_DB }.first()
}

fn own_reader(scope: &Scope) -> NodeId {
    if scope.me.role == role::STRANGER { own_database(scope) } else { reader(scope.scenario()) }
}

fn answer(scope: &mut Scope, verdict: LocalTransactionState, why: &'static str) {
    scope.set(CheckAnswer { state: verdict, reason: why });
}

const LOOK_FOR_ROW: Step = Step::new("check", |scope| {
    let database = own_reader(scope);
    let read = Read(&ORDERS, scope.entity().key());
    database::query(scope, database, read);
});

fn answer_by_row(scope: &mut Scope, otherwise: LocalTransactionState, why: &'static str) {
    match scope.reply::<QueryResult>().row() {
        Some(_) => answer(scope, LocalTransactionState::Commit, "check.row-found"),
        None => answer(scope, otherwise, why),
    }
}

const fn listener(name: &'static str, steps: &'static [Step]) -> Routine {
    Routine { name, steps }
}

pub(super) static ROW_OR_UNKNOWN: Routine = listener(
    "row-or-unknown",
    &[LOOK_FOR_ROW.then(|scope| {
        answer_by_row(scope, LocalTransactionState::Unknown, "check.no-row-unknown")
    })],
);

pub(super) static ROW_OR_ROLLBACK: Routine = listener(
    "row-or-rollback",
    &[LOOK_FOR_ROW.then(|scope| {
        answer_by_row(scope, LocalTransactionState::Rollback, "check.no-row-rollback")
    })],
);

pub(super) static LOOK_IN_LOG: Routine = listener(
    "look-in-log",
    &[Step::new("check", |scope| {
        let database = own_reader(scope);
        let read = Read(&TRANSACTION_LOG, scope.entity().key());
        database::query(scope, database, read);
    })
    .then(|scope| match (scope.reply::<QueryResult>().row(), scope.get(&CHECK)) {
        (Some(_), _) => answer(scope, LocalTransactionState::Commit, "check.log-found"),
        (None, Check::RowOrRollback) => {
            answer(scope, LocalTransactionState::Rollback, "check.no-row-rollback")
        }
        (None, _) => answer(scope, LocalTransactionState::Unknown, "check.no-row-unknown"),
    })],
);

pub(super) static ALWAYS_UNKNOWN: Routine = listener(
    "always-unknown",
    &[Step::new("check", |scope| {
        answer(scope, LocalTransactionState::Unknown, "check.blind-unknown")
    })],
);

pub(super) static ALWAYS_COMMIT: Routine = listener(
    "always-commit",
    &[Step::new("check", |scope| {
        answer(scope, LocalTransactionState::Commit, "check.blind-commit")
    })],
);

pub(super) static ALWAYS_ROLLBACK: Routine = listener(
    "always-rollback",
    &[Step::new("check", |scope| {
        answer(scope, LocalTransactionState::Rollback, "check.blind-rollback")
    })],
);

/// The insert waits for a transaction that is still open, and shuts out one that has not begun.
pub(super) static FENCE_ROW: Routine = listener(
    "fence-row",
    &[
        Step::new("check", |scope| {
            let database = own_database(scope);
            let order = scope.entity();
            let aborted = Row::of(order, LocalTransactionState::Rollback as i64);
            database::execute_and_commit(
                scope,
                database,
                Insert(&TRANSACTION_LOG, order.key(), aborted),
            );
        })
        .then(|scope| match scope.reply::<QueryResult>().row() {
            None => {
                answer(scope, LocalTransactionState::Rollback, "check.fence-aborted");
                scope.finish();
            }
            // On the primary, the read that follows sees the row that was in the way.
            row if own_reader(scope) == own_database(scope) => {
                answer_by_fence(scope, row);
                scope.finish();
            }
            Some(_) => {}
        }),
        Step::plain("read-fence", |scope| {
            _ = database::query(
                scope,
                own_reader(scope),
                Read(&TRANSACTION_LOG, scope.entity().key()),
            )
        })
        .then(|scope| answer_by_fence(scope, scope.reply::<QueryResult>().row())),
    ],
);

/// The insert has shown that there is a row. A read that misses it is behind, and knows nothing.
fn answer_by_fence(scope: &mut Scope, row: Option<Row>) {
    match row {
        Some(row) if is_committed(&row) => {
            answer(scope, LocalTransactionState::Commit, "check.fence-committed")
        }
        Some(_) => answer(scope, LocalTransactionState::Rollback, "check.fence-aborted"),
        None => answer(scope, LocalTransactionState::Unknown, "check.fence-unseen"),
    }
}
