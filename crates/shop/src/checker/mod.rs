//! Decides the shop's promises from its databases, and keeps the figures of its report.

mod history;
mod services;
mod system_events;

use std::any::Any;
use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, Role, Roster};
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Checker, CheckerCtx, Peek, Unkeyed};
use halfwheel_sim::promise::{Finding, Promise, Standing};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_spring::{EntryKind, Mistake, Use};
use halfwheel_systems::database::Database;
pub use history::{Attempt, OrderReport};
use history::{History, Repeated};

use crate::checker::services::Services;
use crate::model::facts::{AttemptOutcome, Fact};
use crate::model::tables::{
    DRAFTS, MoveStock, ORDERS, OrderStatus, RETURNS, STOCK_LOG, returned_units,
};
use crate::settings::code;
use crate::settings::coordinated::undoes_blindly;
use crate::settings::shop::{Publish, TOLERANCE, design, uses_delay};
use crate::{OrderPlan, java, promise, role};

#[derive(Clone, Hash)]
pub(crate) struct ShopChecker {
    has_stock: bool,
    has_delay: bool,
    /// A saga can undo an order that people have seen, and a reader's code can set any status.
    may_undo_payment: bool,
    /// Whether the reader's code gives stock back.
    gives_back: bool,
    /// Whether the reader's `onRelease` takes the place of the built-in one, which notes a skip.
    has_own_release: bool,
    /// The orders whose message such a listener has handled after their cancellation. It may then
    /// deduct nothing, whereas a message that never arrives is lost all the same.
    handled_late: Map<EntityId, ()>,
    guarantees: Unkeyed<Arc<[Promise]>>,
    undoes_blindly: bool,
    tolerance: Option<Millis>,
    services: Unkeyed<Services>,
    /// The parked messages, each with the service whose copy it is.
    parked: Map<(EntityId, Option<usize>), ()>,
    history: Unkeyed<History>,
    seen: Unkeyed<Seen>,
}

/// What has happened to any order, which says whether a promise was put to the test.
#[derive(Clone, Copy, Default)]
struct Seen {
    stored: u32,
    paid: u32,
    cancelled: bool,
    deducted: bool,
    undone: bool,
}

impl ShopChecker {
    pub fn new(scenario: &Scenario, roster: &Roster) -> Self {
        let has_delay = uses_delay(scenario);
        let due_ms = |order| has_delay.then(|| OrderPlan::of(order, scenario, roster).due);
        let code = code::own(scenario);
        let guarantees = code.iter().flat_map(|code| code.guarantees()).enumerate();
        let guarantees: Arc<[_]> =
            guarantees.map(|(index, entry)| promise::own(index, &entry.method)).collect();
        // A listener with a guarantee of its own need not be about stock at all.
        let has_other_business = !guarantees.is_empty()
            && code::listener(scenario).is_some()
            && !code::uses(scenario, Use::Deduct);
        let gives_back = code::uses(scenario, Use::GiveBack);
        Self {
            has_stock: design(scenario) != Publish::None && !has_other_business,
            has_delay,
            may_undo_payment: design(scenario) == Publish::Saga
                || code::uses(scenario, Use::SetStatus),
            gives_back,
            has_own_release: code::defines(scenario, &EntryKind::Release),
            handled_late: Map::default(),
            guarantees: Unkeyed(guarantees),
            undoes_blindly: undoes_blindly(scenario) || gives_back,
            tolerance: scenario.get(&TOLERANCE).filter(|_| has_delay),
            services: Unkeyed(Services::of(scenario)),
            parked: Map::default(),
            history: Unkeyed(History::new(roster.iter().map(due_ms))),
            seen: Unkeyed::default(),
        }
    }

    fn owes_returns(&self) -> bool {
        self.has_stock && (self.has_delay || (self.gives_back && self.may_undo_payment))
    }

