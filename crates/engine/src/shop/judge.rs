//! Judges the shop's promises from its databases, and keeps the figures of its report.

use std::any::Any;
use std::sync::Arc;

use super::coordinated::{self, DRAFTS};
use super::orders::Plan;
use super::settings::{PUBLISH, Publish, TOLERANCE, uses_delay};
use super::stock::{Attempt, Outcome};
use super::tables::{ORDERS, STOCK_LOG, Status};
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
}

impl Fact {
    pub fn of(self, order: OrderId, ctx: &mut Ctx) {
        ctx.witness(&(order, self));
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct OrderReport {
    pub id: String,
    pub status: &'static str,
    pub deliveries_ms: Vec<Millis>,
    pub deductions: i64,
    pub checks_ms: Vec<Millis>,
    pub discarded_ms: Option<Millis>,
    pub parked_ms: Option<Millis>,
    pub due_ms: Option<Millis>,
    pub fired_ms: Vec<Millis>,
    pub cancelled_ms: Option<Millis>,
    pub answered_ms: Option<Millis>,
    /// Its first committed deduction.
    pub deducted_ms: Option<Millis>,
    pub emails: u32,
    pub consume_log: Vec<Attempt>,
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
    /// Per order.
    reports: Unkeyed<Vec<Arc<OrderReport>>>,
}

impl ShopJudge {
    pub fn new(scenario: &Scenario, roster: &Roster) -> Self {
        let has_delay = uses_delay(scenario);
        let due_ms = |order| has_delay.then(|| Plan::of(order, scenario, roster).due);
        let report = |order| Arc::new(OrderReport { due_ms: due_ms(order), ..OrderReport::default() });
        Self {
            has_stock: scenario.get(&PUBLISH) != Publish::None,
            has_delay,
            is_saga: scenario.get(&PUBLISH) == Publish::Saga,
            undoes_blindly: coordinated::undoes_blindly(scenario),
            tolerance: scenario.get(&TOLERANCE).filter(|_| has_delay),
            parked: Map::default(),
            reports: Unkeyed(roster.iter().map(report).collect()),
        }
    }

    pub fn so_far(&self, order: OrderId) -> &OrderReport {
        &self.reports[order.index()]
    }
}

/// An order's status, deductions and reservations, as its databases have them.
fn stored(order: OrderId, peek: &Peek) -> (Status, i64, i64) {
    let row = |role: Role, table| peek.node::<Database>(role.first())?.row(table, order.key());
    let [deductions, reserved, _] = row(Role::StockDb, &STOCK_LOG).unwrap_or_default().values;
    (Status::of(row(Role::OrdersDb, &ORDERS)), deductions, reserved)
}

impl Judge for ShopJudge {
    fn promises(&self) -> Vec<Promise> {
        let made = |promise: &Promise| match promise {
            Promise::NoGhost | Promise::NoLoss | Promise::NoDuplicate => self.has_stock,
            Promise::NoSurplus => self.undoes_blindly,
            Promise::UnpaidCancelled | Promise::NotEarly => self.has_delay,
            Promise::PaidKept => self.has_delay || self.is_saga,
            Promise::NotLate => self.tolerance.is_some(),
            Promise::NothingStuck => true,
            Promise::Atomic | Promise::ExactlyOnce => false,
        };
        Promise::ALL.iter().copied().filter(made).collect()
    }

    fn witness(&mut self, fact: &dyn Any, court: &mut Court) {
        let Some(&(order, fact)) = fact.downcast_ref::<(OrderId, Fact)>() else { return };
        let (report, now) = (Arc::make_mut(&mut self.reports[order.index()]), court.now);
        let mut breach_if = |broken: bool, promise| {
            if broken {
                court.breach(promise, Some(order));
            }
        };
        match fact {
            Fact::Delivered => report.deliveries_ms.push(now),
            Fact::Attempt(by, outcome) => outcome.enter(&mut report.consume_log, by, now),
            Fact::Emailed => report.emails += 1,
            Fact::Replayed => _ = self.parked.remove(&order),
            Fact::Fired => report.fired_ms.push(now),
            Fact::Checked => report.checks_ms.push(now),
            Fact::Discarded => _ = report.discarded_ms.get_or_insert(now),
            Fact::Answered => _ = report.answered_ms.get_or_insert(now),
            Fact::Parked => {
                report.parked_ms.get_or_insert(now);
                self.parked.insert(order, ());
            }
            Fact::Deductions(deductions) => {
                report.deducted_ms = report.deducted_ms.or((deductions > 0).then_some(now));
                breach_if(deductions > 1, Promise::NoDuplicate);
                // A loop that deducts again and again is not progress, or it would never get its verdict.
                if (0..=2).contains(&deductions) {
                    court.progress();
                }
            }
            Fact::Surplus => breach_if(self.undoes_blindly, Promise::NoSurplus),
            Fact::Status { before, after } => {
                breach_if(
                    before == Status::Paid && matches!(after, Status::Cancelled | Status::Absent),
                    Promise::PaidKept,
                );
                if after == Status::Cancelled && before != after {
                    report.cancelled_ms.get_or_insert(now);
                    let due = report.due_ms.unwrap_or(now);
                    breach_if(now < due, Promise::NotEarly);
                    breach_if(self.tolerance.is_some_and(|tolerance| now > due + tolerance), Promise::NotLate);
                }
                court.progress();
            }
        }
    }

    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>) {
        let mut locked = vec![false; self.reports.len()];
        for database in [Role::OrdersDb, Role::StockDb].iter().filter_map(|role| peek.node::<Database>(role.first())) {
            let drafts = database.rows(&DRAFTS, 0).map(|(_, row)| row.order());
            database.locked_orders().chain(drafts).for_each(|order| locked[order.index()] = true);
        }
        for order in peek.cast().orders.iter() {
            let (status, deductions, reserved) = stored(order, peek);
            let mut find = |found: bool, promise, standing| {
                if found {
                    findings.push(Finding { promise, order: Some(order), standing });
                }
            };
            let undeducted = if self.parked.contains(&order) { Standing::Parked } else { Standing::Waiting };
            find(status == Status::Absent && deductions > 0, Promise::NoGhost, Standing::Waiting);
            find(self.has_stock && status != Status::Absent && deductions <= 0, Promise::NoLoss, undeducted);
            find(self.has_delay && status == Status::Unpaid, Promise::UnpaidCancelled, Standing::Waiting);
            find(locked[order.index()] || reserved > 0, Promise::NothingStuck, Standing::Waiting);
        }
    }

    fn details(&self, peek: &Peek) -> Details {
        let roster = &peek.cast().orders;
        let report = |order: OrderId| {
            let (status, deductions, _) = stored(order, peek);
            let so_far = OrderReport::clone(&self.reports[order.index()]);
            OrderReport { id: roster.label(order), status: status.name(), deductions, ..so_far }
        };
        Details::Shop(roster.iter().map(report).collect())
    }
}
