//! The world outside the shop: customers who order and pay, and operators.

use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{Blueprint, Ctx, Envelope, Input, Locals, Loss, Node, Routine, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_spring::EntryKind;

use crate::model::feed::Feed;
use crate::model::local::ORDERS_DB;
use crate::model::{Payment, Shop};
use crate::orders::OrderRequest;
use crate::settings::action::ACTIONS;
use crate::settings::shop::{ORDERS, PAY_TAKES, uses_broker};
use crate::settings::{action, code};
use crate::{OrderPlan, java, role};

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
                OrderRequest::Pay(Payment { takes: scenario.get_in(entry, &PAY_TAKES) }),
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
        if let Some(&OrderRequest::Pay(payment)) = data.get()
            && !code::defines(ctx.scenario(), &EntryKind::Payment)
        {
            ctx.start(&PAY, Locals::of(payment));
        } else if let Some(&request) = data.get::<OrderRequest>() {
            match ctx.first_up(role::ORDERS) {
                Some(instance) => ctx.send(Envelope::new("request", instance, request).by_feed()),
                None => ctx.tell("orders.nobody-up").on(role::ORDERS.first()),
            };
        }
    }

    fn crash(&mut self, _: Loss) {}
}

/// The built-in payment goes straight to the database, so that it does not depend on the order
/// service being up.
static PAY: Routine = Routine {
    name: "pay",
    steps: &[
        Step::plain("onPayment", |scope| java::enter(scope, &EntryKind::Payment))
            .then(|scope| scope.finish())
            .catch("failed"),
        Step::plain("failed", |scope| _ = scope.tell("payment.failed").on(ORDERS_DB)),
    ],
};
