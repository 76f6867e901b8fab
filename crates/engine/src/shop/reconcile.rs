//! Reconciliation: a periodic job that compares the two databases, and sends again what was never deducted.

use super::local::ORDERS_DB;
use super::orders::Plan;
use super::settings::uses_broker;
use super::stock::STOCK_DB;
use super::tables::{ORDERS, STOCK_LOG};
use super::worklist::{self, Worklist};
use super::{Shop, brokers};
use crate::cast::Role;
use crate::database::{self, Answer, Database, ReadAll, Row};
use crate::kernel::{Ctx, Input, Job, Locals, Loss, Node, Peek, Routine, Step, Unkeyed};
use crate::scenario::{Part, Scenario, Setting};
use crate::time::Millis;
use crate::view::{NodeView, Panel};

/// Absent means no reconciliation.
pub static EVERY: Setting<Option<Millis>> = Setting::period("reconcile.every").when(uses_broker);
pub static OLDER_THAN: Setting<Millis> =
    Setting::duration("reconcile.older_than").or(0).when(|scenario| period(scenario).is_some());

pub static PART: Part = Part { settings: &[&EVERY.spec, &OLDER_THAN.spec], routines: &[&RECONCILE], ..Part::EMPTY };

const COMPARE: &str = "compare";

fn period(scenario: &Scenario) -> Option<Millis> {
    scenario.get(&EVERY).filter(|_| uses_broker(scenario))
}

pub(super) fn install(shop: &mut Shop) {
    if let Some(period) = period(shop.scenario) {
        shop.blueprint
            .add(Role::Reconciler, Reconciler { period, missing: Worklist::default(), agreed: Unkeyed([0; 2]) });
    }
}

#[derive(Clone, Hash)]
struct Reconciler {
    period: Millis,
    missing: Worklist,
    /// The sizes of the two tables when they last agreed. It only parks the job, until either changes.
    agreed: Unkeyed<[usize; 2]>,
}

impl Node for Reconciler {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => ctx.every(Job::new(COMPARE, self.period).polling(Role::OrdersDb)),
            Input::Job(_) if !self.missing.is_busy() => _ = ctx.start(&RECONCILE, Locals::default()),
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.missing.clear();
    }

    fn next_work_at(&self, _: &'static str, peek: &Peek) -> Option<Millis> {
        let deductions = peek.node::<Database>(STOCK_DB)?.count(&STOCK_LOG);
        let differs = |orders: &Database| ([orders.count(&ORDERS), deductions] != *self.agreed).then_some(0);
        worklist::next_find(peek, ORDERS_DB, &differs).filter(|_| !self.missing.is_busy())
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.extend(peek.countdown(COMPARE).map(|wait| Panel::in_memory("panel.reconcile-next", "", wait)));
        view.panels.push(self.missing.panel("panel.reconcile-missing"));
    }
}

/// Both lists are in order of id.
fn undeducted(mut orders: Vec<(u64, Row)>, deductions: &[(u64, Row)]) -> Vec<(u64, Row)> {
    let mut deducted = deductions.iter().map(|(id, _)| id).peekable();
    orders.retain(|(id, _)| {
        while deducted.next_if(|other| *other < id).is_some() {}
        deducted.peek() != Some(&id)
    });
    orders
}

static RECONCILE: Routine = Routine {
    name: "reconcile",
    role: Role::Reconciler,
    steps: &[
        Step::plain("read-orders", |scope| _ = database::query(scope, ORDERS_DB, ReadAll(&ORDERS)))
            .then(|scope| scope.set(scope.reply::<Answer>())),
        Step::plain("compare", |scope| _ = database::query(scope, STOCK_DB, ReadAll(&STOCK_LOG))).then(|scope| {
            let (orders, deductions) = (scope.var::<Answer>().rows, scope.reply::<Answer>().rows);
            let sizes = [orders.len(), deductions.len()];
            let mut missing = undeducted(orders, &deductions);
            scope.set(Answer::default());
            if missing.is_empty() {
                *scope.node::<Reconciler>().agreed = sizes;
            }
            let placed_by = scope.wall() - scope.get(&OLDER_THAN) as i64;
            missing.retain(|(_, row)| Plan::within(row.order(), scope).at as i64 <= placed_by);
            let first = missing.first().map(|(_, row)| *row);
            let first = first.filter(|_| scope.node::<Reconciler>().missing.fill(missing));
            worklist::turn_to(scope, first, "found");
        }),
        Step::plain("found", |scope| _ = scope.tell("reconcile.found").toward(STOCK_DB)),
        Step::new("repair", brokers::send).catch("next"),
        Step::plain("next", |scope| {
            let row = scope.node::<Reconciler>().missing.advance();
            worklist::turn_to(scope, row, "found");
        }),
    ],
};
