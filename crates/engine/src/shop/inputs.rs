//! What a search may add to a shop beside faults: a payment, and one more order. Without them a promise could hold
//! only because nothing tested it.

use super::judge::ShopJudge;
use super::orders::Plan;
use super::settings::{
    COUNT, MOST_ORDERS, ORDER_AT, ORDER_ID, ORDERS, PAY_AT, Publish, TAKES, TIMEOUT, is_shop, publishes_by, roster,
    uses_delay,
};
use crate::cast::{OrderId, Roster};
use crate::kernel::World;
use crate::scenario::{Entry, Scenario, Value};
use crate::time::Millis;

/// Payments are tried for this many entries of `[[order]]`.
const MAX_PAYERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputKind {
    Payment,
    Order,
}

/// A payment or an order that a search has added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddedInput {
    pub kind: InputKind,
    /// For an entry with a `count`, its first order.
    pub order: OrderId,
    pub at: Millis,
}

/// A scenario with one more input, whose instant is yet to be chosen.
#[derive(Clone)]
pub struct Variation {
    pub kind: InputKind,
    pub order: OrderId,
    scenario: Scenario,
    /// The order that was added so that there is one to pay for.
    payer: Option<AddedInput>,
}

/// Whether a payment can change what a design does.
pub fn takes_payments(scenario: &Scenario) -> bool {
    uses_delay(scenario) || publishes_by(scenario, Publish::Saga)
}

pub fn has_room_for_an_order(scenario: &Scenario) -> bool {
    is_shop(scenario) && roster(scenario).len() < MOST_ORDERS
}

/// The scenario with the order that it has by default written out.
fn explicit(scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    if scenario.entries(&ORDERS).is_empty() {
        scenario.entries_mut(&ORDERS).push(Entry::default().with(&ORDER_ID, Value::Text(Roster::letters(0))));
    }
    scenario
}

impl Variation {
    /// A payment for each of the first orders that nobody pays for, or if all are paid for, for a new one.
    pub fn payments(scenario: &Scenario) -> Vec<Self> {
        let scenario = explicit(scenario);
        let mut variations = Vec::new();
        let mut order = OrderId(0);
        for entry in scenario.entries(&ORDERS) {
            if scenario.get_in(entry, &PAY_AT).is_none() && variations.len() < MAX_PAYERS {
                variations.push(Self { kind: InputKind::Payment, order, scenario: scenario.clone(), payer: None });
            }
            order.0 += scenario.get_in(entry, &COUNT).unwrap_or(1);
        }
        if variations.is_empty() && has_room_for_an_order(&scenario) {
            let placed = Plan::of(OrderId(0), &scenario, &roster(&scenario)).at;
            let (scenario, added) = Self::order(&scenario, Entry::default()).at(placed);
            variations.push(Self { kind: InputKind::Payment, order, scenario, payer: added.first().copied() });
        }
        variations
    }

    /// An order with the defaults and, if the first has lengths of its own, one like the first.
    pub fn orders(scenario: &Scenario) -> Vec<Self> {
        let scenario = explicit(scenario);
        let mut like_the_first = Entry::default();
        for spec in [&TIMEOUT.spec, &TAKES.spec] {
            if let Some(value) = scenario.entries(&ORDERS)[0].given(spec) {
                like_the_first.set(spec, value.clone());
            }
        }
        let mut entries = vec![Entry::default(), like_the_first];
        entries.dedup();
        entries.into_iter().map(|entry| Self::order(&scenario, entry)).collect()
    }

    fn order(scenario: &Scenario, entry: Entry) -> Self {
        let roster = roster(scenario);
        let mut scenario = scenario.clone();
        scenario.entries_mut(&ORDERS).push(entry.with(&ORDER_ID, Value::Text(roster.unused_label())));
        Self { kind: InputKind::Order, order: OrderId(roster.len()), scenario, payer: None }
    }

    /// When its order is to be cancelled, if the shop has timeouts.
    pub fn due(&self) -> Millis {
        if self.has_timeout() { Plan::of(self.order, &self.scenario, &roster(&self.scenario)).due } else { 0 }
    }

    pub fn has_timeout(&self) -> bool {
        uses_delay(&self.scenario)
    }

    /// The scenario with the input at this instant, and all that has been added to it.
    pub fn at(&self, at: Millis) -> (Scenario, Vec<AddedInput>) {
        let mut scenario = self.scenario.clone();
        let (entry, _) = roster(&scenario).origin(self.order);
        let spec = if self.kind == InputKind::Payment { &PAY_AT.spec } else { &ORDER_AT.spec };
        scenario.entries_mut(&ORDERS)[entry].set(spec, Value::Duration(at as i64));
        let added = AddedInput { kind: self.kind, order: self.order, at };
        (scenario, self.payer.into_iter().chain([added]).collect())
    }

    /// Whether the input took effect in a run. A payment is refused before its order exists and after its cancellation.
    pub fn was_accepted(&self, world: &World) -> bool {
        let was_paid = |judge: &ShopJudge| judge.history().of(self.order).was_paid;
        self.kind == InputKind::Order || world.judge().is_some_and(was_paid)
    }
}
