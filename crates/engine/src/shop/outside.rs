//! The world outside the shop: customers who order and pay, and operators.

use super::feed::Feed;
use super::judge::Fact;
use super::local::ORDERS_DB;
use super::orders::{Plan, Request};
use super::settings::{ORDERS, PAY_TAKES, uses_broker};
use super::tables::{SetStatus, Status};
use crate::Scenario;
use crate::cast::Role;
use crate::database::{self, Answer};
use crate::kernel::{Blueprint, Ctx, Input, Locals, Loss, Message, Node, Routine, Scope, Step};
use crate::scenario::action::{self, ACTIONS, Action};
use crate::time::Millis;
use crate::trace::Arg;

#[derive(Clone, Copy, Hash)]
struct Pay {
    takes: Millis,
}

#[derive(Clone, Default, Hash)]
struct Outside {
    feed: Feed,
}

/// Comes last, since every node gets each action.
pub(super) fn install(scenario: &Scenario, blueprint: &mut Blueprint) {
    let outside = blueprint.add(Role::Outside, Outside::default()).id;
    let cast = blueprint.cast.clone();
    for order in cast.orders.iter() {
        let plan = Plan::of(order, scenario, &cast.orders);
        blueprint.script(plan.at, outside, Some(order), Request::Place);
        if let Some(at) = plan.resend_at.filter(|_| uses_broker(scenario)) {
            blueprint.script(at, outside, Some(order), Request::Resend);
        }
        if let Some(at) = plan.pay_at {
            let entry = &scenario.entries(&ORDERS)[cast.orders.origin(order).0];
            blueprint.script(at, outside, Some(order), Pay { takes: scenario.get_in(entry, &PAY_TAKES) });
        }
    }
    for entry in scenario.entries(&ACTIONS) {
        let Some(action) = Action::read(scenario, entry, &cast) else { continue };
        for member in &cast.nodes {
            blueprint.script(scenario.get_in(entry, &action::AT), member.id, action.order, action.clone());
        }
    }
}

impl Node for Outside {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let Input::Script(data) = input else { return self.feed.handle(input, ctx) };
        if let Some(&pay) = data.get::<Pay>() {
            ctx.start(&PAY, Locals::of(pay));
        } else if let Some(&request) = data.get::<Request>() {
            match ctx.first_up(Role::Orders) {
                Some(instance) => ctx.send(Message::new("request", instance, request).by_feed()),
                None => ctx.tell("orders.nobody-up").on(Role::Orders.first()),
            };
        }
    }

    fn crash(&mut self, _: Loss) {}
}

/// The customer's money has moved by the time that the shop hears of a payment, so a late one must be paid back.
fn refuse(scope: &mut Scope, status: Status) {
    if status == Status::Cancelled {
        scope.tell("payment.too-late").on(ORDERS_DB);
        Fact::RefundDue.of(scope.order(), scope);
    } else {
        scope.tell("payment.refused").on(ORDERS_DB).with("status", status.word());
    }
}

/// Payment goes straight to the database, so that it does not depend on the order service being up.
static PAY: Routine = Routine {
    name: "pay",
    role: Role::Outside,
    steps: &[
        Step::plain("pay", |scope| {
            let update = SetStatus { order: scope.order(), from: Some(Status::Unpaid), to: Status::Paid };
            match scope.var::<Pay>().takes {
                0 => database::execute_and_commit(scope, ORDERS_DB, update),
                _ => database::execute(scope, ORDERS_DB, update),
            };
        })
        .then(|scope| {
            let answer: Answer = scope.reply();
            if answer.count == 0 {
                refuse(scope, Status::of(answer.row()));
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
        // Told as it is sent, since a cancellation that waits for the lock takes effect before the answer is back.
        Step::plain("commit", |scope| {
            scope.tell("payment.commits").on(ORDERS_DB);
            database::commit(scope, ORDERS_DB);
        })
        .then(|scope| scope.finish())
        .catch("failed"),
        Step::plain("paid", |scope| _ = scope.tell("payment.taken").on(ORDERS_DB)).then(|scope| scope.finish()),
        Step::plain("failed", |scope| _ = scope.tell("payment.failed").on(ORDERS_DB)),
    ],
};
