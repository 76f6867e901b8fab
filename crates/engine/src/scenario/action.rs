//! The keys of an `[[action]]`: something that an operator does.

use super::common::MOST_INSTANCES;
use super::{Entry, List, Part, Refusal, Scenario, Setting, Shape, Value, Vocabulary};
use crate::cast::{Cast, OrderId};
use crate::kernel::Input;
use crate::rocketmq::settings::{REPLICATION, Replication, is_used as uses_rocketmq};
use crate::shop::settings::{Delay, delays_in_broker, is_shop, uses_broker};
use crate::shop::timeouts::settings::waits_by;
use crate::time::Millis;

pub static ACTIONS: List = List { name: "action", most: 1_000 };
pub static AT: Setting<Millis> = Setting::duration("action.at").or(0).when(is_shop);
pub static DO: Setting<String> =
    Setting::new("action.do", Shape::Name(Vocabulary::Action)).when(is_shop).when_entry(has_target);
/// Absent means every order that the action could apply to.
pub static ORDER: Setting<Option<String>> = Setting::text("action.order").when(is_shop);
/// For `scale`: how many instances of the stock service are to run.
pub static INSTANCES: Setting<Option<u32>> = Setting::number("action.instances", 1, MOST_INSTANCES).when(is_shop);

pub static PART: Part =
    Part { settings: &[&AT.spec, &DO.spec, &ORDER.spec, &INSTANCES.spec], lists: &[&ACTIONS], check, ..Part::EMPTY };

/// Every node gets each action as [`crate::kernel::Input::Script`], and acts on those that concern it.
#[derive(Clone, Hash)]
pub struct Action {
    pub name: String,
    pub order: Option<OrderId>,
}

impl Action {
    /// `None` if it names an order that the run lacks, or if no node could act on it. It must not prolong the run then.
    pub fn read(scenario: &Scenario, entry: &Entry, cast: &Cast) -> Option<Self> {
        if !has_target(scenario, entry) {
            return None;
        }
        let order = match scenario.get_in(entry, &ORDER) {
            Some(label) => Some(cast.orders.find(&label)?),
            None => None,
        };
        Some(Self { name: scenario.get_in(entry, &DO), order })
    }

    /// The action in an input, if it is one and has this name.
    pub fn named<'a>(name: &str, input: Input<'a>) -> Option<&'a Self> {
        let Input::Script(data) = input else { return None };
        data.get::<Self>().filter(|action| action.name == name)
    }

    pub fn covers(&self, order: OrderId) -> bool {
        self.order.is_none_or(|named| named == order)
    }

    /// The entry that a panel offers for one order.
    pub fn offer(name: &str, order: OrderId, cast: &Cast) -> Entry {
        Entry::default().with(&DO, Value::Text(name.into())).with(&ORDER, Value::Text(cast.orders.label(order)))
    }
}

/// Whether the shop has a node that acts on this entry.
fn has_target(scenario: &Scenario, entry: &Entry) -> bool {
    match scenario.get_in(entry, &DO).as_str() {
        "replay" => uses_broker(scenario) || delays_in_broker(scenario),
        "fail-over" => uses_rocketmq(scenario) && scenario.get(&REPLICATION) != Replication::None,
        "recall" => waits_by(scenario, Delay::TimerMessage),
        "scale" => uses_broker(scenario),
        _ => true,
    }
}

/// For an action that concerns the whole system.
pub fn refuse_order(name: &str, scenario: &Scenario) -> Result<(), Refusal> {
    let has_order = |entry: &Entry| {
        entry.given(&ORDER.spec).is_some() && entry.given(&DO.spec).is_some() && scenario.get_in(entry, &DO) == name
    };
    let found = scenario.entries(&ACTIONS).iter().position(has_order);
    found.map_or(Ok(()), |index| Err(Refusal::new("problem.action-has-no-order", &ORDER.spec).in_entry(index)))
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&ACTIONS, &DO.spec)
}