    fn judge(&self, order: EntityId, peek: &Peek) -> impl Iterator<Item = Result<bool, Mistake>> {
        let runtime = peek.program::<java::Runtime>().filter(|_| !self.guarantees.is_empty());
        let guarantees = runtime.into_iter().flat_map(|runtime| runtime.code().guarantees());
        guarantees.map(move |guarantee| java::judge(guarantee, order, peek))
    }

    /// Why a `@Guarantee` could not be judged, if one could not.
    pub fn refusal(&self, peek: &Peek) -> Option<Mistake> {
        peek.cast().entities.iter().flat_map(|order| self.judge(order, peek)).find_map(Result::err)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn report(&self, peek: &Peek) -> Vec<OrderReport> {
        let roster = &peek.cast().entities;
        let report = |order: EntityId| {
            let StoredOrder { status, deductions, returns, .. } = StoredOrder::of(order, peek);
            OrderReport {
                id: roster.label(order),
                status: status.name(),
                deductions,
                returns,
                effects: self
                    .services
                    .further()
                    .map(|(index, name)| (name, services::effects(index, order, peek)))
                    .collect(),
                is_parked: self.is_parked(order, peek),
                ..self.history.report(order)
            }
        };
        roster.iter().map(report).collect()
    }

    /// Whether a service has yet to do its work for the order, and waits for a person.
    fn is_parked(&self, order: EntityId, peek: &Peek) -> bool {
        let mut parked =
            self.parked.iter_from(&(order, None)).take_while(|((of, _), ())| *of == order);
        parked.any(|((_, service), ())| match *service {
            None => StoredOrder::of(order, peek).deductions <= 0,
            Some(index) => services::effects(index, order, peek) == 0,
        })
    }

    fn park(&mut self, order: EntityId, service: Option<usize>, now: Millis) {
        if service.is_none() {
            self.history.edit(order).parked_ms.get_or_insert(now);
        }
        self.parked.insert((order, service), ());
    }

    /// How `no-loss` stands for a service that has not done its work.
    fn standing_of_undone(&self, order: EntityId, service: Option<usize>) -> Standing {
        if self.parked.contains(&(order, service)) { Standing::Parked } else { Standing::Waiting }
    }

    fn assess_consumers(
        &self,
        order: EntityId,
        exists: bool,
        peek: &Peek,
        findings: &mut Vec<Finding>,
    ) {
        for (index, _) in self.services.further() {
            let (promise, standing) = match (exists, services::effects(index, order, peek)) {
                (false, 1..) => (promise::NO_GHOST, Standing::Waiting),
                (true, 0) if self.services.wants(Some(index), order, peek) => {
                    (promise::NO_LOSS, self.standing_of_undone(order, Some(index)))
                }
                _ => continue,
            };
            findings.push(Finding {
                promise,
                entity: Some(order),
                service: Some(role::consumer(index)),
                standing,
            });
        }
    }

    fn change_status(
        &mut self,
        order: EntityId,
        before: OrderStatus,
        after: OrderStatus,
        ctx: &mut CheckerCtx,
    ) {
        self.seen.stored += u32::from(before == OrderStatus::Absent);
        if before == OrderStatus::Absent {
            self.history.edit(order).stored_ms = Some(ctx.now);
        }
        if after == OrderStatus::Paid {
            self.seen.paid += 1;
            self.history.edit(order).was_paid = true;
        }
        if before == OrderStatus::Paid
            && matches!(after, OrderStatus::Cancelled | OrderStatus::Absent)
        {
            ctx.breach(promise::PAID_KEPT, Some(order));
        }
        if after == OrderStatus::Cancelled && before != after {
            self.seen.cancelled = true;
            let history = self.history.edit(order);
            history.cancelled_ms.get_or_insert(ctx.now);
            let due = history.due_ms.unwrap_or(ctx.now);
            if ctx.now < due {
                ctx.breach(promise::NOT_EARLY, Some(order));
            }
            if self.tolerance.is_some_and(|tolerance| ctx.now > due + tolerance) {
                ctx.breach(promise::NOT_LATE, Some(order));
            }
        }
        ctx.progress();
    }

    fn change_deductions(&mut self, order: EntityId, deductions: i64, ctx: &mut CheckerCtx) {
        if deductions > 0 {
            self.seen.deducted = true;
            self.history.edit(order).deducted_ms.get_or_insert(ctx.now);
        }
        if deductions > 1 {
            ctx.breach(promise::NO_DUPLICATE, Some(order));
        }
        // A loop that deducts again and again is not progress, or it would never get its verdict.
        if (0..=2).contains(&deductions) {
            ctx.progress();
        }
    }
}

/// An order as its databases have it.
struct StoredOrder {
    status: OrderStatus,
    deductions: i64,
    reserved: i64,
    returns: i64,
    /// Whether the order's deduction came after its release.
    was_skipped: bool,
}

impl StoredOrder {
    fn of(order: EntityId, peek: &Peek) -> Self {
        let row = |role: Role, table| peek.node::<Database>(role.first())?.row(table, order.key());
        let log = row(role::STOCK_DB, &STOCK_LOG).unwrap_or_default();
        Self {
            status: OrderStatus::of(row(role::ORDERS_DB, &ORDERS)),
            deductions: log.values[0],
            reserved: log.values[1],
            returns: returned_units(row(role::STOCK_DB, &RETURNS)),
            was_skipped: MoveStock::was_skipped(log),
        }
    }

