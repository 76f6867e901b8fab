//! The timeout service's side of a release: it is sent after the cancellation, and again until it
//! is acknowledged.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Finished, Input, Job, Locals, Peek, Routine, Scope, Step,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_systems::database;
use halfwheel_systems::database::{
    Blocked, Database, Delete, QueryResult, ReadAll, Row, Sql, Table, Tx,
};

use super::service::release_sender;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{OrderStatus, RETURNS, SetStatus};
use crate::model::worklist::Worklist;
use crate::model::{FaultNames, Shop, worklist};
use crate::role;
use crate::settings::database::reader;
use crate::settings::release::{Release, policy};
use crate::stock::release::{ACK, REQUEST, RETURN_STOCK};

const JOB: &str = "resend-releases";
/// How often unacknowledged releases are looked for, and how long each attempt waits.
const RETRY_INTERVAL: Millis = 5 * SECOND;

/// A row for each release that has not been acknowledged.
static PENDING: Table = Table {
    name: "pending_release",
    title: "panel.pending-releases",
    columns: &["order_id"],
    show: |_, row| vec![row.entity().into()],
    on_commit: |_, _| {},
};

/// Cancels an order, and in the same transaction records the release if that is to be retried.
#[derive(Hash)]
pub struct Cancel {
    update: SetStatus,
    records_release: bool,
}

impl Cancel {
    pub fn new(order: EntityId, from: Option<OrderStatus>, ctx: &Ctx) -> Self {
        let update = SetStatus { order, from, to: OrderStatus::Cancelled };
        Self { update, records_release: policy(ctx.scenario()) == Release::Retried }
    }
}

impl Sql for Cancel {
    fn name(&self) -> &'static str {
        self.update.name()
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let answer = self.update.run(tx)?;
        if self.records_release && answer.count > 0 {
            let order = self.update.order;
            // Each statement on this table commits at once, so no lock can be in the way after the
            // update's write.
            tx.write(&PENDING, order.key(), Some(Row::of(order, 0)))?;
        }
        Ok(answer)
    }
}

#[derive(Clone, Default, Hash)]
pub struct Sender {
    /// The orders whose first attempt is under way, which the job leaves alone.
    first_attempts: Map<EntityId, ()>,
    /// Retries go one at a time, so an outage of the stock service costs the same however many
    /// orders wait.
    retries: Worklist,
}

impl Sender {
    pub fn handle(&self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start if policy(ctx.scenario()) == Release::Retried => {
                ctx.every(Job::new(JOB, RETRY_INTERVAL).polling(reader(ctx.scenario()).role));
            }
            Input::Job(JOB) if !self.retries.is_busy() => _ = ctx.start(&RESEND, Locals::default()),
            _ => {}
        }
    }

    pub fn finished(&mut self, finished: &Finished) {
        if let Some(order) = finished.entity.filter(|_| finished.is(&SEND)) {
            self.first_attempts.remove(&order);
        }
    }

    pub fn owns(job: &str) -> bool {
        job == JOB
    }

    pub fn next_work_at(&self, peek: &Peek) -> Option<Millis> {
        let has_rows = |database: &Database| (database.count(&PENDING) > 0).then_some(0);
        worklist::next_find(peek, reader(peek.scenario()), &has_rows)
            .filter(|_| !self.retries.is_busy())
    }
}

/// Follows a cancellation that changed the order's row. The release has a thread of its own, so
/// that the timer is not held up by the stock service.
pub const START_RELEASE: Step = Step::plain("start-release", |scope| {
    let order = scope.entity();
    let routine = match policy(scope.scenario()) {
        Release::Never => return,
        Release::Once => &SEND_ONCE,
        Release::Retried => {
            release_sender(scope).first_attempts.insert(order, ());
            &SEND
        }
    };
    scope.start(routine, Locals::default());
});

fn request(ctx: &Ctx) -> Envelope {
    Envelope::new(REQUEST, ctx.first_up(role::STOCK).unwrap_or(role::STOCK.first()), ())
}

fn call(scope: &mut Scope, key: &'static str) {
    let request = request(scope);
    scope.call(request, Some(RETRY_INTERVAL)).tell(key);
}

static SEND_ONCE: Routine = Routine {
    name: "release-once",
    steps: &[Step::plain("send", |scope| {
        let request = request(scope);
        scope.send(request).tell("release.sent-once");
    })],
};

const MARK_RELEASED: Step = Step::new("mark-released", |scope| {
    let delete = Delete(&PENDING, scope.entity().key());
    database::execute_and_commit(scope, ORDERS_DB, delete);
})
.then(|scope| _ = scope.note("release.marked").toward(ORDERS_DB));

pub(super) static SEND: Routine = Routine {
    name: "release",
    steps: &[Step::plain("send", |scope| call(scope, "release.sent")), MARK_RELEASED],
};

pub(super) static RESEND: Routine = Routine {
    name: "resend-releases",
    steps: &[
        Step::plain("select", |scope| {
            _ = database::query(scope, reader(scope.scenario()), ReadAll(&PENDING))
        })
        .then(|scope| {
            let mut rows = scope.reply::<QueryResult>().rows;
            let sender = release_sender(scope);
            rows.retain(|(_, row)| !sender.first_attempts.contains(&row.entity()));
            let first = rows.first().map(|(_, row)| *row);
            let first = first.filter(|_| sender.retries.fill(rows));
            worklist::turn_to(scope, first, "send");
        }),
        Step::plain("send", |scope| call(scope, "release.sent-again")).catch("next"),
        MARK_RELEASED.catch("next"),
        Step::plain("next", |scope| {
            let row = release_sender(scope).retries.advance();
            worklist::turn_to(scope, row, "send");
        }),
    ],
};

pub(super) fn install(shop: &mut Shop) {
    let policy = policy(shop.scenario);
    if policy != Release::Never {
        shop.stock_tables.push(&RETURNS);
    }
    if policy == Release::Retried {
        shop.orders_tables.push(&PENDING);
    }
}

pub static NAMES: FaultNames = FaultNames {
    messages: &[REQUEST, ACK],
    routines: &[(role::TIMEOUTS, &SEND), (role::TIMEOUTS, &RESEND), (role::STOCK, &RETURN_STOCK)],
};
