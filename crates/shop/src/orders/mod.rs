//! The order service, in the designs where all that it does is take orders.

pub mod kafka_transaction;
pub mod two_writes;

use halfwheel_sim::kernel::{Ctx, Finished, Input, Locals, Loss, Node, Routine, Step};

use crate::model::facts::Fact;
use crate::model::{FaultNames, Shop, local};
use crate::settings::shop::ORDERS_INSTANCES;
use crate::{OrderPlan, brokers, role};

/// What the outside world asks of the order service.
#[derive(Clone, Copy, Hash)]
pub enum OrderRequest {
    Place,
    Resend,
}

/// The node that takes orders. A design whose order service has more to do holds one of these, and
/// passes its inputs on.
#[derive(Clone, Copy, Hash)]
pub struct OrderService {
    /// The routine that is started for each order, with its [`OrderPlan`] as a local.
    pub place: &'static Routine,
}

pub fn install(shop: &mut Shop, place: &'static Routine) {
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(role::ORDERS, OrderService { place });
    }
}

impl Node for OrderService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Message(message) = input
            && let Some((request, order)) = message.get::<OrderRequest>().zip(message.entity())
        {
            let routine = match request {
                OrderRequest::Place => self.place,
                OrderRequest::Resend => &RESEND,
            };
            ctx.start(routine, Locals::of(OrderPlan::within(order, ctx)));
        }
    }

    fn crash(&mut self, _: Loss) {}

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if let Some(order) = finished.entity.filter(|_| finished.is(self.place)) {
            Fact::Answered.of(order, ctx);
        }
    }
}

/// Places an order under `publish = "none"`.
pub static STORE_ONLY: Routine = Routine {
    name: "store-only",
    steps: &[
        local::INSERT_ORDER.catch("roll-back"),
        local::WORK.catch("roll-back"),
        local::COMMIT.catch("roll-back"),
        Step::plain("return", |scope| scope.finish()),
        local::ROLL_BACK,
    ],
};

static RESEND: Routine = Routine {
    name: "resend",
    steps: &[Step::plain("resend", |scope| {
        scope.tell("orders.resends");
        brokers::send(scope);
    })],
};

pub static NAMES: FaultNames = FaultNames {
    routines: &[(role::ORDERS, &STORE_ONLY), (role::ORDERS, &RESEND)],
    ..FaultNames::NONE
};
