//! A timer as plain data, for drawing.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Peek;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::NodeStatus;
use halfwheel_sim::view::{Body, Panel};
use halfwheel_wheel::{DueBucket, Operations, Place, Placement, Structure, Timer};

use super::{Geometry, Wheel, WheelType, entity_of};

/// With more tasks than this, only `load` says where they are. Five levels of a heap are this many.
pub const MAX_CHIPS: usize = 31;
/// A wheel with more buckets than this has several in each cell of its `load`.
const MAX_CELLS: u32 = 128;
const MAX_LINES: usize = 8;
const MAX_QUEUED: usize = 6;

#[derive(Clone)]
pub struct TimerView {
    pub geometry: Geometry,
    /// How many buckets a level really has.
    pub buckets: u32,
    /// The true time from which the timer's ticks count.
    pub origin: Millis,
    /// The tick that the pointer stands on, counted from `origin`.
    pub pointer: u64,
    /// Whether the pointer goes on with time. Kafka's only jumps, and a slow task or a fault stops
    /// the others.
    pub turning: bool,
    /// When the task ends that keeps the others waiting.
    pub busy_until: Option<Millis>,
    /// Every task in the timer, or the first [`MAX_CHIPS`].
    pub chips: Vec<Chip>,
    /// How many tasks the timer holds.
    pub held: u32,
    /// How many of those are in Netty's queue.
    pub pending: u32,
    /// How many of those are due and wait to run.
    pub ready: u32,
    /// For each level, the number of tasks in each cell.
    pub load: Vec<Vec<u32>>,
    /// The head of Kafka's queue of buckets. Their times count from `origin`.
    pub queue: Vec<DueBucket>,
    /// The tasks added last, oldest first.
    pub lines: Vec<TaskLine>,
    pub operations: Operations,
}

impl TimerView {
    /// The timer that a panel shows, if it shows one.
    pub fn of(body: &Body) -> Option<&Self> {
        if let Body::Custom(data) = body { data.downcast_ref() } else { None }
    }
}

/// A task, and where in the timer it is.
#[derive(Clone, Copy)]
pub struct Chip {
    pub entity: EntityId,
    /// The true time at which the task is due.
    pub deadline: i64,
    pub place: Place,
}

/// What has become of one task.
#[derive(Clone, Copy)]
pub struct TaskLine {
    pub entity: EntityId,
    /// The true time at which the task is due.
    pub deadline: i64,
    /// The task's latest placement in a bucket.
    pub placed: Option<Placement>,
    pub status: TaskStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskStatus {
    Waiting,
    Fired(Millis),
    Cancelled,
    /// The task was lost in a crash.
    Lost,
}

/// The last few tasks. The journal only feeds the panel, and so outlives a crash.
#[derive(Clone, Default)]
pub(super) struct Journal(Vec<TaskLine>);

impl Journal {
    pub fn open(&mut self, entity: EntityId, deadline: i64) {
        if self.0.len() == MAX_LINES {
            let closed = self.0.iter().position(|line| line.status != TaskStatus::Waiting);
            self.0.remove(closed.unwrap_or(0));
        }
        self.0.push(TaskLine { entity, deadline, placed: None, status: TaskStatus::Waiting });
    }

    pub fn place(&mut self, placed: Placement) {
        if let Some(line) =
            self.waiting().filter(|line| line.entity == entity_of(placed.timeout)).last()
        {
            line.placed = Some(placed);
        }
    }

    pub fn close(&mut self, entity: EntityId, status: TaskStatus) {
        if let Some(line) = self.waiting().find(|line| line.entity == entity) {
            line.status = status;
        }
    }

    pub fn lose_waiting(&mut self) {
        for line in self.waiting() {
            line.status = TaskStatus::Lost;
        }
    }

    fn waiting(&mut self) -> impl Iterator<Item = &mut TaskLine> {
        self.0.iter_mut().filter(|line| line.status == TaskStatus::Waiting)
    }
}

impl Wheel {
    pub fn panel(&self, peek: &Peek) -> Panel {
        let (key, real_name) = match self.geometry.kind {
            WheelType::Textbook => ("panel.wheel", ""),
            WheelType::Netty => ("panel.wheel", "HashedWheelTimer"),
            WheelType::Kafka => ("panel.wheel-hierarchy", "TimingWheel"),
            WheelType::Heap => ("panel.timer-heap", "DelayedWorkQueue"),
        };
        Panel::in_memory(key, real_name, Body::Custom(Arc::new(self.view(peek))))
    }

    fn view(&self, peek: &Peek) -> TimerView {
        let stopped = self.service.is_stalled() || peek.status(peek.me) != NodeStatus::Up;
        // A stopped wheel is read at time 0, which leaves its pointer on the last tick that it ran.
        let now = if stopped { 0 } else { peek.now - self.origin };
        let (pointer, levels, queue) = match self.service.structure() {
            Structure::Textbook(wheel) => (wheel.pointer(now), 1, Vec::new()),
            Structure::Netty(wheel) => (wheel.pointer(now), 1, Vec::new()),
            Structure::Kafka(wheel) => (
                wheel.clock() / self.geometry.tick,
                wheel.levels(),
                wheel.queue().take(MAX_QUEUED).collect(),
            ),
            Structure::Heap(_) => (0, 0, Vec::new()),
        };
        let buckets = self.buckets();
        let cells = self.buckets().min(MAX_CELLS);
        let mut view = TimerView {
            geometry: self.geometry,
            buckets,
            origin: self.origin,
            pointer,
            turning: self.geometry.has_rounds() && !stopped,
            busy_until: self.service.busy_until().map(|until| self.origin + until),
            chips: Vec::new(),
            held: 0,
            pending: 0,
            ready: 0,
            load: vec![vec![0; cells as usize]; levels as usize],
            queue,
            lines: self.journal.0.0.clone(),
            operations: self.service.operations(),
        };
        if self.geometry.has_rounds() {
            view.operations.ticks = pointer;
        }
        self.service.inspect(now, &mut |timeout, place| {
            view.held += 1;
            match place {
                Place::Pending => view.pending += 1,
                Place::Ready => view.ready += 1,
                Place::Bucket { level, bucket, .. } => {
                    view.load[level as usize][(bucket * cells / buckets) as usize] += 1
                }
                Place::Heap { .. } => {}
            }
            if view.chips.len() < MAX_CHIPS {
                view.chips.push(Chip {
                    entity: entity_of(timeout),
                    deadline: self.deadline(timeout),
                    place,
                });
            }
        });
        view
    }
}
