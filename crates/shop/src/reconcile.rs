//! Reconciliation: a periodic job that compares the two databases, and sends again what was never
//! deducted.

use halfwheel_sim::kernel::{Ctx, Input, Job, Locals, Loss, Node, Peek, Routine, Step, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::view::{NodeView, Panel};
use halfwheel_systems::database;
use halfwheel_systems::database::{Database, QueryResult, ReadAll, Row};

use crate::model::tables::{ORDERS, STOCK_DB, STOCK_LOG};
use crate::model::worklist::Worklist;
use crate::model::{FaultNames, Shop, worklist};
use crate::settings::database::reader;
use crate::settings::reconcile::{OLDER_THAN, period};
use crate::{OrderPlan, brokers, role};

const COMPARE: &str = "compare";

pub(super) fn install(shop: &mut Shop) {
    if let Some(period) = period(shop.scenario) {
        shop.blueprint.add(
            role::RECONCILER,
            Reconciler { period, missing: Worklist::default(), agreed: Unkeyed([0; 2]) },
        );
    }
}

#[derive(Clone, Hash)]
struct Reconciler {
    period: Millis,
    missing: Worklist,
    /// The sizes of the two tables when they last agreed. They only serve to park the job until
    /// either changes.
    agreed: Unkeyed<[usize; 2]>,
}

impl Node for Reconciler {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Start => {
                ctx.every(Job::new(COMPARE, self.period).polling(reader(ctx.scenario()).role))
            }
            Input::Job(_) if !self.missing.is_busy() => {
                _ = ctx.start(&RECONCILE, Locals::default())
            }
            _ => {}
        }
    }

    fn crash(&mut self, _: Loss) {
        self.missing.clear();
    }

    fn next_work_at(&self, _: &'static str, peek: &Peek) -> Option<Millis> {
        let deductions = peek.node::<Database>(STOCK_DB)?.count(&STOCK_LOG);
        let differs =
            |orders: &Database| ([orders.count(&ORDERS), deductions] != *self.agreed).then_some(0);
        worklist::next_find(peek, reader(peek.scenario()), &differs)
            .filter(|_| !self.missing.is_busy())
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.extend(
            peek.countdown(COMPARE).map(|wait| Panel::in_memory("panel.reconcile-next", "", wait)),
        );
        view.panels.push(self.missing.panel("panel.reconcile-missing"));
    }
}

/// The orders that have no row among the deductions. Both lists are in order of id.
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
    steps: &[
        Step::plain("read-orders", |scope| {
            _ = database::query(scope, reader(scope.scenario()), ReadAll(&ORDERS))
        })
        .then(|scope| scope.set(scope.reply::<QueryResult>())),
        Step::plain("compare", |scope| _ = database::query(scope, STOCK_DB, ReadAll(&STOCK_LOG)))
            .then(|scope| {
                let orders = scope.var::<QueryResult>().rows;
                let deductions = scope.reply::<QueryResult>().rows;
                let sizes = [orders.len(), deductions.len()];
                let mut missing = undeducted(orders, &deductions);
                scope.set(QueryResult::default());
                if missing.is_empty() {
                    *scope.node::<Reconciler>().agreed = sizes;
                }
                let placed_by = scope.wall() - scope.get(&OLDER_THAN) as i64;
                missing.retain(|(_, row)| {
                    OrderPlan::within(row.entity(), scope).at as i64 <= placed_by
                });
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

pub static NAMES: FaultNames =
    FaultNames { routines: &[(role::RECONCILER, &RECONCILE)], ..FaultNames::NONE };
