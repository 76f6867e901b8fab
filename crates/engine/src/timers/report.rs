//! What became of each task of a timers scenario.

use std::any::Any;

use halfwheel_wheel::Placement;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::node::TimerNode;
use super::wheel::order_of;
use super::{Geometry, WheelType};
use crate::cast::{OrderId, Role};
use crate::collections::Log;
use crate::kernel::{Court, Judge, Peek};
use crate::promise::{Finding, Promise};
use crate::report::Details;
use crate::time::Millis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskReport {
    pub id: String,
    pub due_ms: i64,
    /// When it began to run.
    pub fired_ms: Option<Millis>,
    /// As first set, like `remaining_rounds`.
    pub bucket: Option<u32>,
    pub remaining_rounds: Option<i64>,
    /// Every bucket of Kafka's wheel that it entered.
    pub placements: Vec<TaskPlacement>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TaskPlacement {
    pub at_ms: Millis,
    pub level: u32,
    pub bucket: u32,
}

#[derive(Clone, Default)]
pub(super) struct History {
    records: Log<Record>,
    pub fired: u32,
}

/// Kept small, since there are several for each of a million tasks.
#[derive(Clone, Copy, Hash)]
enum Record {
    Placed { at: Millis, order: OrderId, level: u8, bucket: u16, rounds: i64 },
    Fired { at: Millis, order: OrderId },
}

impl History {
    pub fn placed(&mut self, at: Millis, Placement { timeout, level, bucket, rounds, .. }: Placement) {
        let (level, bucket) = (level as u8, bucket as u16);
        self.records.push(Record::Placed { at, order: order_of(timeout), level, bucket, rounds });
    }

    pub fn fired(&mut self, at: Millis, order: OrderId) {
        self.records.push(Record::Fired { at, order });
        self.fired += 1;
    }
}

/// A bare timer promises nothing: each structure has its own rounding, which is the lesson.
#[derive(Clone, Hash)]
pub(super) struct TimerJudge;

impl Judge for TimerJudge {
    fn promises(&self) -> Vec<Promise> {
        Vec::new()
    }

    fn witness(&mut self, _: &dyn Any, _: &mut Court) {}

    fn assess(&self, _: &Peek, _: &mut Vec<Finding>) {}

    fn details(&self, peek: &Peek) -> Details {
        let node: &TimerNode = peek.node(Role::Timer.first()).expect("a timers scenario has a timer");
        let cascades = Geometry::of(peek.scenario()).kind == WheelType::Kafka;
        let mut tasks = Vec::with_capacity(peek.cast().orders.len() as usize);
        for batch in node.batches.iter() {
            for (order, delay) in batch.tasks() {
                let (id, due_ms) = (peek.cast().orders.label(order), batch.at as i64 + delay);
                tasks.push(TaskReport { id, due_ms, ..TaskReport::default() });
            }
        }
        for record in node.history.records.iter() {
            match *record {
                Record::Fired { at, order } => tasks[order.index()].fired_ms = Some(at),
                Record::Placed { at, order, level, bucket, rounds } => {
                    let (task, level, bucket) = (&mut tasks[order.index()], level.into(), bucket.into());
                    task.bucket.get_or_insert(bucket);
                    if cascades {
                        task.placements.push(TaskPlacement { at_ms: at, level, bucket });
                    } else {
                        task.remaining_rounds = Some(rounds);
                    }
                }
            }
        }
        Details::Timers(tasks)
    }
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
        serializer.collect_map([("at_ms", self.at_ms), ("level", self.level.into()), ("bucket", self.bucket.into())])
    }
}
