//! The world outside the shop: customers who order and pay, and operators.

use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{
    Blueprint, Ctx, Envelope, Input, Locals, Loss, Node, Routine, Scope, Step,
};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database;
use halfwheel_systems::database::QueryResult;

use crate::model::Shop;
use crate::model::facts::Fact;
use crate::model::feed::Feed;
use crate::model::local::ORDERS_DB;
use crate::model::tables::{OrderStatus, SetStatus};
use crate::orders::OrderRequest;
use crate::settings::action;
use crate::settings::action::ACTIONS;
use crate::settings::shop::{ORDERS, PAY_TAKES, uses_broker};
use crate::{OrderPlan, role};

#[derive(Clone, Copy, Hash)]
struct Pay {
    takes: Millis,
}

#[derive(Clone, Default, Hash)]
struct Outside {
    feed: Feed,
}

/// Adds the outside world. Call it first, so that the feed is the first node of its role.
pub(super) fn install(shop: &mut Shop) {
    shop.blueprint.add(Role::OUTSIDE, Outside::default());
}

/// Scripts the outside world's requests. Call it last, since each action is scripted for every node.
pub(super) fn install_requests(scenario: &Scenario, blueprint: &mut Blueprint) {
    let outside = Role::OUTSIDE.first();
    let cast = blueprint.cast.clone();
    for order in cast.entities.iter() {
        let plan = OrderPlan::of(order, scenario, &cast.entities);
        blueprint.script(plan.at, outside, Some(order), OrderRequest::Place);
        if let Some(at) = plan.resend_at.filter(|_| uses_broker(scenario)) {
            blueprint.script(at, outside, Some(order), OrderRequest::Resend);
        }
        if let Some(at) = plan.pay_at {
            let entry = &scenario.entries(&ORDERS)[cast.entities.origin(order).0];
            blueprint.script(
                at,
                outside,
                Some(order),
                Pay { takes: scenario.get_in(entry, &PAY_TAKES) },
            );
        }
    }
    for entry in scenario.entries(&ACTIONS) {
        let Some(action) = action::read(scenario, entry, &cast) else { continue };
        for member in &cast.nodes {
            blueprint.script(scenario.get_in(entry, &action::AT), member.id, action.entity, action);
        }
    }
}

impl Node for Outside {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let Input::Script(data) = input else { return self.feed.handle(input, ctx) };
        if let Some(&pay) = data.get::<Pay>() {
            ctx.start(&PAY, Locals::of(pay));
        } else if let Some(&request) = data.get::<OrderRequest>() {
            match ctx.first_up(role::ORDERS) {
                Some(instance) => ctx.send(Envelope::new("request", instance, request).by_feed()),
                None => ctx.tell("orders.nobody-up").on(role::ORDERS.first()),
            };
        }
    }

    fn crash(&mut self, _: Loss) {}
}

/// Reports a payment that the order's status did not allow. The customer's money has moved by the
/// time that the shop hears of a payment, so a late one must be paid back.
fn refuse_payment(scope: &mut Scope, status: OrderStatus) {
    if status == OrderStatus::Cancelled {
        scope.tell("payment.too-late").on(ORDERS_DB);
        Fact::RefundDue.of(scope.entity(), scope);
    } else {
        scope.tell("payment.refused").on(ORDERS_DB).with("status", status.word());
    }
}

/// Payment goes straight to the database, so that it does not depend on the order service being up.
static PAY: Routine = Routine {
    name: "pay",

    steps: &[
        Step::plain("pay", |scope| {
            let update = SetStatus {
                order: scope.entity(),
                from: Some(OrderStatus::Unpaid),
                to: OrderStatus::Paid,
            };
            match scope.var::<Pay>().takes {
                0 => database::execute_and_commit(scope, ORDERS_DB, update),
                _ => database::execute(scope, ORDERS_DB, update),
            };
        })
        .then(|scope| {
            let answer: QueryResult = scope.reply();
            if answer.count == 0 {
                refuse_payment(scope, OrderStatus::of(answer.row()));
                scope.finish();
            } else if scope.var::<Pay>().takes == 0 {
                scope.goto("paid");
            }
        })
        .catch("failed"),
        Step::plain("hold", |scope| {
            let takes = scope.var::<Pay>().takes;
            scope.tell("payment.open").on(ORDERS_DB).with("takes", Arg::duration(takes));
            scope.sleep(takes);
        })
        .catch("failed"),
        // The commit is told as it is sent, since a cancellation that waits for the lock takes
        // effect before the answer is back.
        Step::plain("commit", |scope| {
            scope.tell("payment.commits").on(ORDERS_DB);
            database::commit(scope, ORDERS_DB);
        })
        .then(|scope| scope.finish())
        .catch("failed"),
        Step::plain("paid", |scope| _ = scope.tell("payment.taken").on(ORDERS_DB))
            .then(|scope| scope.finish()),
        Step::plain("failed", |scope| _ = scope.tell("payment.failed").on(ORDERS_DB)),
    ],
};