    fn returns_due(&self) -> i64 {
        if self.status == OrderStatus::Cancelled { self.deductions } else { 0 }
    }
}

impl Checker for ShopChecker {
    fn promises(&self) -> Vec<Promise> {
        let made = |promise: &Promise| match *promise {
            promise::NO_GHOST | promise::NO_LOSS | promise::NO_DUPLICATE => self.has_stock,
            promise::NO_SURPLUS => self.undoes_blindly,
            promise::STOCK_RETURNED => self.owes_returns(),
            promise::UNPAID_CANCELLED | promise::NOT_EARLY => self.has_delay,
            promise::PAID_KEPT => self.has_delay || self.may_undo_payment,
            promise::NOT_LATE => self.tolerance.is_some(),
            promise::NOTHING_STUCK => true,
            _ => false,
        };
        promise::ALL.into_iter().filter(made).chain(self.guarantees.iter().copied()).collect()
    }

    fn has_tested(&self, promise: Promise) -> bool {
        let seen = *self.seen;
        match promise {
            promise::NO_LOSS => seen.stored > 0,
            promise::NO_DUPLICATE => seen.deducted,
            promise::NO_SURPLUS => seen.undone,
            promise::UNPAID_CANCELLED => seen.stored > seen.paid,
            promise::PAID_KEPT => seen.paid > 0,
            promise::STOCK_RETURNED | promise::NOT_EARLY | promise::NOT_LATE => seen.cancelled,
            _ => true,
        }
    }

    fn listens_to(&self, event: &dyn Any) -> bool {
        event.is::<(EntityId, Fact)>() || system_events::fact_in(event).is_some()
    }

