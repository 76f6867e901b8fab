//! The timeout service's side of a release: it is sent after the cancellation, and again until it
//! is acknowledged.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{
    Ctx, Envelope, Finished, Input, Job, Locals, Peek, Routine, Scope, Step,
};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_sim::trace::EventBuilder;
use halfwheel_spring::{EntryKind, Use};
use halfwheel_systems::database;
use halfwheel_systems::database::{
    Blocked, Database, Delete, QueryResult, ReadAll, Row, Sql, Table, Tx,
};

use super::service::release_sender;
use crate::model::tables::{OrderStatus, RETURNS, SetStatus};
use crate::model::worklist::Worklist;
use crate::model::{FaultNames, Shop, worklist};
use crate::settings::code;
use crate::settings::database::reader;
use crate::settings::release::{Release, policy};
use crate::stock::release::{ACK, REQUEST};
use crate::{java, role};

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
            // Whoever holds this row's lock has the order's too, or commits at once, so no lock can be
            // in the way after the update's write.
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
pub(super) fn start_release(scope: &mut Scope) {
    let order = scope.entity();
    match policy(scope.scenario()) {
        Release::Never => return,
        Release::Once => {}
        Release::Retried => _ = release_sender(scope).first_attempts.insert(order, ()),
    }
    scope.start(&SEND, Locals::default());
}

static SEND: Routine = Routine {
    name: "release",
    steps: &[Step::plain("afterCancel", |scope| java::enter(scope, &EntryKind::AfterCancel))],
};

static RESEND: Routine = Routine {
    name: "resend-releases",
    steps: &[
        Step::plain("resendReleases", |scope| java::enter(scope, &EntryKind::ResendReleases))
            .catch("end"),
        Step::plain("end", |scope| {
            if java::take_outcome(scope).has_rows {
                retries(scope).clear();
            }
        }),
    ],
};

pub fn send<'s>(scope: &'s mut Scope, waits: bool) -> EventBuilder<'s> {
    let request =
        Envelope::new(REQUEST, scope.first_up(role::STOCK).unwrap_or(role::STOCK.first()), ());
    if waits { scope.call(request, Some(RETRY_INTERVAL)) } else { scope.send(request) }
}

/// The statement that marks an order's release as acknowledged.
pub fn deletion(order: EntityId) -> Delete {
    Delete(&PENDING, order.key())
}

pub fn retries<'s>(scope: &'s mut Scope) -> &'s mut Worklist {
    &mut release_sender(scope).retries
}

pub fn scan(scope: &mut Scope) {
    database::query(scope, reader(scope.scenario()), ReadAll(&PENDING));
}

/// Makes what [`scan`] found the batch, and returns its first row.
pub fn take_batch(scope: &mut Scope) -> Option<Row> {
    let mut rows = scope.reply::<QueryResult>().rows;
    let sender = release_sender(scope);
    rows.retain(|(_, row)| !sender.first_attempts.contains(&row.entity()));
    rows.first().map(|(_, row)| *row).filter(|_| sender.retries.fill(rows))
}

pub(super) fn install(shop: &mut Shop) {
    let policy = policy(shop.scenario);
    if policy != Release::Never || code::uses(shop.scenario, Use::GiveBack) {
        shop.stock_tables.push(&RETURNS);
    }
    if policy == Release::Retried {
        shop.orders_tables.push(&PENDING);
    }
}

pub static NAMES: FaultNames = FaultNames {
    messages: &[REQUEST, ACK],
    java_steps: &[(role::TIMEOUTS, &["mark-released"]), (role::STOCK, &["return-stock"])],
    ..FaultNames::NONE
};
