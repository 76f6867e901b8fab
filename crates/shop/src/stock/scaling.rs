//! `do = "scale"`: an operator starts or stops instances of the stock service.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Blueprint, Input};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::Millis;

use crate::settings::action;
use crate::settings::action::{ACTIONS, SCALE};
use crate::settings::stock::INSTANCES;

/// The scripted input that tells one instance of its scaling.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Scaled {
    /// The instance has just been started.
    Out,
    /// The instance has a millisecond to shut down. Listeners that are still running are cut off.
    In,
}

impl Scaled {
    pub fn of(input: Input) -> Option<Self> {
        if let Input::Script(data) = input { data.get().copied() } else { None }
    }
}

/// From each instant on, how many instances are to run. Of the actions at one instant, the last
/// counts.
pub(super) fn timetable(scenario: &Scenario) -> Map<Millis, u32> {
    let mut wanted = Map::default();
    for entry in scenario
        .entries(&ACTIONS)
        .iter()
        .filter(|entry| scenario.get_in(entry, &action::DO) == SCALE)
    {
        wanted.insert(
            scenario.get_in(entry, &action::AT),
            scenario.get_in(entry, &action::INSTANCES).unwrap_or(1),
        );
    }
    wanted
}

pub(super) fn count_at(scenario: &Scenario, at: Millis) -> u32 {
    timetable(scenario)
        .iter()
        .rfind(|(since, _)| *since <= at)
        .map_or(scenario.get(&INSTANCES), |(_, count)| *count)
}

/// Keeps an instance down for as long as it is not wanted.
pub(super) fn schedule(scenario: &Scenario, blueprint: &mut Blueprint, node: NodeId) {
    let is_among = |count: u32| u32::from(node.instance) < count;
    let mut is_running = is_among(scenario.get(&INSTANCES));
    let mut stopped_at = None;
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
