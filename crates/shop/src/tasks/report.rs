//! What became of each task of a timers scenario.

use std::any::Any;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Log;
use halfwheel_sim::kernel::{Checker, CheckerCtx, Peek};
use halfwheel_sim::promise::{Finding, Promise};
use halfwheel_sim::time::Millis;
use halfwheel_systems::timers::{WheelType, entity_of};
use halfwheel_wheel::Placement;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::node::TimerNode;
use crate::role;
use crate::settings::timers::geometry;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskReport {
    pub id: String,
    pub due_ms: i64,
    /// When the task began to run.
    pub fired_ms: Option<Millis>,
    /// The bucket that the task was first placed in. `remaining_rounds` is also as first set.
    pub bucket: Option<u32>,
    pub remaining_rounds: Option<i64>,
    /// Every bucket of Kafka's wheel that the task entered.
    pub placements: Vec<TaskPlacement>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TaskPlacement {
    pub at_ms: Millis,
    pub level: u32,
    pub bucket: u32,
}

#[derive(Clone, Default)]
pub(super) struct TaskHistory {
    records: Log<TaskEvent>,
    pub fired: u32,
}

/// An event in a task's history. It is kept small, since there are several for each of a million
/// tasks.
#[derive(Clone, Copy, Hash)]
enum TaskEvent {
    Placed { at: Millis, task: EntityId, level: u8, bucket: u16, rounds: i64 },
    Fired { at: Millis, task: EntityId },
}

impl TaskHistory {
    pub fn placed(
        &mut self,
        at: Millis,
        Placement { timeout, level, bucket, rounds, .. }: Placement,
    ) {
        let level = level as u8;
        let bucket = bucket as u16;
        self.records.push(TaskEvent::Placed {
            at,
            task: entity_of(timeout),
            level,
            bucket,
            rounds,
        });
    }

    pub fn fired(&mut self, at: Millis, task: EntityId) {
        self.records.push(TaskEvent::Fired { at, task });
        self.fired += 1;
    }
}

/// A bare timer promises nothing: each structure has its own rounding, which is the lesson.
#[derive(Clone, Hash)]
pub(super) struct TimerChecker;

impl Checker for TimerChecker {
    fn promises(&self) -> Vec<Promise> {
        Vec::new()
    }

    fn listens_to(&self, _: &dyn Any) -> bool {
        false
    }

    fn observe(&mut self, _: &dyn Any, _: &mut CheckerCtx) {}

    fn assess(&self, _: &Peek, _: &mut Vec<Finding>) {}
}

impl Serialize for TaskReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("due_ms", &self.due_ms)?;
        map.serialize_entry("fired_ms", &self.fired_ms)?;
        map.serialize_entry("bucket", &self.bucket)?;
        map.serialize_entry("remaining_rounds", &self.remaining_rounds)?;
        map.serialize_entry("placements", &self.placements)?;
        map.end()
    }
}

impl Serialize for TaskPlacement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([
            ("at_ms", self.at_ms),
            ("level", self.level.into()),
            ("bucket", self.bucket.into()),
        ])
    }
}

pub(crate) fn report(peek: &Peek) -> Vec<TaskReport> {
    let node: &TimerNode = peek.node(role::TIMER.first()).expect("a timers scenario has a timer");
    let cascades = geometry(peek.scenario()).kind == WheelType::Kafka;
    let mut tasks = Vec::with_capacity(peek.cast().entities.len() as usize);
    for batch in node.batches.iter() {
        for (task, delay) in batch.tasks() {
            let id = peek.cast().entities.label(task);
            let due_ms = batch.at as i64 + delay;
            tasks.push(TaskReport { id, due_ms, ..TaskReport::default() });
        }
    }
    for record in node.history.records.iter() {
        match *record {
            TaskEvent::Fired { at, task } => tasks[task.index()].fired_ms = Some(at),
            TaskEvent::Placed { at, task, level, bucket, rounds } => {
                let report = &mut tasks[task.index()];
                let level = level.into();
                let bucket = bucket.into();
                report.bucket.get_or_insert(bucket);
                if cascades {
                    report.placements.push(TaskPlacement { at_ms: at, level, bucket });
                } else {
                    report.remaining_rounds = Some(rounds);
                }
            }
        }
    }
    tasks
}
