//! The order service, in the designs where all that it does is take orders.

pub mod kafka_transaction;

use halfwheel_sim::kernel::{Ctx, Finished, Input, Locals, Loss, Node, Routine, Step};
use halfwheel_spring::EntryKind;

use crate::model::facts::Fact;
use crate::model::{FaultNames, Payment, Shop};
use crate::settings::shop::ORDERS_INSTANCES;
use crate::{OrderPlan, brokers, java, role};

/// What the outside world asks of the order service.
#[derive(Clone, Copy, Hash)]
pub enum OrderRequest {
    Place,
    Resend,
    /// Only a reader's own `onPayment` runs here.
    Pay(Payment),
}

/// The node that takes orders. A design whose order service has more to do holds one of these, and
/// passes its inputs on.
#[derive(Clone, Copy, Hash)]
pub struct OrderService {
    /// The routine that is started for each order, with its [`OrderPlan`] as a local.
    pub place: &'static Routine,
}

pub fn install(shop: &mut Shop) {
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(role::ORDERS, OrderService { place: &PLACE });
    }
}

impl Node for OrderService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Message(message) = input
            && let Some((request, order)) = message.get::<OrderRequest>().zip(message.entity())
        {
            match request {
                OrderRequest::Place => {
                    ctx.start(self.place, Locals::of(OrderPlan::within(order, ctx)))
                }
                OrderRequest::Resend => ctx.start(&RESEND, Locals::default()),
                OrderRequest::Pay(payment) => ctx.start(&PAY, Locals::of(*payment)),
            };
        }
    }

    fn crash(&mut self, _: Loss) {}

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if let Some(order) = finished.entity.filter(|_| finished.is(self.place)) {
            Fact::Answered.of(order, ctx);
        }
    }
}

/// Places an order in any design but those with a coordinator.
pub static PLACE: Routine = Routine {
    name: "place-order",
    steps: &[Step::plain("createOrder", |scope| java::enter(scope, &EntryKind::CreateOrder))],
};

static PAY: Routine = Routine {
    name: "take-payment",
    steps: &[Step::plain("onPayment", |scope| java::enter(scope, &EntryKind::Payment))],
};

static RESEND: Routine = Routine {
    name: "resend",
    steps: &[Step::plain("resend", |scope| {
        scope.tell("orders.resends");
        brokers::send(scope);
    })],
};

pub static NAMES: FaultNames = FaultNames {
    java_steps: &[(role::ORDERS, &["insert-order", "local-commit", "publish"])],
    ..FaultNames::NONE
};
