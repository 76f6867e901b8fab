//! The workbench of the Timers page: the same tasks on two structures, under one clock.
//!
//! It is a timers scenario with a variant for each side, so whatever is done by hand can be opened
//! in the playground.

mod markup;

use halfwheel_shop::language::{Problem, parse_value};
use halfwheel_shop::settings::part;
use halfwheel_shop::settings::timers::{
    CANCEL_AT, COUNT, RUNS_FOR, SPREAD, TASK_AT, TASK_DELAY, TASK_ID, TASKS,
};
use halfwheel_shop::{Run, language};
use halfwheel_sim::cast::{EntityId, Roster};
use halfwheel_sim::scenario::variant::VARIANTS;
use halfwheel_sim::scenario::{Entry, Scenario, Spec, Value};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::timers::TimerView;

use crate::session::edit::{duration, next_instant};
use crate::timer::timer_in;

const OPENING: &str = r#"kind = "timers"
task = [{ id = "A", delay = "4s" }, { id = "B", delay = "6500ms" }, { id = "C", delay = "24s" }, { id = "D", delay = "47s" }]
variant = [
  { name = "1", wheel = { type = "textbook", tick = "1s", buckets = 20 } },
  { name = "2", wheel = { type = "kafka", tick = "1s", buckets = 20 } },
]"#;
/// How long a task that has been slowed down keeps its thread.
const SLOW: Millis = 5 * SECOND;
/// This many tasks are enough to turn a wheel into a heat map, and few enough to run again at every
/// click.
const CROWD: u32 = 2_000;
const MAX_TASKS: u32 = 10 * CROWD + 1_000;
const SPEEDS: [u64; 3] = [1, 4, 16];

pub struct Bench {
    document: Scenario,
    sides: Vec<Side>,
    is_paired: bool,
    pub now: Millis,
    pub is_playing: bool,
    speed: u64,
    /// What is in the box for a new task's delay.
    typed_delay: String,
}

struct Side {
    run: Run,
    view: TimerView,
    /// How many of the run's events `view` has seen.
    seen: usize,
    /// Where the tasks glide from.
    before: Option<TimerView>,
}

impl Side {
    fn new(scenario: &Scenario, now: Millis, before: Option<TimerView>) -> Self {
        let run = Run::new(scenario);
        Self { view: view_at(&run, now), seen: events_by(&run, now), before, run }
    }

    /// Brings the view up to `now`, and returns whether anything has happened since the last call.
    fn catch_up(&mut self, now: Millis) -> bool {
        let seen = events_by(&self.run, now);
        // The end of a slow task has no event.
        let has_news = seen != self.seen || self.view.busy_until.is_some_and(|until| until <= now);
        if has_news {
            self.refresh(now);
        }
        has_news
    }

    fn refresh(&mut self, now: Millis) {
        self.before = Some(std::mem::replace(&mut self.view, view_at(&self.run, now)));
        self.seen = events_by(&self.run, now);
    }
}

fn events_by(run: &Run, now: Millis) -> usize {
    run.events.partition_point(|event| event.at <= now)
}

fn view_at(run: &Run, now: Millis) -> TimerView {
    timer_in(&run.moment(u32::MAX, now)).expect("a timers scenario has a timer").1.clone()
}

impl Default for Bench {
    fn default() -> Self {
        let document = language::read(OPENING).unwrap_or_default();
        let mut bench = Self {
            document,
            sides: Vec::new(),
            is_paired: true,
            now: 0,
            is_playing: true,
            speed: 1,
            typed_delay: "25s".into(),
        };
        bench.rerun();
        bench
    }
}

impl Bench {
    pub fn views(&self) -> impl Iterator<Item = &TimerView> {
        self.sides.iter().map(|side| &side.view)
    }

    fn end(&self) -> Millis {
        self.sides.iter().map(|side| side.run.report.end_ms).max().unwrap_or(0)
    }

    /// The clock waits while there is nothing left to fire.
    pub fn is_running(&self) -> bool {
        self.is_playing && self.now < self.end()
    }

    /// Simulated milliseconds to a real second. No pointer goes round more than once in that time.
    pub fn pace(&self) -> u64 {
        let turns = self.views().filter(|view| view.geometry.has_rounds());
        turns
            .map(|view| view.geometry.tick * u64::from(view.buckets))
            .fold(self.speed * SECOND, u64::min)
    }

    /// Returns whether there is more to redraw than the clock and the pointers.
    pub fn advance(&mut self, by: Millis) -> bool {
        let now = (self.now + by).min(self.end());
        self.now = now;
        self.sides.iter_mut().fold(false, |has_news, side| side.catch_up(now) | has_news)
            || !self.is_running()
    }

    fn seek(&mut self, now: Millis) {
        self.now = now;
        for side in &mut self.sides {
            side.refresh(now);
        }
    }

