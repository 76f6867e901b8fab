//! Judges the shop's promises from its databases, and keeps the figures of its report.

use std::any::Any;

use super::coordinated::{self, DRAFTS};
use super::history::{History, OrderReport, Repeated};
use super::orders::Plan;
use super::release::{self, RETURNS};
use super::settings::{PUBLISH, Publish, TOLERANCE, uses_delay};
use super::stock::Outcome;
use super::tables::{MoveStock, ORDERS, STOCK_LOG, Status};
use crate::Scenario;
use crate::cast::{OrderId, Role, Roster};
use crate::collections::Map;
use crate::database::Database;
use crate::kernel::{ActivationId, Court, Ctx, Judge, Peek, Unkeyed};
use crate::promise::{Finding, Promise, Standing};
use crate::report::Details;
use crate::time::Millis;

/// Something that happened to an order. The judge is shown `(OrderId, Fact)`.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The stock service's code was handed it.
    Delivered,
    /// For its consume log: what a routine of the stock service has made of it.
    Attempt(ActivationId, Outcome),
    Emailed,
    Checked,
    Discarded,
    /// The timeout service's code was handed it.
    Fired,
    /// It went to a dead-letter queue or a manual table.
    Parked,
    /// An operator has taken it from there.
    Replayed,
    /// The order service's request has returned or thrown.
    Answered,
    Status {
        before: Status,
        after: Status,
    },
    Deductions(i64),
    /// More stock was given back for it than it took.
    Surplus,
    /// A Cancel or a compensation was run for it.
    Undone,
    /// It was paid for after its cancellation.
    RefundDue,
}

impl Fact {
    pub fn of(self, order: OrderId, ctx: &mut Ctx) {
        ctx.witness(&(order, self));
    }
}

#[derive(Clone, Hash)]
pub(super) struct ShopJudge {
    has_stock: bool,
    has_delay: bool,
    /// A saga can undo an order that people have seen.
    is_saga: bool,
    undoes_blindly: bool,
    tolerance: Option<Millis>,
    parked: Map<OrderId, ()>,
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

impl ShopJudge {
    pub fn new(scenario: &Scenario, roster: &Roster) -> Self {
        let has_delay = uses_delay(scenario);
        let due_ms = |order| has_delay.then(|| Plan::of(order, scenario, roster).due);
        Self {
            has_stock: scenario.get(&PUBLISH) != Publish::None,
            has_delay,
            is_saga: scenario.get(&PUBLISH) == Publish::Saga,
            undoes_blindly: coordinated::undoes_blindly(scenario),
            tolerance: scenario.get(&TOLERANCE).filter(|_| has_delay),
            parked: Map::default(),
            history: Unkeyed(History::new(roster.iter().map(due_ms))),
            seen: Unkeyed::default(),
        }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    fn change_status(&mut self, order: OrderId, before: Status, after: Status, court: &mut Court) {
        self.seen.stored += u32::from(before == Status::Absent);
        if after == Status::Paid {
            self.seen.paid += 1;
            self.history.edit(order).was_paid = true;
        }
        if before == Status::Paid && matches!(after, Status::Cancelled | Status::Absent) {
            court.breach(Promise::PaidKept, Some(order));
        }
        if after == Status::Cancelled && before != after {
            self.seen.cancelled = true;
            let history = self.history.edit(order);
            history.cancelled_ms.get_or_insert(court.now);
            let due = history.due_ms.unwrap_or(court.now);
            if court.now < due {
                court.breach(Promise::NotEarly, Some(order));
            }
            if self.tolerance.is_some_and(|tolerance| court.now > due + tolerance) {
                court.breach(Promise::NotLate, Some(order));
            }
        }
        court.progress();
    }

    fn change_deductions(&mut self, order: OrderId, deductions: i64, court: &mut Court) {
        if deductions > 0 {
            self.seen.deducted = true;
            self.history.edit(order).deducted_ms.get_or_insert(court.now);
        }
        if deductions > 1 {
            court.breach(Promise::NoDuplicate, Some(order));
        }
        // A loop that deducts again and again is not progress, or it would never get its verdict.
        if (0..=2).contains(&deductions) {
            court.progress();
        }
    }
}

/// An order as its databases have it.
struct Stored {
    status: Status,
    deductions: i64,
    reserved: i64,
    returns: i64,
    /// Its deduction came after its release.
    was_skipped: bool,
}

impl Stored {
    fn of(order: OrderId, peek: &Peek) -> Self {
        let row = |role: Role, table| peek.node::<Database>(role.first())?.row(table, order.key());
        let log = row(Role::StockDb, &STOCK_LOG).unwrap_or_default();
        Self {
            status: Status::of(row(Role::OrdersDb, &ORDERS)),
            deductions: log.values[0],
            reserved: log.values[1],
            returns: release::returns(row(Role::StockDb, &RETURNS)),
            was_skipped: MoveStock::was_skipped(log),
        }
    }

