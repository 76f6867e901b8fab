//! The keys of `[wheel]` and `[[task]]`.

use halfwheel_sim::cast::Roster;
use halfwheel_sim::collections::Map;
use halfwheel_sim::scenario::{List, Part, Refusal, Scenario, Setting};
use halfwheel_sim::time::{MAX_DURATION, Millis, SECOND};
use halfwheel_systems::timers::{Geometry, Threads, WheelType};

use super::common::{KIND, Kind};
use super::shop::{DELAY, Delay, is_shop};

pub const MAX_TASKS: u32 = 1_000_000;
const MAX_BUCKETS: u32 = 65_536;

pub static TYPE: Setting<WheelType> =
    Setting::choice("wheel.type", WheelType::NAMES).when(uses_wheel);

pub static TICK: Setting<Millis> =
    Setting::period("wheel.tick").or(SECOND).real("tickDuration").when(has_buckets);

pub static BUCKETS: Setting<u32> = Setting::number("wheel.buckets", 1, MAX_BUCKETS as i64)
    .or(20)
    .real("ticksPerWheel")
    .when(has_buckets);

pub static EXECUTOR: Setting<Threads> =
    Setting::choice("wheel.executor", Threads::NAMES).real("taskExecutor").when(is_timers);

pub static TOTALS_EVERY: Setting<Option<Millis>> =
    Setting::period("wheel.totals_every").when(is_timers);

pub static TASKS: List = List { name: "task", max_entries: MAX_TASKS };

/// The task's label. Absent means the entry's letter.
pub static TASK_ID: Setting<Option<String>> = Setting::text("task.id").when(is_timers);

pub static TASK_AT: Setting<Millis> = Setting::duration("task.at").or(0).when(is_timers);
pub static TASK_DELAY: Setting<i64> = Setting::offset("task.delay").or(0).when(is_timers);
pub static CANCEL_AT: Setting<Option<Millis>> = Setting::duration("task.cancel_at").when(is_timers);
pub static RUNS_FOR: Setting<Millis> = Setting::duration("task.runs_for").or(0).when(is_timers);

pub static COUNT: Setting<Option<u32>> =
    Setting::number("task.count", 1, MAX_TASKS as i64).when(is_timers);

/// Task i of n, counting from 0, waits `delay + spread · i / n`.
pub static SPREAD: Setting<Millis> = Setting::duration("task.spread")
    .or(0)
    .when(is_timers)
    .when_entry(|scenario, task| scenario.get_in(task, &COUNT) > Some(1));

pub(super) static PART: Part = Part {
    settings: &[
        &TYPE.spec,
        &TICK.spec,
        &BUCKETS.spec,
        &EXECUTOR.spec,
        &TOTALS_EVERY.spec,
        &TASK_ID.spec,
        &TASK_AT.spec,
        &TASK_DELAY.spec,
        &CANCEL_AT.spec,
        &RUNS_FOR.spec,
        &COUNT.spec,
        &SPREAD.spec,
    ],
    lists: &[&TASKS],
    check,
};

pub(super) fn is_timers(scenario: &Scenario) -> bool {
    scenario.get(&KIND) == Kind::Timers
}

pub(crate) fn roster(scenario: &Scenario) -> Roster {
    let mut roster = Roster::default();
    for (index, entry) in scenario.entries(&TASKS).iter().enumerate() {
        let id = scenario.get_in(entry, &TASK_ID).unwrap_or_else(|| Roster::letters(index));
        roster.add(id, scenario.get_in(entry, &COUNT));
    }
    roster
}

pub fn geometry(scenario: &Scenario) -> Geometry {
    Geometry {
        kind: scenario.get(&TYPE),
        tick: scenario.get(&TICK),
        buckets: scenario.get(&BUCKETS),
        threads: scenario.get(&EXECUTOR),
    }
}

fn uses_wheel(scenario: &Scenario) -> bool {
    is_timers(scenario)
        || (is_shop(scenario) && matches!(scenario.get(&DELAY), Delay::Wheel | Delay::WheelAndZset))
}

fn has_buckets(scenario: &Scenario) -> bool {
    uses_wheel(scenario) && scenario.get(&TYPE) != WheelType::Heap
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if uses_wheel(scenario) && scenario.get(&TYPE) == WheelType::Kafka && scenario.get(&BUCKETS) < 2
    {
        return Err(Refusal::new("problem.kafka-wheel-needs-two", &BUCKETS.spec));
    }
    if !is_timers(scenario) && !scenario.entries(&TASKS).is_empty() {
        return Err(Refusal::new("problem.tasks-need-timers", &TASK_ID.spec).in_entry(0));
    }
    let mut total = 0;
    let mut ids = Map::default();
    for (index, entry) in scenario.entries(&TASKS).iter().enumerate() {
        let refuse = |reason, spec| Refusal::new(reason, spec).in_entry(index);
        total += scenario.get_in(entry, &COUNT).unwrap_or(1);
        if total > MAX_TASKS {
            return Err(refuse("problem.too-many-tasks", &COUNT.spec).with("most", MAX_TASKS));
        }
        if scenario.get_in(entry, &TASK_DELAY) + scenario.get_in(entry, &SPREAD) as i64
            > MAX_DURATION as i64
        {
            return Err(refuse("problem.tasks-too-late", &SPREAD.spec));
        }
        if scenario
            .get_in(entry, &CANCEL_AT)
            .is_some_and(|at| at < scenario.get_in(entry, &TASK_AT))
        {
            return Err(refuse("problem.cancel-before-add", &CANCEL_AT.spec));
        }
        if let Some(id) = scenario.get_in(entry, &TASK_ID)
            && ids.insert(id.clone(), ()).is_some()
        {
            return Err(refuse("problem.same-task-id", &TASK_ID.spec).with("id", id));
        }
    }
    Ok(())
}
