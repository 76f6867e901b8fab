//! `outbox.select = "change-log"`: a relay that reads the database's log, as Canal and Debezium do.
//! The log is in commit order, so no row is passed over. The relay saves its position only now and
//! then, so a restart sends again what came after that.

use halfwheel_sim::kernel::{Ctx, Input, Job, Locals, Loss, Node, Peek, Routine, Step, Unkeyed};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::view::{Body, NodeView, Panel};
use halfwheel_spring::EntryKind;
use halfwheel_systems::database;
use halfwheel_systems::database::{Blocked, Database, QueryResult, Sql, Table, Tx};

use crate::model::local::ORDERS_DB;
use crate::model::worklist;
use crate::model::worklist::Worklist;
use crate::settings::outbox::CHECKPOINT;
use crate::{java, role};

const READ: &str = "read-log";
const SAVE: &str = "save-position";
/// How soon the relay sees a commit.
const READ_EVERY: Millis = 100;
const RETRY_AFTER: Millis = SECOND;
const BATCH: usize = 100;

/// The message table. Nothing reads or updates it: its inserts are there for the log.
pub(super) static MESSAGES: Table = Table {
    name: "outbox",
    title: "panel.outbox",
    columns: &["order"],
    show: |_, row| vec![row.entity().into()],
    on_commit: |_, _| {},
};

#[derive(Clone, Default, Hash)]
pub(super) struct LogRelay {
    /// The messages read and not yet sent, each with the position after its commit.
    batch: Worklist,
    position: u32,
    /// The position in the relay's offset file.
    saved: u32,
    /// The furthest that the relay has got. A message before that is told as a repeat.
    furthest: Unkeyed<u32>,
}

impl Node for LogRelay {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(READ, READ_EVERY).polling(role::ORDERS_DB));
                ctx.every(Job::new(SAVE, ctx.get(&CHECKPOINT)));
            }
            Input::Job(READ) if !self.batch.is_busy() => _ = ctx.start(&TAIL, Locals::default()),
            Input::Job(SAVE) if self.saved != self.position => {
                self.saved = self.position;
                ctx.tell("change-log.saved").with("position", self.saved);
            }
            _ => {}
        }
    }

    /// A relay that has lost its offset file starts from the beginning of the log.
    fn crash(&mut self, loss: Loss) {
        self.batch.clear();
        if loss == Loss::Disk {
            self.saved = 0;
        }
        self.position = self.saved;
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if job == SAVE {
            return (self.saved != self.position).then_some(0);
        }
        let has_news =
            |database: &Database| database.has_logged_insert(&MESSAGES, self.position).then_some(0);
        peek.reachable::<Database>(ORDERS_DB)?;
        worklist::next_find(peek, ORDERS_DB, &has_news).filter(|_| !self.batch.is_busy())
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let figures = vec![
            ("figure.log-saved", self.saved.into()),
            ("figure.log-read", self.position.into()),
        ];
        view.panels.push(Panel::stored("panel.log-position", "", Body::Figures(figures)));
        view.panels.extend(
            peek.countdown(SAVE).map(|wait| Panel::in_memory("panel.next-checkpoint", "", wait)),
        );
        view.panels.push(self.batch.panel("panel.relay-batch"));
    }
}

/// The messages committed from this position of the log on.
#[derive(Hash)]
struct ReadLog(u32);

impl Sql for ReadLog {
    fn name(&self) -> &'static str {
        "read-log"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult {
            count: 0,
            rows: tx.logged_inserts(&MESSAGES, self.0).take(BATCH).collect(),
        })
    }
}

static TAIL: Routine = Routine {
    name: "relay-change-log",
    steps: &[
        Step::plain("read", |scope| {
            let position = scope.node::<LogRelay>().position;
            database::query(scope, ORDERS_DB, ReadLog(position));
        })
        .then(|scope| {
            let mut rows = scope.reply::<QueryResult>().rows;
            let relay = scope.node::<LogRelay>();
            rows.retain(|(position, _)| *position > relay.position.into());
            let first = rows.first().map(|(_, row)| *row);
            let first = first.filter(|_| relay.batch.fill(rows));
            worklist::turn_to(scope, first, "found");
        }),
        Step::plain("found", |scope| {
            let relay = scope.node::<LogRelay>();
            let (position, _) = relay.batch.current();
            let key = if position > (*relay.furthest).into() {
                "change-log.read"
            } else {
                "change-log.read-again"
            };
            scope.tell(key).toward(ORDERS_DB).with("position", position);
        }),
        Step::plain("onOutboxInsert", |scope| java::enter(scope, &EntryKind::OutboxInsert))
            .catch("retry"),
        Step::plain("next", |scope| {
            let relay = scope.node::<LogRelay>();
            relay.position = relay.batch.current().0 as u32;
            *relay.furthest = relay.position.max(*relay.furthest);
            let row = relay.batch.advance();
            worklist::turn_to(scope, row, "found");
        }),
        // To go on to the next message would break the log's order.
        Step::plain("retry", |scope| scope.sleep(RETRY_AFTER))
            .then(|scope| scope.goto("onOutboxInsert")),
    ],
};