    fn returns_due(&self) -> i64 {
        if self.status == Status::Cancelled { self.deductions } else { 0 }
    }
}

impl Judge for ShopJudge {
    fn promises(&self) -> Vec<Promise> {
        let made = |promise: &Promise| match promise {
            Promise::NoGhost | Promise::NoLoss | Promise::NoDuplicate => self.has_stock,
            Promise::NoSurplus => self.undoes_blindly,
            Promise::StockReturned => self.has_stock && self.has_delay,
            Promise::UnpaidCancelled | Promise::NotEarly => self.has_delay,
            Promise::PaidKept => self.has_delay || self.is_saga,
            Promise::NotLate => self.tolerance.is_some(),
            Promise::NothingStuck => true,
            Promise::Atomic | Promise::ExactlyOnce => false,
        };
        Promise::ALL.iter().copied().filter(made).collect()
    }

    fn has_tested(&self, promise: Promise) -> bool {
        let seen = *self.seen;
        match promise {
            Promise::NoLoss => seen.stored > 0,
            Promise::NoDuplicate => seen.deducted,
            Promise::NoSurplus => seen.undone,
            Promise::UnpaidCancelled => seen.stored > seen.paid,
            Promise::PaidKept => seen.paid > 0,
            Promise::StockReturned | Promise::NotEarly | Promise::NotLate => seen.cancelled,
            Promise::NoGhost | Promise::NothingStuck | Promise::Atomic | Promise::ExactlyOnce => true,
        }
    }

    fn witness(&mut self, fact: &dyn Any, court: &mut Court) {
        let Some(&(order, fact)) = fact.downcast_ref::<(OrderId, Fact)>() else { return };
        let now = court.now;
        match fact {
            Fact::Delivered => self.history.add(order, Repeated::Delivery, now),
            Fact::Fired => self.history.add(order, Repeated::Firing, now),
            Fact::Checked => self.history.add(order, Repeated::Check, now),
            Fact::Attempt(by, outcome) => self.history.log_attempt(order, by, outcome, now),
            Fact::Emailed => self.history.edit(order).emails += 1,
            Fact::RefundDue => self.history.edit(order).refund_due = true,
            Fact::Discarded => _ = self.history.edit(order).discarded_ms.get_or_insert(now),
            Fact::Answered => _ = self.history.edit(order).answered_ms.get_or_insert(now),
            Fact::Parked => {
                self.history.edit(order).parked_ms.get_or_insert(now);
                self.parked.insert(order, ());
            }
            Fact::Replayed => _ = self.parked.remove(&order),
            Fact::Undone => self.seen.undone = true,
            Fact::Surplus if self.undoes_blindly => court.breach(Promise::NoSurplus, Some(order)),
            Fact::Surplus => {}
            Fact::Deductions(deductions) => self.change_deductions(order, deductions, court),
            Fact::Status { before, after } => self.change_status(order, before, after, court),
        }
    }

    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>) {
        let mut locked = vec![false; peek.cast().orders.len() as usize];
        let retrying_since = peek.retrying_since();
        for database in [Role::OrdersDb, Role::StockDb].iter().filter_map(|role| peek.node::<Database>(role.first())) {
            let drafts = database.rows(&DRAFTS, 0).map(|(_, row)| row.order());
            // A retry that takes a lock and gives it up again has not left it for good.
            let lasting = database.locked_orders().filter(|(_, at)| retrying_since.is_none_or(|since| *at <= since));
            lasting.map(|(order, _)| order).chain(drafts).for_each(|order| locked[order.index()] = true);
        }
        for order in peek.cast().orders.iter() {
            let stored = Stored::of(order, peek);
            let mut find = |found: bool, promise, standing| {
                if found {
                    findings.push(Finding { promise, order: Some(order), standing });
                }
            };
            let exists = stored.status != Status::Absent;
            let lacks_stock = self.has_stock && exists && stored.deductions <= 0 && !stored.was_skipped;
            let undeducted = if self.parked.contains(&order) { Standing::Parked } else { Standing::Waiting };
            find(!exists && stored.deductions > 0, Promise::NoGhost, Standing::Waiting);
            find(lacks_stock, Promise::NoLoss, undeducted);
            find(
                self.undoes_blindly && stored.returns > stored.deductions.max(0),
                Promise::NoSurplus,
                Standing::Waiting,
            );
            find(stored.returns != stored.returns_due(), Promise::StockReturned, Standing::Waiting);
            find(self.has_delay && stored.status == Status::Unpaid, Promise::UnpaidCancelled, Standing::Waiting);
            find(locked[order.index()] || stored.reserved > 0, Promise::NothingStuck, Standing::Waiting);
        }
    }

    fn details(&self, peek: &Peek) -> Details {
        let roster = &peek.cast().orders;
        let report = |order: OrderId| {
            let Stored { status, deductions, returns, .. } = Stored::of(order, peek);
            OrderReport {
                id: roster.label(order),
                status: status.name(),
                deductions,
                returns,
                ..self.history.report(order)
            }
        };
        Details::Shop(roster.iter().map(report).collect())
    }
}
