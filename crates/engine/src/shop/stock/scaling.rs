//! `do = "scale"`: an operator starts or stops instances of the stock service.

use super::INSTANCES;
use crate::Scenario;
use crate::cast::NodeId;
use crate::collections::Map;
use crate::kernel::{Blueprint, Input};
use crate::scenario::Refusal;
use crate::scenario::action::{self, ACTIONS};
use crate::time::Millis;

pub const SCALE: &str = "scale";

/// A script for one instance.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Scaled {
    /// It has just been started.
    Out,
    /// It has a millisecond to say its goodbyes. Listeners that are still running are cut off.
    In,
}

impl Scaled {
    pub fn of(input: Input) -> Option<Self> {
        if let Input::Script(data) = input { data.get().copied() } else { None }
    }
}

/// From each instant on, how many instances are to run. Of the actions at one instant, the last counts.
pub(super) fn timetable(scenario: &Scenario) -> Map<Millis, u32> {
    let mut wanted = Map::default();
    for entry in scenario.entries(&ACTIONS).iter().filter(|entry| scenario.get_in(entry, &action::DO) == SCALE) {
        wanted.insert(scenario.get_in(entry, &action::AT), scenario.get_in(entry, &action::INSTANCES).unwrap_or(1));
    }
    wanted
}

pub(super) fn count_at(scenario: &Scenario, at: Millis) -> u32 {
    timetable(scenario).iter().rfind(|(since, _)| *since <= at).map_or(scenario.get(&INSTANCES), |(_, count)| *count)
}

/// Keeps an instance down for as long as it is not wanted.
pub(super) fn schedule(scenario: &Scenario, blueprint: &mut Blueprint, node: NodeId) {
    let is_among = |count: u32| u32::from(node.instance) < count;
    let (mut is_running, mut stopped_at) = (is_among(scenario.get(&INSTANCES)), None);
    for &(at, count) in timetable(scenario).iter() {
        if std::mem::replace(&mut is_running, is_among(count)) == is_running {
            continue;
        }
        blueprint.script(at, node, None, if is_running { Scaled::Out } else { Scaled::In });
        match stopped_at.take() {
            Some(stopped) => blueprint.stop(node, stopped, Some(at - stopped)),
            None if is_running => blueprint.start_late(node, at),
            None => stopped_at = Some(at + 1),
        }
    }
    if let Some(stopped) = stopped_at {
        blueprint.stop(node, stopped, None);
    }
}

pub(super) fn check(scenario: &Scenario) -> Result<(), Refusal> {
    for (index, entry) in scenario.entries(&ACTIONS).iter().enumerate() {
        let scales = entry.given(&action::DO.spec).is_some() && scenario.get_in(entry, &action::DO) == SCALE;
        if scales != entry.given(&action::INSTANCES.spec).is_some() {
            return Err(Refusal::new("problem.scale-needs-instances", &action::DO.spec).in_entry(index));
        }
    }
    action::refuse_order(SCALE, scenario)
}