    fn observe(&mut self, event: &dyn Any, ctx: &mut CheckerCtx) {
        let reported = event.downcast_ref::<(EntityId, Fact)>().copied();
        let Some((order, fact)) = reported
            .or_else(|| ctx.entity.zip(system_events::fact_in(event)?.for_order(&self.services)))
        else {
            return;
        };
        let now = ctx.now;
        match fact {
            Fact::Delivered => self.history.add(order, Repeated::Delivery, now),
            Fact::Fired => self.history.add(order, Repeated::Firing, now),
            Fact::Checked => self.history.add(order, Repeated::Check, now),
            Fact::Attempt(by, outcome) => {
                self.history.log_attempt(order, by, outcome, now);
                let is_late = self.history.of(order).cancelled_ms.is_some();
                if self.has_own_release && is_late && outcome == AttemptOutcome::Skipped {
                    self.handled_late.insert(order, ());
                }
            }
            Fact::Emailed => self.history.edit(order).emails += 1,
            Fact::RefundDue => self.history.edit(order).refund_due = true,
            Fact::Discarded => _ = self.history.edit(order).discarded_ms.get_or_insert(now),
            Fact::Answered => _ = self.history.edit(order).answered_ms.get_or_insert(now),
            Fact::Parked(service) => self.park(order, service, now),
            Fact::OutboxFailed => {
                let further: Vec<_> =
                    self.services.further().map(|(index, _)| Some(index)).collect();
                for service in [None].into_iter().chain(further) {
                    self.park(order, service, now);
                }
            }
            Fact::Replayed(service) => _ = self.parked.remove(&(order, service)),
            Fact::Effects(index, times) => {
                self.seen.deducted = true;
                if times > 1 {
                    ctx.breach_by(Some(role::consumer(index)), promise::NO_DUPLICATE, Some(order));
                }
                if times <= 2 {
                    ctx.progress();
                }
            }
            Fact::Undone => self.seen.undone = true,
            Fact::Surplus if self.undoes_blindly => ctx.breach(promise::NO_SURPLUS, Some(order)),
            Fact::Surplus => {}
            Fact::Deductions(deductions) => self.change_deductions(order, deductions, ctx),
            Fact::Status { before, after } => self.change_status(order, before, after, ctx),
        }
    }

    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>) {
        let mut locked = vec![false; peek.cast().entities.len() as usize];
        let retrying_since = peek.retrying_since();
        let of_consumers =
            self.services.further().map(|(index, _)| role::database_of(role::consumer(index)));
        let databases =
            [role::ORDERS_DB.first(), role::STOCK_DB.first()].into_iter().chain(of_consumers);
        for database in databases.filter_map(|node| peek.node::<Database>(node)) {
            let drafts = database.rows(&DRAFTS, 0).map(|(_, row)| row.entity());
            // A retry that takes a lock and gives it up again has not left it for good.
            let lasting_locks = database
                .locked_entities()
                .filter(|(_, at)| retrying_since.is_none_or(|since| *at <= since));
            for order in lasting_locks.map(|(order, _)| order).chain(drafts) {
                locked[order.index()] = true;
            }
        }
        for order in peek.cast().entities.iter() {
            let stored = StoredOrder::of(order, peek);
            let mut find = |found: bool, promise, standing| {
                if found {
                    findings.push(Finding {
                        promise,
                        entity: Some(order),
                        service: None,
                        standing,
                    });
                }
            };
            let exists = stored.status != OrderStatus::Absent;
            let lacks_stock = self.has_stock
                && exists
                && stored.deductions <= 0
                && !stored.was_skipped
                && !self.handled_late.contains(&order)
                && self.services.wants(None, order, peek);
            let undeducted = self.standing_of_undone(order, None);
            find(!exists && stored.deductions > 0, promise::NO_GHOST, Standing::Waiting);
            find(lacks_stock, promise::NO_LOSS, undeducted);
            find(
                self.undoes_blindly && stored.returns > stored.deductions.max(0),
                promise::NO_SURPLUS,
                Standing::Waiting,
            );
            find(
                self.owes_returns() && stored.returns != stored.returns_due(),
                promise::STOCK_RETURNED,
                Standing::Waiting,
            );
            find(
                self.has_delay && stored.status == OrderStatus::Unpaid,
                promise::UNPAID_CANCELLED,
                Standing::Waiting,
            );
            find(
                locked[order.index()] || stored.reserved > 0,
                promise::NOTHING_STUCK,
                Standing::Waiting,
            );
            for (promise, verdict) in self.guarantees.iter().zip(self.judge(order, peek)) {
                find(verdict != Ok(true), *promise, Standing::Waiting);
            }
            self.assess_consumers(order, exists, peek, findings);
        }
    }
}
