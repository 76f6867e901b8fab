//! The relay: it polls the message table, and sends what it finds.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::{Ctx, Input, Job, Locals, Loss, Node, Peek, Routine, Scope, Step};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, Cell, Gauge, Lane, NodeView, Panel, Tone};
use halfwheel_spring::EntryKind;
use halfwheel_systems::database::{Database, QueryResult, Sql};
use halfwheel_systems::{REPLAY, database};

use super::sql::{RelayOperation, Statement};
use super::table;
use super::table::{CURSOR, FINISHED, OUTBOX, OutboxRow, OutboxStatus, TO_SEND};
use crate::model::local::ORDERS_DB;
use crate::model::worklist;
use crate::model::worklist::Worklist;
use crate::settings::database::reader;
use crate::settings::outbox::{EVERY, KEEP, selects_by_status};
use crate::stock::receipt::RECEIPT;
use crate::{java, role};

const SCAN: &str = "scan";
const CLEAN_UP: &str = "clean-up";

#[derive(Clone, Default, Hash)]
pub(super) struct Relay {
    batch: Worklist,
}

impl Node for Relay {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let operation = match input {
            Input::Start => {
                let job = |name, store: NodeId| Job::new(name, ctx.get(&EVERY)).polling(store.role);
                let scan = job(SCAN, reader(ctx.scenario()));
                let clean_up = job(CLEAN_UP, ORDERS_DB);
                ctx.every(scan);
                if ctx.get(&KEEP).is_some() {
                    ctx.every(clean_up);
                }
                None
            }
            Input::Job(SCAN) if !self.batch.is_busy() => {
                ctx.start(&RELAY, Locals::default());
                None
            }
            Input::Job(CLEAN_UP) => Some(RelayOperation::CleanUp),
            Input::Message(message) if message.name == RECEIPT => {
                message.entity().map(RelayOperation::Confirm)
            }
            Input::Script(_) if ctx.first_up(role::RELAY) == Some(ctx.me) => {
                input.action(REPLAY).map(|action| RelayOperation::Replay(action.entity))
            }
            _ => None,
        };
        if let Some(verb) = operation {
            ctx.start(&MAINTENANCE, Locals::of(verb));
        }
    }

    fn crash(&mut self, _: Loss) {
        self.batch.clear();
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job == SCAN && self.batch.is_busy() {
            return None;
        }
        let store = if job == SCAN { reader(peek.scenario()) } else { ORDERS_DB };
        worklist::next_find(peek, store, &|database| {
            let earliest =
                |index| database.rows(index, 0).next().map(|(key, _)| table::split(*key).0);
            let at = if job == CLEAN_UP {
                earliest(&FINISHED)
            } else if selects_by_status(peek.scenario()) {
                earliest(&TO_SEND)
            } else {
                let (_, row) =
                    database.rows(&OUTBOX, table::last_id(database.row(&CURSOR, 0)) + 1).next()?;
                OutboxRow::of(row).send_at()
            }?;
            Some(if at == 0 { 0 } else { peek.when_wall_reads(at as i64) })
        })
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.extend(
            peek.countdown(SCAN).map(|wait| Panel::in_memory("panel.relay-scan", "", wait)),
        );
        view.panels.push(self.batch.panel("panel.relay-batch"));
        let Some(database) = peek.node::<Database>(ORDERS_DB).filter(|_| peek.me.instance == 0)
        else {
            return;
        };
        let rows = database
            .rows(&OUTBOX, 0)
            .filter(|(_, row)| OutboxRow::of(row).state == OutboxStatus::Failed);
        let failed: Vec<_> = rows.map(|(_, row)| row.entity()).collect();
        if !failed.is_empty() {
            let lane = Lane::tail(failed.len(), |place| Cell {
                action: Some(Action::on(REPLAY, failed[place])),
                ..Cell::of(failed[place], Tone::Alert)
            });
            view.panels.push(Panel::stored(
                "panel.outbox-failed",
                "FAILED",
                Body::Lanes(vec![lane]),
            ));
            view.gauges
                .push(Gauge::Alert { key: "alert.outbox-failed", count: failed.len() as u64 });
        }
    }
}

pub fn batch<'s>(scope: &'s mut Scope) -> &'s mut Worklist {
    &mut scope.node::<Relay>().batch
}

fn write(scope: &mut Scope, verb: RelayOperation) {
    let statement = Statement::new(verb, scope);
    database::execute_and_commit(scope, ORDERS_DB, statement);
}

/// A statement on the current row of the batch.
pub fn statement_on_row(scope: &mut Scope, verb: fn(u64) -> RelayOperation) -> impl Sql + use<> {
    let (id, _) = batch(scope).current();
    Statement::new(verb(id), scope)
}

/// The row as an update left it, if the update matched.
fn updated(scope: &Scope) -> Option<OutboxRow> {
    scope.reply::<QueryResult>().row().as_ref().map(OutboxRow::of)
}

pub fn scan(scope: &mut Scope) {
    let scan = Statement::new(RelayOperation::Scan, scope);
    database::query(scope, reader(scope.scenario()), scan);
}

/// Makes what [`scan`] found the batch, and returns whether there is a row to work on.
pub fn take_batch(scope: &mut Scope) -> bool {
    let rows = scope.reply::<QueryResult>().rows;
    let count = rows.len();
    let Some((id, row)) = rows.first().copied().filter(|_| batch(scope).fill(rows)) else {
        return false;
    };
    scope.set_entity(row.entity);
    let key = match OutboxRow::of(&row).state {
        _ if !selects_by_status(scope.scenario()) => "outbox.found-by-cursor",
        OutboxStatus::Sent => "outbox.found-unconfirmed",
        _ => "outbox.found",
    };
    let store = reader(scope.scenario());
    scope.tell(key).toward(store).with("count", count).with("id", id);
    true
}

/// Returns whether the claim has succeeded.
pub fn tell_claim(scope: &mut Scope) -> bool {
    let until = updated(scope).and_then(OutboxRow::send_at);
    match until {
        Some(until) => {
            scope.tell("outbox.claimed").toward(ORDERS_DB).with("until", Arg::instant(until))
        }
        None => scope.tell("outbox.claim-lost").toward(ORDERS_DB),
    };
    until.is_some()
}

pub fn tell_marked(scope: &mut Scope, key: &'static str) {
    let Some(record) = updated(scope) else { return };
    let (id, _) = batch(scope).current();
    let key = match record.state {
        OutboxStatus::Failed => "outbox.failed",
        _ if key == "outbox.marked" && !selects_by_status(scope.scenario()) => {
            "outbox.cursor-moved"
        }
        _ => key,
    };
    scope.tell(key).toward(ORDERS_DB).with("id", id).with("retries", record.retry_count);
}

static RELAY: Routine = Routine {
    name: "relay",
    steps: &[
        Step::plain("relay", |scope| java::enter(scope, &EntryKind::Relay)).catch("end"),
        Step::plain("end", |scope| {
            if java::take_outcome(scope).has_rows {
                batch(scope).clear();
            }
        }),
    ],
};

/// Runs the local [`RelayOperation`].
static MAINTENANCE: Routine = Routine {
    name: "relay-chore",
    steps: &[Step::plain("chore", |scope| write(scope, scope.var())).then(|scope| {
        let key = match scope.var() {
            RelayOperation::CleanUp => "outbox.deleted",
            RelayOperation::Confirm(_) => "outbox.confirmed",
            _ => "outbox.replayed",
        };
        for (_, row) in scope.reply::<QueryResult>().rows {
            scope.about(row.entity).tell(key).toward(ORDERS_DB);
        }
    })],
};
