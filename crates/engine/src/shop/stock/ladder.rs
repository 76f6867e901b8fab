//! The application's own retries: a few waits inside the listener, and then a table for a person.
//!
//! The message stays unacknowledged throughout, so a crash on the ladder loses nothing and starts it afresh.

use super::{Outcome, STOCK_DB, WAITS, one_attempt};
use crate::cast::{OrderId, Role};
use crate::database::{self, Answer, Blocked, Database, Insert, Row, Sql, Table, Tx};
use crate::kernel::{Ctx, Locals, Peek, Routine, Step};
use crate::scenario::action::Action;
use crate::shop::brokers::Letter;
use crate::shop::judge::Fact;
use crate::trace::Arg;
use crate::view::{self, Body, NodeView, Panel, Tone};

/// A row per order. Its values are the message id and the attempts made. [`show`] draws it, with its buttons.
pub(super) static MANUAL: Table = Table {
    name: "manual_task",
    title: "",
    columns: &[],
    show: |_, _| Vec::new(),
    on_commit: |change, ctx| {
        if change.after.is_some() { Fact::Parked } else { Fact::Replayed }.of(OrderId(change.id as u32), ctx);
    },
};

#[derive(Clone, Copy, Hash)]
struct Failures(u32);

pub(super) static LADDER: Routine = Routine {
    name: "retry-ladder",
    role: Role::Stock,
    steps: &[
        Step::plain("begin", |scope| scope.set(Failures(0))),
        Step::plain("attempt", |scope| scope.run(one_attempt(scope.scenario())))
            .then(|scope| scope.finish())
            .catch("back-off"),
        Step::plain("back-off", |scope| {
            let Failures(before) = scope.var();
            scope.set(Failures(before + 1));
            if let Some(&wait) = scope.get(&WAITS).get(before as usize) {
                let why = Arg::Word(scope.caught().map_or("", |exception| exception.0));
                scope.tell("stock.backs-off").with("why", why).with("wait", Arg::duration(wait));
                let until = scope.now() + wait;
                scope.expect_attempt("back-off", before, until);
                scope.sleep(wait);
            }
        })
        .then(|scope| {
            if scope.var::<Failures>().0 as usize <= scope.get(&WAITS).len() {
                scope.goto("attempt");
            }
        }),
        Step::new("park", |scope| {
            let (Letter { order, id }, Failures(attempts)) = (scope.var(), scope.var());
            let row = Row { order: Some(order), values: [id.into(), attempts.into(), 0] };
            database::execute_and_commit(scope, STOCK_DB, Insert(&MANUAL, order.key(), row));
        })
        .then(|scope| {
            let Failures(attempts) = scope.var();
            scope.tell("stock.parked").toward(STOCK_DB).with("attempts", attempts);
            Outcome::Parked.log(scope);
        }),
    ],
};

/// The ids of [`MANUAL`] that a replay has yet to look at.
#[derive(Clone, Copy, Hash)]
struct Remaining {
    first: u64,
    last: u64,
}

impl Sql for Remaining {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        let next = tx.scan(&MANUAL, self.first).next().filter(|(id, _)| *id <= self.last);
        Ok(Answer { count: 0, rows: next.into_iter().collect() })
    }
}

#[derive(Hash)]
struct Close(OrderId);

impl Sql for Close {
    fn name(&self) -> &'static str {
        "delete"
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer, Blocked> {
        tx.write(&MANUAL, self.0.key(), None).map(|()| Answer::changed(true))
    }
}

pub(super) fn replay(action: &Action, ctx: &mut Ctx) {
    let (first, last) = action.order.map_or((0, u64::MAX), |order| (order.key(), order.key()));
    ctx.start(&REPLAY, Locals::of(Remaining { first, last }));
}

/// Each row gets one more attempt, and goes only if that succeeds.
pub(super) static REPLAY: Routine = Routine {
    name: "replay-manual",
    role: Role::Stock,
    steps: &[
        Step::plain("next", |scope| {
            let remaining: Remaining = scope.var();
            database::query(scope, STOCK_DB, remaining);
        })
        .then(|scope| {
            let Some(row) = scope.reply::<Answer>().row() else { return scope.finish() };
            scope.take_up(row.order);
            scope.set(Letter { order: row.order(), id: row.values[0] as u32 });
            scope.set(Remaining { first: row.order().key() + 1, ..scope.var() });
        }),
        Step::plain("attempt", |scope| {
            scope.tell("stock.replayed");
            scope.run(one_attempt(scope.scenario()));
        })
        .catch("keep"),
        Step::plain("close", |scope| {
            let close = Close(scope.order());
            database::execute_and_commit(scope, STOCK_DB, close);
        })
        .then(|scope| scope.goto("next")),
        Step::plain("keep", |scope| _ = scope.tell("stock.replay-failed")).then(|scope| scope.goto("next")),
    ],
};

pub(super) fn show(view: &mut NodeView, peek: &Peek) {
    let Some(database) = peek.node::<Database>(STOCK_DB) else { return };
    let parked: Vec<_> = database.rows(&MANUAL, 0).map(|(_, row)| row).collect();
    view.alert_parked("alert.manual", parked.len() as u64);
    let table = Body::table(&["order_id", "attempts"], parked.into_iter(), |row| view::Row {
        order: row.order,
        values: vec![row.order().into(), row.values[1].into()],
        tone: Tone::Alert,
        action: Some(Action::offer("replay", row.order(), peek.cast())),
    });
    view.panels.push(Panel::stored("panel.manual", MANUAL.name, table));
}
