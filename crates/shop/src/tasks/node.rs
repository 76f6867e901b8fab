//! The one node of a timers scenario: a wheel, and the tasks that the file adds and cancels.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Blueprint, Ctx, Input, Loss, Node, Peek, Unkeyed};
use halfwheel_sim::scenario::{Scenario, fault};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::NodeView;
use halfwheel_systems::timers::{Wheel, WheelType, entity_of};
use halfwheel_wheel::Timeout;

use super::report::{TaskHistory, TimerChecker};
use crate::role;
use crate::settings::common::UNTIL;
use crate::settings::timers::{
    CANCEL_AT, COUNT, RUNS_FOR, SPREAD, TASK_AT, TASK_DELAY, TASKS, TOTALS_EVERY, geometry, roster,
};

/// With more tasks than this the story tells totals.
const MAX_NARRATED_TASKS: u32 = 1_000;
/// About how many pieces a large run with no interval for its totals is done in. Each takes two
/// turns.
const SLICES: u32 = 50;
const WAKE: &str = "wheel";

/// One `[[task]]`.
#[derive(Clone, Copy)]
pub(super) struct TaskBatch {
    first: u32,
    count: u32,
    pub at: Millis,
    delay: i64,
    spread: Millis,
    runs_for: Millis,
    cancel_at: Option<Millis>,
}

impl TaskBatch {
    /// The batch's tasks, each with its delay.
    pub fn tasks(self) -> impl Iterator<Item = (EntityId, i64)> {
        let extra = move |place| (self.spread * u64::from(place) / u64::from(self.count)) as i64;
        (0..self.count).map(move |place| (EntityId(self.first + place), self.delay + extra(place)))
    }
}

/// A scripted command, with the index of its batch.
#[derive(Hash)]
enum TaskCommand {
    Add(usize),
    Cancel(usize),
}

#[derive(Clone, Hash)]
pub(super) struct TimerNode {
    pub batches: Unkeyed<Arc<[TaskBatch]>>,
    /// The instants at which something happens from outside, in order.
    interruptions: Unkeyed<Arc<[Millis]>>,
    wheel: Wheel,
    /// The timeouts of the batches that will be cancelled.
    handles: Map<usize, Arc<[Timeout]>>,
    pub history: Unkeyed<TaskHistory>,
    /// How many firings of a large run have been told.
    firings_narrated: u32,
    /// The interval at which a large run tells its totals. With one, no turn runs ahead of its time.
    interval: Option<Millis>,
    /// When the next of those totals is told.
    total_due: Option<Millis>,
}

pub(crate) fn blueprint(scenario: &Scenario) -> Blueprint {
    let mut blueprint = role::blueprint(TimerChecker);
    blueprint.cast.entities = roster(scenario);
    let faults =
        scenario.entries(&fault::FAULTS).iter().map(|entry| scenario.get_in(entry, &fault::AT));
    let mut interruptions: Vec<Millis> = faults.chain(scenario.get(&UNTIL)).collect();
    let mut batches = Vec::new();
    let mut first = 0;
    for (index, entry) in scenario.entries(&TASKS).iter().enumerate() {
        let batch = TaskBatch {
            first,
            count: scenario.get_in(entry, &COUNT).unwrap_or(1),
            at: scenario.get_in(entry, &TASK_AT),
            delay: scenario.get_in(entry, &TASK_DELAY),
            spread: scenario.get_in(entry, &SPREAD),
            runs_for: scenario.get_in(entry, &RUNS_FOR),
            cancel_at: scenario.get_in(entry, &CANCEL_AT),
        };
        for (at, command) in [
            (Some(batch.at), TaskCommand::Add(index)),
            (batch.cancel_at, TaskCommand::Cancel(index)),
        ] {
            if let Some(at) = at {
                blueprint.script(at, role::TIMER.first(), None, command);
                interruptions.push(at);
            }
        }
        first += batch.count;
        batches.push(batch);
    }
    interruptions.sort_unstable();
    let wheel = Wheel::new(geometry(scenario));
    let system = match wheel.geometry.kind {
        WheelType::Netty => "netty-wheel",
        WheelType::Kafka => "kafka-wheel",
        WheelType::Textbook | WheelType::Heap => "",
    };
    let batches = Unkeyed(batches.into());
    let interruptions = Unkeyed(interruptions.into());
    let node = TimerNode {
        batches,
        interruptions,
        wheel,
        handles: Map::default(),
        history: Unkeyed::default(),
        firings_narrated: 0,
        interval: scenario.get(&TOTALS_EVERY),
        total_due: None,
    };
    blueprint.add(role::TIMER, node).system = system;
    blueprint
}

fn tells_totals_only(ctx: &Ctx) -> bool {
    ctx.cast().entities.len() > MAX_NARRATED_TASKS
}

