//! One order, as the scenario describes it.

use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::kernel::Ctx;
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_sim::time::Millis;

use crate::settings::shop::{
    EVERY, LOCAL, Local, ORDER_AT, ORDERS, PAY_AT, RESEND_AT, TAKES, TIMEOUT,
};

/// What the scenario says of one order. In an entry with a `count`, every instant moves along by
/// `every`.
#[derive(Clone, Copy, Hash)]
pub struct OrderPlan {
    pub at: Millis,
    pub pay_at: Option<Millis>,
    pub resend_at: Option<Millis>,
    /// When the order is to be cancelled if still unpaid.
    pub due: Millis,
    pub takes: Millis,
    pub local: Local,
}

impl OrderPlan {
    pub fn of(order: EntityId, scenario: &Scenario, roster: &Roster) -> Self {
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

    pub fn within(order: EntityId, ctx: &Ctx) -> Self {
        Self::of(order, ctx.scenario(), &ctx.cast().entities)
    }
}

/// A local of the routine that takes a payment.
#[derive(Clone, Copy, Hash)]
pub struct Payment {
    pub takes: Millis,
}
