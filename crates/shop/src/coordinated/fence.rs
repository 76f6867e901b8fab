//! The fence table: a row per branch, written in the same local transaction as the business change.
//! Its states and rules are Seata's.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::choices;
use halfwheel_sim::kernel::{Exception, Scope, Step};
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, Table, Tx};

use super::branch::own_database;
use super::{BranchCall, BranchNumber, MAX_BRANCHES};
use crate::settings::coordinated::is_fenced;

const REFUSED: Exception = Exception("exception.fence-row");

choices! {
    enum FenceState {
        Tried = "TRIED",
        Committed = "COMMITTED",
        RolledBack = "ROLLBACKED",
        Suspended = "SUSPENDED",
    }
}

impl FenceState {
    fn of(row: &Row) -> Self {
        Self::ALL[row.values[0] as usize]
    }
}

pub(super) static TABLE: Table = Table {
    name: "fence_log",
    title: "panel.fence",
    columns: &["xid", "branch", "status"],
    show: |id, row| {
        vec![
            row.entity().into(),
            (id % u64::from(MAX_BRANCHES) + 1).into(),
            FenceState::of(row).name().into(),
        ]
    },
    on_commit: |_, _| {},
};

#[derive(Clone, Copy, PartialEq, Hash)]
enum FenceDecision {
    Run,
    /// The call succeeds without running.
    Skip,
    Refuse,
}

/// What becomes of a call, and the state to write.
fn rule(verb: BranchCall, state: Option<FenceState>) -> (FenceDecision, Option<FenceState>) {
    let undoes = matches!(verb, BranchCall::Cancel | BranchCall::Compensate);
    match state {
        None if verb.is_first_phase() => (FenceDecision::Run, Some(FenceState::Tried)),
        None if undoes => (FenceDecision::Skip, Some(FenceState::Suspended)),
        Some(FenceState::Tried) if undoes => (FenceDecision::Run, Some(FenceState::RolledBack)),
        Some(FenceState::Tried) if verb == BranchCall::Confirm => {
            (FenceDecision::Run, Some(FenceState::Committed))
        }
        Some(FenceState::Committed) if verb == BranchCall::Confirm => (FenceDecision::Skip, None),
        Some(FenceState::RolledBack | FenceState::Suspended) if undoes => {
            (FenceDecision::Skip, None)
        }
        _ => (FenceDecision::Refuse, None),
    }
}

/// Locks the branch's row and moves it on. It answers with the row as it was.
#[derive(Hash)]
struct Pass(EntityId, BranchCall, BranchNumber);

impl Sql for Pass {
    fn name(&self) -> &'static str {
        if self.1.is_first_phase() { "insert" } else { "update" }
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let Self(order, verb, BranchNumber(number)) = *self;
        let id = order.key() * u64::from(MAX_BRANCHES) + u64::from(number);
        let before = tx.lock(&TABLE, id)?;
        if let (_, Some(state)) = rule(verb, before.as_ref().map(FenceState::of)) {
            tx.write(&TABLE, id, Some(Row::of(order, state as i64)))?;
        }
        Ok(QueryResult::found(id, before))
    }
}

fn is_skipped(scope: &Scope) -> bool {
    scope.locals().find() == Some(&FenceDecision::Skip)
}

/// Opens the branch's transaction. In the second phase, [`SKIP`] must come next.
pub(super) const CHECK: Step = Step::plain("fence", |scope| {
    if is_fenced(scope.scenario()) {
        let database = own_database(scope);
        let pass = Pass(scope.entity(), scope.var(), scope.var());
        database::execute(scope, database, pass);
    }
})
.then(|scope| {
    if !is_fenced(scope.scenario()) {
        return;
    }
    let database = own_database(scope);
    let verb = scope.var::<BranchCall>();
    let state = scope.reply::<QueryResult>().row().as_ref().map(FenceState::of);
    let (decision, _) = rule(verb, state);
    scope.set(decision);
    let key = match (decision, state) {
        (FenceDecision::Run, _) => return,
        (FenceDecision::Skip, None) => "fence.suspends",
        (FenceDecision::Skip, _) => "fence.repeated",
        (FenceDecision::Refuse, _) => {
            scope.throw(REFUSED);
            "fence.refuses"
        }
    };
    scope
        .tell(key)
        .toward(database)
        .with("verb", verb.name())
        .with("state", state.map_or("NULL", FenceState::name));
});

pub(super) const SKIP: Step = Step::plain("skip", |scope| {
    if is_skipped(scope) {
        let database = own_database(scope);
        database::commit(scope, database);
    }
})
.then(|scope| {
    if is_skipped(scope) {
        scope.finish();
    }
});