impl TimerNode {
    fn add(&mut self, index: usize, ctx: &mut Ctx) {
        let batch = self.batches[index];
        let now = ctx.now();
        let mut handles = Vec::new();
        for (task, delay) in batch.tasks() {
            let on_place = &mut |placed| self.history.placed(now, placed);
            let timeout = match tells_totals_only(ctx) {
                true => self.wheel.add_untraced(now, task, delay, on_place),
                false => self.wheel.add_traced(ctx, task, delay, on_place),
            };
            handles.extend(batch.cancel_at.map(|_| timeout));
            self.run_due(now, ctx);
        }
        if tells_totals_only(ctx) {
            ctx.tell("timers.added").with("count", batch.count);
        }
        if !handles.is_empty() {
            self.handles.insert(index, handles.into());
        }
    }

    fn cancel(&mut self, index: usize, ctx: &mut Ctx) {
        let Some(handles) = self.handles.remove(&index) else { return };
        if tells_totals_only(ctx) {
            let in_time =
                handles.iter().filter(|&&timeout| self.wheel.cancel_untraced(timeout)).count();
            ctx.tell("timers.cancelled").with("count", in_time).with("asked", handles.len());
        } else {
            for &timeout in handles.iter() {
                self.wheel.cancel(ctx, timeout);
            }
        }
    }

    /// Runs what is due at `now`, until a slow task takes the thread.
    fn run_due(&mut self, now: Millis, ctx: &mut Ctx) {
        loop {
            let on_place = &mut |placed| self.history.placed(now, placed);
            let due = match tells_totals_only(ctx) {
                true => self.wheel.poll_untraced(now, on_place),
                false => self.wheel.poll_traced(ctx, on_place),
            };
            let Some(timeout) = due else { return };
            let task = entity_of(timeout);
            let TaskBatch { runs_for, count, .. } =
                self.batches[ctx.cast().entities.origin(task).0];
            self.history.fired(now, task);
            if let Some(interval) = self.interval.filter(|_| tells_totals_only(ctx)) {
                // A task of its own is worth a step of its own.
                let due = if count == 1 { now } else { now.next_multiple_of(interval) };
                self.total_due = Some(self.total_due.unwrap_or(due).min(due));
            }
            self.wheel.service.occupy(now - self.wheel.origin, runs_for);
            if !tells_totals_only(ctx) {
                self.wheel.report_fired(ctx, timeout);
                self.tell_slow(runs_for, ctx);
            }
        }
    }

    fn tell_slow(&self, runs_for: Millis, ctx: &mut Ctx) {
        let key = match self.wheel.service.busy_until() {
            _ if runs_for == 0 => return,
            None => "timers.runs-in-pool",
            Some(_) if self.wheel.service.is_stalled() => "timers.stalls",
            Some(_) => "timers.holds-executor",
        };
        ctx.tell(key).with("for", Arg::duration(runs_for));
    }

    /// Does a slice of the coming work in this turn, each piece at its own instant. Nothing can
    /// tell the difference before the next interruption. Returns the instant reached.
    fn run_ahead(&mut self, ctx: &mut Ctx) -> Millis {
        let mut reached = ctx.now();
        let interruption =
            self.interruptions.get(self.interruptions.partition_point(|&at| at < reached)).copied();
        let enough = self.history.fired + ctx.cast().entities.len() / SLICES;
        while let Some(due) =
            self.wheel.next_wake().filter(|&due| interruption.is_none_or(|at| due < at))
            && self.history.fired < enough
        {
            reached = reached.max(due);
            self.run_due(reached, ctx);
        }
        reached
    }
}

impl Node for TimerNode {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let mut reached = ctx.now();
        let is_all_narrated = self.firings_narrated == self.history.fired;
        if let Input::Start = input {
            return self.wheel.start(ctx);
        }
        self.run_due(reached, ctx);
        match input {
            Input::Script(data) => match data.get() {
                Some(&TaskCommand::Add(batch)) => self.add(batch, ctx),
                Some(&TaskCommand::Cancel(batch)) => self.cancel(batch, ctx),
                None => {}
            },
            Input::Job(_)
                if tells_totals_only(ctx) && self.interval.is_none() && is_all_narrated =>
            {
                reached = self.run_ahead(ctx)
            }
            _ => {}
        }
        // Work done ahead is told in a turn of its own, once it has really happened.
        let is_ahead = reached > ctx.now();
        let next_wake = self.wheel.next_wake();
        self.total_due.take_if(|due| *due <= ctx.now() || next_wake.is_none());
        let is_time = !is_ahead && self.total_due.is_none();
        if tells_totals_only(ctx) && is_time && self.history.fired > self.firings_narrated {
            self.firings_narrated = self.history.fired;
            let total = ctx.cast().entities.len();
            ctx.tell("timers.progress").with("fired", self.firings_narrated).with("total", total);
        }
        let next_wake = next_wake.into_iter().chain(self.total_due).min();
        let wake = if is_ahead { Some(reached) } else { next_wake };
        ctx.expect_until(wake.unwrap_or(0));
        ctx.alarm(WAKE, wake);
    }

    fn crash(&mut self, _: Loss) {
        self.wheel.clear();
        self.handles.clear();
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        view.panels.push(self.wheel.panel(peek));
    }
}