    /// Does what a button's act says, after `bench:`. One that cannot be done changes nothing.
    pub fn press(&mut self, act: &str) -> Result<(), Problem> {
        let (name, number) = act
            .split_once(':')
            .map_or((act, 0), |(name, number)| (name, number.parse().unwrap_or(0)));
        let now = self.now;
        let at = next_instant(self.now);
        let beats = || {
            self.sides
                .iter()
                .flat_map(|side| &side.run.events)
                .filter(|event| event.beat)
                .map(|event| event.at)
        };
        match name {
            "first" => self.seek(0),
            "back" | "next" => {
                let to = match name {
                    "back" => beats().filter(|at| *at < now).max().unwrap_or(0),
                    _ => beats().filter(|at| *at > now).min().unwrap_or(now.max(self.end())),
                };
                self.is_playing = false;
                self.seek(to);
            }
            "play" => {
                self.is_playing = !self.is_running();
                self.seek(if now < self.end() { now } else { 0 });
            }
            "speed" => {
                self.speed = SPEEDS.into_iter().find(|speed| *speed > self.speed).unwrap_or(1)
            }
            "pair" => {
                self.is_paired = !self.is_paired;
                self.rerun();
            }
            "add" => self.add(
                Entry::default()
                    .with(&TASK_DELAY, parse_value(&TASK_DELAY.spec, &self.typed_delay)?),
            )?,
            "crowd" => {
                let crowd = Entry::default()
                    .with(&COUNT, Value::Number(CROWD.into()))
                    .with(&SPREAD, duration(MINUTE / 2));
                self.add(crowd.with(&TASK_DELAY, duration(SECOND)))?
            }
            "cancel" => {
                self.edit_task(number, at, &|task| task.set(&CANCEL_AT.spec, duration(at)))?
            }
            "slow" => self.edit_task(number, now, &|task| match task.given(&RUNS_FOR.spec) {
                Some(_) => task.unset(&RUNS_FOR.spec),
                None => task.set(&RUNS_FOR.spec, duration(SLOW)),
            })?,
            "clear" => self.edit(0, &|document| document.entries_mut(&TASKS).clear())?,
            _ => {}
        }
        Ok(())
    }

    /// Takes what was typed in a field: `wheel.tick@side1`, or the delay of the next task.
    pub fn set(&mut self, field: &str, typed: &str) -> Result<(), Problem> {
        let Some((spec, side)) = setting_named(field) else {
            self.typed_delay = typed.into();
            return Ok(());
        };
        let value = parse_value(spec, typed.trim())?;
        self.edit(self.now, &|document| {
            document.entries_mut(&VARIANTS)[side].set(spec, value.clone())
        })
    }

    fn add(&mut self, task: Entry) -> Result<(), Problem> {
        if self.sides[0].run.cast().entities.len()
            + self.document.get_in(&task, &COUNT).unwrap_or(1)
            > MAX_TASKS
        {
            return Err(Problem::new("bench.full"));
        }
        let at = next_instant(self.now);
        let id = Value::Text(Roster::letters(self.document.entries(&TASKS).len()));
        let task = task.with(&TASK_ID, id).with(&TASK_AT, duration(at));
        self.edit(at, &|document| document.entries_mut(&TASKS).push(task.clone()))
    }

    fn edit_task(
        &mut self,
        index: usize,
        now: Millis,
        change: &dyn Fn(&mut Entry),
    ) -> Result<(), Problem> {
        self.edit(now, &|document| {
            if let Some(task) = document.entries_mut(&TASKS).get_mut(index) {
                change(task);
            }
        })
    }

    /// `now` is when the change shows.
    fn edit(&mut self, now: Millis, change: &dyn Fn(&mut Scenario)) -> Result<(), Problem> {
        let mut document = self.document.clone();
        change(&mut document);
        (0..2).try_for_each(|side| part::check(&document.with_variant(side)))?;
        self.document = document;
        self.now = now;
        self.rerun();
        Ok(())
    }

    fn rerun(&mut self) {
        let mut earlier = std::mem::take(&mut self.sides).into_iter().map(|side| side.view);
        for side in 0..=usize::from(self.is_paired) {
            self.sides.push(Side::new(&self.document.with_variant(side), self.now, earlier.next()));
        }
    }

    /// Each entry of `[[task]]` with its index and the first task that it makes.
    fn tasks(&self) -> Vec<(usize, EntityId, &Entry)> {
        let mut tasks = Vec::new();
        let mut first = 0;
        for (index, entry) in self.document.entries(&TASKS).iter().enumerate() {
            tasks.push((index, EntityId(first), entry));
            first += self.document.get_in(entry, &COUNT).unwrap_or(1);
        }
        tasks
    }
}

fn setting_named(field: &str) -> Option<(&'static Spec, usize)> {
    let (key, side) = field.split_once("@side")?;
    Some((part::settings().find(|spec| spec.key == key)?, usize::from(side == "1")))
}
