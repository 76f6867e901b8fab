//! The application's own retries: a few waits inside the listener, and then a table for a person.
//!
//! The message stays unacknowledged throughout, so a crash on the ladder loses nothing and starts
//! it afresh.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Locals, Peek, Routine, Step};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view;
use halfwheel_sim::view::{Body, NodeView, Panel, Tone};
use halfwheel_systems::database::{Blocked, Database, Insert, QueryResult, Row, Sql, Table, Tx};
use halfwheel_systems::{Message, REPLAY, alert_parked, database};

use super::{one_attempt, own_database, tell_of_database};
use crate::model::facts::{AttemptOutcome, Fact};
use crate::role;
use crate::settings::stock::WAITS;

/// A row per order. Its values are the message id and the attempts made. [`show`] draws it, with
/// its buttons.
pub(super) static MANUAL: Table = Table {
    name: "manual_task",
    title: "",
    columns: &[],
    show: |_, _| Vec::new(),
    on_commit: |change, ctx| {
        let service = role::consumer_index(ctx.me.role);
        if change.after.is_some() { Fact::Parked(service) } else { Fact::Replayed(service) }
            .of(EntityId(change.id as u32), ctx);
    },
};

#[derive(Clone, Copy, Hash)]
struct Failures(u32);

pub(super) static LADDER: Routine = Routine {
    name: "retry-ladder",
    steps: &[
        Step::plain("begin", |scope| scope.set(Failures(0))),
        Step::plain("attempt", |scope| scope.run(one_attempt(scope.me.role, scope.scenario())))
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
            let Message { key: order, id, .. } = scope.var();
            let Failures(attempts) = scope.var();
            let row = Row { entity: Some(order), values: [id.into(), attempts.into(), 0] };
            database::execute_and_commit(
                scope,
                own_database(scope),
                Insert(&MANUAL, order.key(), row),
            );
        })
        .then(|scope| {
            let Failures(attempts) = scope.var();
            tell_of_database(scope, "stock.parked").with("attempts", attempts);
            AttemptOutcome::Parked.log(scope);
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

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let next = tx.scan(&MANUAL, self.first).next().filter(|(id, _)| *id <= self.last);
        Ok(QueryResult { count: 0, rows: next.into_iter().collect() })
    }
}

#[derive(Hash)]
struct Close(EntityId);

impl Sql for Close {
    fn name(&self) -> &'static str {
        "delete"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        tx.write(&MANUAL, self.0.key(), None).map(|()| QueryResult::changed(true))
    }
}

pub(super) fn replay(action: &Action, ctx: &mut Ctx) {
    let (first, last) = action.entity.map_or((0, u64::MAX), |order| (order.key(), order.key()));
    ctx.start(&REPLAY_MANUAL, Locals::of(Remaining { first, last }));
}

/// Each row gets one more attempt, and goes only if that succeeds.
pub(super) static REPLAY_MANUAL: Routine = Routine {
    name: "replay-manual",
    steps: &[
        Step::plain("next", |scope| {
            let remaining: Remaining = scope.var();
            database::query(scope, own_database(scope), remaining);
        })
        .then(|scope| {
            let Some(row) = scope.reply::<QueryResult>().row() else { return scope.finish() };
            scope.set_entity(row.entity);
            scope.set(Message::new(row.entity()).with_id(row.values[0] as u32));
            scope.set(Remaining { first: row.entity().key() + 1, ..scope.var() });
        }),
        Step::plain("attempt", |scope| {
            scope.tell("stock.replayed");
            scope.run(one_attempt(scope.me.role, scope.scenario()));
        })
        .catch("keep"),
        Step::plain("close", |scope| {
            let close = Close(scope.entity());
            database::execute_and_commit(scope, own_database(scope), close);
        })
        .then(|scope| scope.goto("next")),
        Step::plain("keep", |scope| _ = scope.tell("stock.replay-failed"))
            .then(|scope| scope.goto("next")),
    ],
};

pub(super) fn show(view: &mut NodeView, peek: &Peek) {
    let Some(database) = peek.node::<Database>(role::database_of(peek.me.role)) else { return };
    let parked: Vec<_> = database.rows(&MANUAL, 0).map(|(_, row)| row).collect();
    alert_parked(view, "alert.manual", parked.len() as u64);
    let table = Body::table(&["order_id", "attempts"], parked.into_iter(), |row| view::TableRow {
        entity: row.entity,
        values: vec![row.entity().into(), row.values[1].into()],
        tone: Tone::Alert,
        action: Some(Action::on(REPLAY, row.entity())),
    });
    view.panels.push(Panel::stored("panel.manual", MANUAL.name, table));
}
