//! Plays adds and cancels against a timer. At each instant the timer goes first, then the tasks in
//! order.

use halfwheel_wheel::{Millis, Placement, Service, Timer};

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub at: Millis,
    pub delay: i64,
    pub cancel_at: Option<Millis>,
    pub runs_for: Millis,
}

#[derive(Clone, Debug, Default)]
pub struct TaskOutcome {
    pub fired_at: Option<Millis>,
    pub placements: Vec<(Millis, Placement)>,
}

pub struct ScriptResult {
    pub outcomes: Vec<TaskOutcome>,
    pub firing_order: Vec<usize>,
    pub service: Service,
    now: Millis,
}

pub fn play(service: Service, tasks: &[Task]) -> ScriptResult {
    let mut steps: Vec<_> = tasks.iter().zip(0..).map(|(task, id)| (task.at, id, false)).collect();
    steps.extend(tasks.iter().zip(0..).filter_map(|(task, id)| Some((task.cancel_at?, id, true))));
    steps.sort_unstable();
    let outcomes = vec![TaskOutcome::default(); tasks.len()];
    let mut played = ScriptResult { outcomes, firing_order: Vec::new(), service, now: 0 };
    let mut handles = vec![None; tasks.len()];
    for (at, id, is_cancel) in steps {
        played.work_until(at, tasks);
        played.drain(at, tasks);
        if is_cancel {
            played.service.cancel(handles[id].expect("a task is added before it is cancelled"));
        } else {
            let mut on_place = |placed| played.outcomes[id].placements.push((at, placed));
            handles[id] = Some(played.service.add(at, tasks[id].delay, id as u32, &mut on_place));
        }
    }
    played.work_until(Millis::MAX, tasks);
    played
}

impl ScriptResult {
    fn work_until(&mut self, end: Millis, tasks: &[Task]) {
        while let Some(due) = self.service.next_due().filter(|&due| due <= end) {
            self.drain(due.max(self.now), tasks);
        }
    }

    fn drain(&mut self, now: Millis, tasks: &[Task]) {
        self.now = now;
        while let Some(timeout) = self.service.poll(now, &mut |placed| {
            self.outcomes[placed.timeout.task as usize].placements.push((now, placed))
        }) {
            let id = timeout.task as usize;
            assert_eq!(self.outcomes[id].fired_at.replace(now), None, "task {id} fired twice");
            self.firing_order.push(id);
            self.service.occupy(now, tasks[id].runs_for);
        }
    }
}
