//! The fence table: a row per branch, written in the same local transaction as the business change.
//! Its states and rules are Seata's.

use super::branch::own_database;
use super::{Verb, is_fenced};
use crate::cast::OrderId;
use crate::choices;
use crate::database::{self, Answer, Blocked, Row, Sql, Table, Tx};
use crate::kernel::{Exception, Scope, Step};

const REFUSED: Exception = Exception("exception.fence-row");

choices! {
    enum State { Tried = "TRIED", Committed = "COMMITTED", RolledBack = "ROLLBACKED", Suspended = "SUSPENDED" }
}

impl State {
    fn of(row: &Row) -> Self {
        Self::ALL[row.values[0] as usize]
    }
}

pub(super) static TABLE: Table = Table {
    name: "fence_log",
    title: "panel.fence",
    columns: &["xid", "status"],
    show: |_, row| vec![row.order().into(), State::of(row).name().into()],
    on_commit: |_, _| {},
};

#[derive(Clone, Copy, PartialEq, Hash)]
enum Ruling {
    Run,
    /// It succeeds without running.
    Skip,
    Refuse,
}

/// What becomes of a call, and the state to write.
fn rule(verb: Verb, state: Option<State>) -> (Ruling, Option<State>) {
    let undoes = matches!(verb, Verb::Cancel | Verb::Compensate);
    match state {
        None if verb.is_first_phase() => (Ruling::Run, Some(State::Tried)),
        None if undoes => (Ruling::Skip, Some(State::Suspended)),
        Some(State::Tried) if undoes => (Ruling::Run, Some(State::RolledBack)),
        Some(State::Tried) if verb == Verb::Confirm => (Ruling::Run, Some(State::Committed)),
        Some(State::Committed) if verb == Verb::Confirm => (Ruling::Skip, None),
        Some(State::RolledBack | State::Suspended) if undoes => (Ruling::Skip, None),
        _ => (Ruling::Refuse, None),
    }
}

/// Locks the branch's row and moves it on. It answers with the row as it was.
#[derive(Hash)]
struct Pass(OrderId, Verb);

impl Sql for Pass {
    fn name(&self) -> &'static str {
        if self.1.is_first_phase() { "insert" } else { "update" }
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let Self(order, verb) = *self;
        let before = tx.lock(&TABLE, order.key())?;
        if let (_, Some(state)) = rule(verb, before.as_ref().map(State::of)) {
            tx.write(&TABLE, order.key(), Some(Row::of(order, state as i64)))?;
        }
        Ok(Answer::found(order.key(), before))
    }
}

fn is_skipped(scope: &Scope) -> bool {
    scope.locals().find() == Some(&Ruling::Skip)
}

/// Opens the branch's transaction. In the second phase, [`SKIP`] must come next.
pub(super) const CHECK: Step = Step::plain("fence", |scope| {
    if is_fenced(scope.scenario()) {
        let (database, pass) = (own_database(scope), Pass(scope.order(), scope.var()));
        database::execute(scope, database, pass);
    }
})
.then(|scope| {
    if !is_fenced(scope.scenario()) {
        return;
    }
    let (database, verb) = (own_database(scope), scope.var::<Verb>());
    let state = scope.reply::<Answer>().row().as_ref().map(State::of);
    let (ruling, _) = rule(verb, state);
    scope.set(ruling);
    let key = match (ruling, state) {
        (Ruling::Run, _) => return,
        (Ruling::Skip, None) => "fence.suspends",
        (Ruling::Skip, _) => "fence.repeated",
        (Ruling::Refuse, _) => {
            scope.throw(REFUSED);
            "fence.refuses"
        }
    };
    scope.tell(key).toward(database).with("verb", verb.name()).with("state", state.map_or("NULL", State::name));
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
