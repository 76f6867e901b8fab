//! A timing wheel or a heap at one instant.

use serde::{Deserialize, Serialize};

use crate::{Entity, Millis, Rich};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub structure: Structure,
    /// The true time from which the timer's ticks count.
    pub origin: Millis,
    pub tick: Millis,
    /// How many buckets a level has.
    pub buckets: u32,
    /// Whether the pointer goes on with time. Kafka's only jumps, and a slow task or a fault stops
    /// the others.
    pub turning: bool,
    /// The tick that the pointer stands on, counted from `origin`.
    pub pointer: u64,
    /// Every task, or the top of a large heap. A wheel with too many has none here, and only `load`
    /// says where they are.
    pub tasks: Vec<Task>,
    /// How many tasks the timer holds.
    pub held: u32,
    /// How many of those are in Netty's queue.
    pub pending: u32,
    /// How many of those are due and wait to run.
    pub ready: u32,
    /// For each level, the number of tasks in each cell. A cell is one bucket, or in a large wheel
    /// several.
    pub load: Vec<Vec<u32>>,
    /// The load of a cell if all the run's tasks were spread evenly over one level.
    pub even_load: u32,
    /// The head of Kafka's queue of buckets, each with the time at which it is due.
    pub queue: Vec<String>,
    /// The tasks added last, oldest first.
    pub history: Vec<TaskRecord>,
    /// Says that a slow task holds the thread.
    pub busy: Option<String>,
    /// Gives the number of buckets and what each spans.
    pub dimensions: Rich,
    /// Describes the timer for someone who cannot see it.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    Textbook,
    Netty,
    Kafka,
    Heap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub entity: Entity,
    /// The true time at which the task is due.
    pub deadline: i64,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// The task is in Netty's queue, with no bucket yet.
    Pending,
    Bucket {
        level: u32,
        bucket: u32,
        rounds: u64,
    },
    /// The children of index i are at 2i + 1 and 2i + 2.
    Heap {
        index: u32,
        is_cancelled: bool,
    },
    /// The task is due, and waits for the thread.
    Ready,
}

/// What has become of one task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskRecord {
    pub entity: Entity,
    pub progress: Progress,
    /// When the task is due, and when it fired.
    pub fate: String,
    /// The arithmetic that chose a waiting task's bucket: a name and a sum for each result.
    pub sums: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    Waiting,
    /// The task has fired, or was cancelled.
    Over,
    /// The task was lost in a crash.
    Lost,
}

/// How a wheel is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WheelForm {
    #[default]
    Dial,
    /// A row of buckets with linked lists, as textbooks draw it.
    Row,
}

impl Structure {
    pub const ALL: [Self; 4] = [Self::Textbook, Self::Netty, Self::Kafka, Self::Heap];

    /// The structure's name in a scenario.
    pub fn name(self) -> &'static str {
        ["textbook", "netty", "kafka", "heap"][self as usize]
    }

    /// Whether a task more than a turn away waits out `remainingRounds`.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Textbook | Self::Netty)
    }
}

impl Timer {
    /// Whether there are too many tasks to draw, so that shading shows where they are.
    pub fn is_heat_map(&self) -> bool {
        self.tasks.is_empty() && self.held > 0
    }

    /// The number of tasks in the fullest cell.
    pub fn greatest_load(&self) -> u32 {
        self.load.iter().flatten().copied().max().unwrap_or(0)
    }

    /// When the pointer came to where it is.
    pub fn pointer_time(&self) -> Millis {
        self.origin + self.pointer * self.tick
    }

    /// The load that is drawn at full strength on a level. It does not fall as a crowd drains, so
    /// the drawing pales.
    pub fn full_load(&self, level: u32) -> u32 {
        let greatest = self.load[level as usize].iter().copied().max().unwrap_or(0);
        greatest.max(self.even_load * 3 / 2).max(1)
    }

    /// The time that one bucket of a level stands for.
    pub fn bucket_span(&self, level: u32) -> Millis {
        self.tick.saturating_mul(u64::from(self.buckets).saturating_pow(level))
    }

    /// The bucket that a level's pointer stands on. Each of Kafka's levels sees the one clock in
    /// its own ticks, as the hands of a watch do.
    pub fn current_bucket(&self, level: u32) -> u32 {
        let buckets = u64::from(self.buckets);
        (self.pointer / buckets.saturating_pow(level) % buckets) as u32
    }

    /// When the pointer last ran a bucket, and so took one off the rounds of the tasks in it.
    pub fn last_pass(&self, bucket: u32) -> Option<Millis> {
        // Netty runs a tick at its end.
        let first = u64::from(bucket) + u64::from(self.structure == Structure::Netty);
        let since = self.pointer.checked_sub(first)? % u64::from(self.buckets);
        Some(self.origin + (self.pointer - since) * self.tick)
    }
}
