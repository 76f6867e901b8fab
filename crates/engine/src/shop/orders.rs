//! The order service, in the designs where all that it does is take orders.

use super::judge::Fact;
use super::settings::{EVERY, LOCAL, Local, ORDER_AT, ORDERS, ORDERS_INSTANCES, PAY_AT, RESEND_AT, TAKES, TIMEOUT};
use super::{Shop, brokers, local};
use crate::cast::{OrderId, Role, Roster};
use crate::kernel::{Ctx, Finished, Input, Locals, Loss, Node, Routine, Step};
use crate::scenario::{Entry, Part, Scenario};
use crate::time::Millis;

/// What the scenario says of one order. In a run of `count`, every instant moves along by `every`.
#[derive(Clone, Copy, Hash)]
pub struct Plan {
    pub at: Millis,
    pub pay_at: Option<Millis>,
    pub resend_at: Option<Millis>,
    /// When it is to be cancelled if still unpaid.
    pub due: Millis,
    pub takes: Millis,
    pub local: Local,
}

impl Plan {
    pub fn of(order: OrderId, scenario: &Scenario, roster: &Roster) -> Self {
        let (index, place) = roster.origin(order);
        let implied = Entry::default();
        let entry = scenario.entries(&ORDERS).get(index).unwrap_or(&implied);
        let shift = Millis::from(place) * scenario.get_in(entry, &EVERY);
        let at = scenario.get_in(entry, &ORDER_AT) + shift;
        Self {
            at,
            pay_at: scenario.get_in(entry, &PAY_AT).map(|instant| instant + shift),
            resend_at: scenario.get_in(entry, &RESEND_AT).map(|instant| instant + shift),
            due: at + scenario.get_in(entry, &TIMEOUT),
            takes: scenario.get_in(entry, &TAKES),
            local: scenario.get_in(entry, &LOCAL),
        }
    }

    pub fn within(order: OrderId, ctx: &Ctx) -> Self {
        Self::of(order, ctx.scenario(), &ctx.cast().orders)
    }
}

/// What the outside world asks of the order service.
#[derive(Clone, Copy, Hash)]
pub enum Request {
    Place,
    Resend,
}

/// A design whose order service has more to do holds one of these, and passes its inputs on.
#[derive(Clone, Copy, Hash)]
pub struct Service {
    /// Started for each order, with its [`Plan`] as a local.
    pub place: &'static Routine,
}

pub fn install(shop: &mut Shop, place: &'static Routine) {
    for _ in 0..shop.scenario.get(&ORDERS_INSTANCES) {
        shop.blueprint.add(Role::Orders, Service { place });
    }
}

impl Node for Service {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        if let Input::Message(message) = input
            && let Some((request, order)) = message.get::<Request>().zip(message.order())
        {
            let routine = match request {
                Request::Place => self.place,
                Request::Resend => &RESEND,
            };
            ctx.start(routine, Locals::of(Plan::within(order, ctx)));
        }
    }

    fn crash(&mut self, _: Loss) {}

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if let Some(order) = finished.order.filter(|_| finished.is(self.place)) {
            Fact::Answered.of(order, ctx);
        }
    }
}

/// `publish = "none"`.
pub static STORE_ONLY: Routine = Routine {
    name: "store-only",
    role: Role::Orders,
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
    role: Role::Orders,
    steps: &[Step::plain("resend", |scope| {
        scope.tell("orders.resends");
        brokers::send(scope);
    })],
};

pub static PART: Part = Part { routines: &[&STORE_ONLY, &RESEND], ..Part::EMPTY };
