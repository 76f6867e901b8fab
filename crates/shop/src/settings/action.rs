//! The keys of an `[[action]]`: something that an operator does.

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::Cast;
use halfwheel_sim::scenario::{
    Entry, List, Part, Refusal, Scenario, Setting, Shape, Value, Vocabulary,
};
use halfwheel_sim::time::Millis;
use halfwheel_systems::{FAIL_OVER, RECALL, REPLAY};

use super::common::MAX_INSTANCES;
use super::rocketmq::{REPLICATION, Replication, is_used as uses_rocketmq};
use super::shop::{Delay, delays_in_broker, is_shop, uses_broker};
use super::timeouts::waits_by;

/// The action that starts or stops instances of the stock service.
pub(crate) const SCALE: &str = "scale";

/// The values of `do`.
pub(crate) const NAMES: [&str; 4] = [REPLAY, FAIL_OVER, RECALL, SCALE];

pub static ACTIONS: List = List { name: "action", max_entries: 1_000 };
pub static AT: Setting<Millis> = Setting::duration("action.at").or(0).when(is_shop);

pub static DO: Setting<String> =
    Setting::new("action.do", Shape::Name(Vocabulary::Action)).when(is_shop).when_entry(has_target);

/// The order to act on. Absent means every order that the action could apply to.
pub(crate) static ORDER: Setting<Option<String>> = Setting::text("action.order").when(is_shop);

/// For `scale`: how many instances of the stock service are to run.
pub(crate) static INSTANCES: Setting<Option<u32>> =
    Setting::number("action.instances", 1, MAX_INSTANCES).when(is_shop);

pub(super) static PART: Part = Part {
    settings: &[&AT.spec, &DO.spec, &ORDER.spec, &INSTANCES.spec],
    lists: &[&ACTIONS],
    check,
};

/// The action of an entry. `None` if the entry names an order that the run lacks, or if no node
/// could act on it, so that such an entry does not prolong the run.
pub fn read(scenario: &Scenario, entry: &Entry, cast: &Cast) -> Option<Action> {
    if !has_target(scenario, entry) {
        return None;
    }
    let order = match scenario.get_in(entry, &ORDER) {
        Some(label) => Some(cast.entities.find(&label)?),
        None => None,
    };
    let name = NAMES.into_iter().find(|name| *name == scenario.get_in(entry, &DO))?;
    Some(Action { name, entity: order, instances: scenario.get_in(entry, &INSTANCES) })
}

/// The `[[action]]` for what a panel offers. It lacks only its `at`.
pub fn entry(action: &Action, cast: &Cast) -> Entry {
    let mut entry = Entry::default().with(&DO, Value::Text(action.name.into()));
    if let Some(order) = action.entity {
        entry.set(&ORDER.spec, Value::Text(cast.entities.label(order)));
    }
    if let Some(instances) = action.instances {
        entry.set(&INSTANCES.spec, Value::Number(instances.into()));
    }
    entry
}

/// Refuses an `order` on the action `name`, which concerns the whole system.
pub(super) fn refuse_order(name: &str, scenario: &Scenario) -> Result<(), Refusal> {
    let has_order = |entry: &Entry| {
        entry.given(&ORDER.spec).is_some()
            && entry.given(&DO.spec).is_some()
            && scenario.get_in(entry, &DO) == name
    };
    let found = scenario.entries(&ACTIONS).iter().position(has_order);
    found.map_or(Ok(()), |index| {
        Err(Refusal::new("problem.action-has-no-order", &ORDER.spec).in_entry(index))
    })
}

/// Whether the shop has a node that acts on this entry.
fn has_target(scenario: &Scenario, entry: &Entry) -> bool {
    match scenario.get_in(entry, &DO).as_str() {
        REPLAY => uses_broker(scenario) || delays_in_broker(scenario),
        FAIL_OVER => uses_rocketmq(scenario) && scenario.get(&REPLICATION) != Replication::None,
        RECALL => waits_by(scenario, Delay::TimerMessage),
        SCALE => uses_broker(scenario),
        _ => true,
    }
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&ACTIONS, &DO.spec)
}
