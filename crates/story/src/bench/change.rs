//! What each press on the workbench does to its scenario.

use halfwheel_shop::language::{self, Problem, parse_value};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::timers::{
    CANCEL_AT, COUNT, RUNS_FOR, SPREAD, TASK_AT, TASK_DELAY, TASK_ID, TASKS,
};
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, Scenario, Value};
use halfwheel_sim::time::{Millis, SECOND};
use halfwheel_view::Step;
use halfwheel_view::bench::{BenchChange, CROWD, ChangeBench, SLOW};
use halfwheel_view::document::{Document, Origin};

use super::document::SIDES;
use crate::session::Session;
use crate::session::edit::{duration, this_instant};

/// More tasks than this would be too slow to run again at every press.
const MAX_TASKS: u32 = 10 * CROWD + 1_000;

/// Where the reader should be once a change has been made.
pub struct Landing {
    at: Millis,
    /// How many steps of that instant lie before the place.
    skipped: Step,
}

impl Landing {
    /// The step in the changed session. Nothing later than the instant is shown.
    pub fn step(&self, session: &Session) -> Step {
        let timeline = &session.timeline;
        let mut step = timeline.step_at(self.at).saturating_add(self.skipped);
        step = step.min(timeline.step_at(self.at + 1));
        if timeline.at(step) > self.at { step.saturating_sub(1) } else { step }
    }
}

pub fn change(session: &Session, query: &ChangeBench) -> Result<(Document, Landing), Problem> {
    let now = query.at.unwrap_or_else(|| session.now(query.step));
    let at = this_instant(now);
    let mut document = session.document.clone();
    let mut scenario = session.written.clone();
    let after_the_change = Landing { at, skipped: Step::MAX };
    let skipped = query.step.saturating_sub(session.timeline.step_at(now));
    let mut landing = Landing { at: now, skipped };
    match &query.change {
        BenchChange::Add { typed_delay } => {
            let delay = parse_value(&TASK_DELAY.spec, typed_delay.trim())?;
            add(session, &mut scenario, Entry::default().with(&TASK_DELAY, delay), at)?;
            landing = after_the_change;
        }
        BenchChange::AddCrowd => {
            let crowd = Entry::default()
                .with(&COUNT, Value::Number(CROWD.into()))
                .with(&TASK_DELAY, duration(SECOND))
                .with(&SPREAD, duration(30 * SECOND));
            add(session, &mut scenario, crowd, at)?;
            landing = after_the_change;
        }
        BenchChange::ToggleSlow(index) => {
            let task = task(&mut scenario, *index)?;
            match task.given(&RUNS_FOR.spec) {
                Some(_) => task.unset(&RUNS_FOR.spec),
                None => task.set(&RUNS_FOR.spec, duration(SLOW)),
            }
        }
        BenchChange::Cancel(index) => {
            task(&mut scenario, *index)?.set(&CANCEL_AT.spec, duration(at));
            landing = after_the_change;
        }
        BenchChange::Clear => {
            scenario.entries_mut(&TASKS).clear();
            landing = Landing { at: 0, skipped: 0 };
        }
        BenchChange::Set { side, key, typed } => set(&mut scenario, *side, key, typed.trim())?,
        BenchChange::TogglePair => document.beside = document.beside.xor(Some(1)),
    }
    for side in 0..SIDES {
        part::check(&scenario.with_variant(side))?;
    }
    let text = language::write(&scenario);
    Ok((Document { text, origin: Origin::Own, ..document }, landing))
}

fn stale() -> Problem {
    Problem::new("problem.stale-edit")
}

fn task(scenario: &mut Scenario, index: u32) -> Result<&mut Entry, Problem> {
    scenario.entries_mut(&TASKS).get_mut(index as usize).ok_or_else(stale)
}

fn add(session: &Session, scenario: &mut Scenario, task: Entry, at: Millis) -> Result<(), Problem> {
    let tasks = &session.run().cast().entities;
    if tasks.len() + scenario.get_in(&task, &COUNT).unwrap_or(1) > MAX_TASKS {
        return Err(Problem::new("bench.full"));
    }
    let task = task.with(&TASK_ID, Value::Text(tasks.unused_label())).with(&TASK_AT, duration(at));
    scenario.entries_mut(&TASKS).push(task);
    Ok(())
}

/// Sets a key of one side, or with nothing typed unsets it.
fn set(scenario: &mut Scenario, side: u32, key: &str, typed: &str) -> Result<(), Problem> {
    let spec = part::settings().find(|spec| spec.key == key).ok_or_else(stale)?;
    let variant = scenario.entries_mut(&VARIANTS).get_mut(side as usize).ok_or_else(stale)?;
    match typed {
        "" => variant.unset(spec),
        _ => variant.set(spec, parse_value(spec, typed)?),
    }
    Ok(())
}
