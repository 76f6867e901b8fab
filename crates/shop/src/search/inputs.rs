//! What a search may add to a shop beside faults: a payment, and one more order. Without them a
//! promise could hold only because nothing tested it.

use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::kernel::World;
use halfwheel_sim::scenario::{Entry, Scenario, Value};
use halfwheel_sim::search::{AddedInput, Depth, InputKind, Variation};
use halfwheel_sim::time::Millis;
use halfwheel_spring::{EntryKind, Use};

use crate::checker::ShopChecker;
use crate::settings::code;
use crate::settings::shop::{
    COUNT, MAX_ORDERS, ORDER_AT, ORDER_ID, ORDERS, PAY_AT, Publish, TAKES, TIMEOUT, is_shop,
    publishes_by, roster, uses_delay,
};
use crate::{OrderPlan, assembly};

pub const PAYMENT: InputKind = InputKind("payment");
pub const SECOND_ORDER: InputKind = InputKind("order");

/// How many instants of a second order are combined with a fault.
const ORDER_INSTANTS: usize = 4;
/// Payments are tried for this many entries of `[[order]]`.
const MAX_PAID_ENTRIES: usize = 5;

/// A scenario with one more input, whose instant is yet to be chosen.
#[derive(Clone)]
pub(super) struct OrderVariation {
    kind: InputKind,
    order: EntityId,
    scenario: Scenario,
    /// The order that was added so that there is one to pay for.
    added_order: Option<AddedInput>,
}

/// Whether a payment can change what a design does.
pub(super) fn takes_payments(scenario: &Scenario) -> bool {
    uses_delay(scenario)
        || publishes_by(scenario, Publish::Saga)
        || code::defines(scenario, &EntryKind::Payment)
        || code::uses(scenario, Use::SetStatus)
}

pub(super) fn has_room_for_an_order(scenario: &Scenario) -> bool {
    is_shop(scenario) && roster(scenario).len() < MAX_ORDERS
}

/// The scenario with its default order written out, if it lists none.
fn with_explicit_order(scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    if scenario.entries(&ORDERS).is_empty() {
        scenario
            .entries_mut(&ORDERS)
            .push(Entry::default().with(&ORDER_ID, Value::Text(Roster::letters(0))));
    }
    scenario
}

impl OrderVariation {
    /// A payment for each of the first orders that nobody pays for, or if all are paid for, for a
    /// new one.
    pub fn payments(scenario: &Scenario) -> Vec<Self> {
        let scenario = with_explicit_order(scenario);
        let mut variations = Vec::new();
        let mut order = EntityId(0);
        for entry in scenario.entries(&ORDERS) {
            if scenario.get_in(entry, &PAY_AT).is_none() && variations.len() < MAX_PAID_ENTRIES {
                variations.push(Self {
                    kind: PAYMENT,
                    order,
                    scenario: scenario.clone(),
                    added_order: None,
                });
            }
            order.0 += scenario.get_in(entry, &COUNT).unwrap_or(1);
        }
        if variations.is_empty() && has_room_for_an_order(&scenario) {
            let placed = OrderPlan::of(EntityId(0), &scenario, &roster(&scenario)).at;
            let (scenario, added) = Self::order(&scenario, Entry::default()).at(placed);
            variations.push(Self {
                kind: PAYMENT,
                order,
                scenario,
                added_order: added.first().copied(),
            });
        }
        variations
    }

    /// An order with the defaults and, if the first has lengths of its own, one like the first.
    pub fn orders(scenario: &Scenario) -> Vec<Self> {
        let scenario = with_explicit_order(scenario);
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
        scenario
            .entries_mut(&ORDERS)
            .push(entry.with(&ORDER_ID, Value::Text(roster.unused_label())));
        Self { kind: SECOND_ORDER, order: EntityId(roster.len()), scenario, added_order: None }
    }

    /// The scenario with the input at this instant, and all that has been added to it.
    fn at(&self, at: Millis) -> (Scenario, Vec<AddedInput>) {
        let mut scenario = self.scenario.clone();
        let (entry, _) = roster(&scenario).origin(self.order);
        let spec = if self.kind == PAYMENT { &PAY_AT.spec } else { &ORDER_AT.spec };
        scenario.entries_mut(&ORDERS)[entry].set(spec, Value::Duration(at as i64));
        let added = AddedInput { kind: self.kind, entity: self.order, at };
        (scenario, self.added_order.into_iter().chain([added]).collect())
    }
}

impl Variation for OrderVariation {
    fn kind(&self) -> InputKind {
        self.kind
    }

    fn entity(&self) -> EntityId {
        self.order
    }

    /// The instant at which the order is to be cancelled, if the shop has timeouts.
    fn last_instant(&self) -> Millis {
        if !uses_delay(&self.scenario) {
            return 0;
        }
        OrderPlan::of(self.order, &self.scenario, &roster(&self.scenario)).due
    }

    fn world_with_input_at(&self, at: Millis) -> (World, Vec<AddedInput>) {
        let (scenario, inputs) = self.at(at);
        (assembly::world(&scenario), inputs)
    }

    /// A payment is refused before its order exists and after its cancellation.
    fn was_accepted(&self, world: &World) -> bool {
        let was_paid = |checker: &ShopChecker| checker.history().of(self.order).was_paid;
        self.kind == SECOND_ORDER || world.checker().is_some_and(was_paid)
    }

    fn needs_every_instant(&self) -> bool {
        self.kind == PAYMENT
    }

    fn choose_instants(&self, accepted: &[Millis]) -> Vec<(Millis, Depth)> {
        if self.kind == SECOND_ORDER {
            let spread =
                (0..ORDER_INSTANTS).map(|index| accepted[index * accepted.len() / ORDER_INSTANTS]);
            return spread.map(|at| (at, Depth::ListedLengths)).collect();
        }
        let first = accepted[0];
        let last = accepted[accepted.len() - 1];
        if uses_delay(&self.scenario) {
            // The earliest payment can meet an undo, and the latest is still accepted if a fault
            // holds up the order.
            vec![(last, Depth::AllRounds), (first, Depth::ListedLengths)]
        } else {
            vec![(first, Depth::AllRounds)]
        }
    }
}
