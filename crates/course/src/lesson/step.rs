//! A step, with its names looked up.

use anyhow::{Context, Result};
use halfwheel_prose::plan::StepPlan;
use halfwheel_shop::goal::{Goal, Lever};
use halfwheel_shop::settings::common::UNTIL;
use halfwheel_shop::settings::part;
use halfwheel_shop::{language, promise};
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::scenario::{Scenario, duration};
use halfwheel_sim::time::Millis;
use halfwheel_view::course::Exercise;
use halfwheel_view::outline::Panel;

use super::exercise;
use crate::{Lesson, LessonKind, Section, Task};

pub struct ResolvedStep {
    pub id: String,
    pub task: Task,
    /// A step with no scenario of its own goes on from the outcome of the one before. A card then
    /// has none.
    pub scenario: Option<Scenario>,
    /// A fix that goes on from a break starts from the learner's own faults, if there are any.
    pub replays_faults: bool,
    /// The instant at which the figure opens, with `Millis::MAX` for its end.
    pub at: Option<Millis>,
    pub panel: Option<Panel>,
    pub goal: Option<Goal>,
    /// A `write` step has this in place of a goal.
    pub exercise: Option<Exercise>,
    pub solution: Option<Scenario>,
    pub par: Option<u32>,
    pub(crate) breaks: Option<Promise>,
    pub plan: StepPlan,
}

impl ResolvedStep {
    /// Resolves a step. The steps before it must already be in `lesson`.
    pub(crate) fn new(lesson: &Lesson, section: &Section, plan: StepPlan) -> Result<Self> {
        let previous = lesson
            .steps
            .last()
            .filter(|_| lesson.kind != LessonKind::Cards && plan.scenario.is_none());
        let own = plan.scenario.as_deref().map(|name| lesson.scenario(name)).transpose()?;
        let broken =
            previous.filter(|step| plan.task == Some(Task::Fix) && step.only_adds_faults());
        let mut step = Self {
            id: section.id.clone(),
            task: plan.task.unwrap_or_default(),
            scenario: own.or_else(|| previous?.outcome().cloned()),
            replays_faults: broken.is_some(),
            at: plan.at.as_deref().map(|text| instant(lesson, text)).transpose()?,
            panel: plan
                .panel
                .as_deref()
                .map(|name| named(lesson, name, &Panel::ALL.map(Panel::name), &Panel::ALL))
                .transpose()?,
            goal: None,
            exercise: None,
            solution: None,
            par: plan.par,
            breaks: plan.breaks.as_deref().map(|name| promise(lesson, name)).transpose()?,
            plan,
        };
        lesson.require(
            step.scenario.is_some() || lesson.kind == LessonKind::Cards,
            "lesson.needs-scenario",
        )?;
        lesson.require(
            matches!(step.task, Task::Break | Task::Fix) == step.plan.solution.is_some(),
            "lesson.needs-solution",
        )?;
        match step.task {
            Task::Write => step.resolve_exercise(lesson)?,
            _ => lesson.require(step.plan.code.is_none(), "lesson.stray-code")?,
        }
        if let Some((given, changes)) = step.scenario.as_ref().zip(step.plan.solution.as_ref()) {
            step.goal = Some(goal(lesson, &step.plan, given, broken)?);
            step.solution =
                Some(lesson.checked(language::amend(given, changes)).context("solution")?);
        }
        Ok(step)
    }

    /// After a break, the stage opens with that break's faults, which are not part of the task.
    fn resolve_exercise(&mut self, lesson: &Lesson) -> Result<()> {
        let broken = lesson.steps.last().filter(|step| step.only_adds_faults());
        let inherited = broken.filter(|_| self.plan.scenario.is_none()).map(|step| &step.scenario);
        let given = inherited.unwrap_or(&self.scenario).clone();
        let mut given = given.ok_or_else(|| lesson.mistake("lesson.needs-scenario", &[]))?;
        let exercise = exercise::resolve(lesson, &self.plan, &given)?;
        if let Some(solution) = broken.and_then(Self::outcome) {
            *given.entries_mut(&FAULTS) = solution.entries(&FAULTS).into();
        }
        let compiled = |code| {
            lesson.checked(language::read(&language::write(&exercise::with_code(&given, code))))
        };
        self.scenario = Some(compiled(exercise.gap.fill(&self.plan.start))?);
        self.solution = Some(compiled(exercise.solved.clone()).context("right")?);
        self.replays_faults = broken.is_some();
        self.panel = Some(Panel::Code);
        self.exercise = Some(exercise);
        Ok(())
    }

    fn only_adds_faults(&self) -> bool {
        self.goal.as_ref().is_some_and(|goal| {
            goal.faults > 0 && goal.levers.is_empty() && goal.may_add.is_empty()
        })
    }

    /// The scenario that is on screen when the step is done.
    pub fn outcome(&self) -> Option<&Scenario> {
        self.solution.as_ref().or(self.scenario.as_ref())
    }
}

/// The fix of a break must stand up to whatever that break allowed, since the learner brings
/// faults of their own.
fn goal(
    lesson: &Lesson,
    plan: &StepPlan,
    given: &Scenario,
    broken: Option<&ResolvedStep>,
) -> Result<Goal> {
    lesson.require(broken.is_none() || plan.goal.is_none(), "lesson.goal-after-break")?;
    let survives = plan.survives.max(broken.map_or(0, |step| step.plan.faults));
    let unbroken = broken.and_then(|step| step.scenario.as_ref()).unwrap_or(given);
    let mut keeps: Vec<Promise> =
        plan.keeps.iter().map(|name| promise(lesson, name)).collect::<Result<_>>()?;
    if survives > 0 && keeps.is_empty() {
        keeps = promise::ALL.into();
    }
    let mut parts: Vec<String> = plan.goal.iter().cloned().collect();
    parts.extend(plan.breaks.iter().map(|promise| format!("broken has {promise}")));
    parts.extend(keeps.iter().map(|promise| format!("broken lacks {}", promise.name())));
    lesson.require(!parts.is_empty(), "lesson.needs-goal")?;
    if plan.task == Some(Task::Fix) && given.get(&UNTIL).is_none() {
        parts.push("finished = true".into());
    }
    let lists: Vec<_> = part::lists().map(|list| list.name).collect();
    for name in &plan.may_add {
        named(lesson, name, &lists, &lists).context("may_add")?;
    }
    let lever = |written: &String| {
        Lever::read(&written.replace(' ', ""))
            .ok_or_else(|| lesson.mistake("lesson.bad-lever", &[("lever", written)]))
    };
    Ok(Goal {
        claim: parts.join(" and "),
        faults: plan.faults,
        levers: plan.levers.iter().map(lever).collect::<Result<_>>()?,
        may_add: plan.may_add.clone(),
        survives,
        scripted: unbroken.entries(&FAULTS).len() as u32,
        keeps,
    })
}

fn instant(lesson: &Lesson, text: &str) -> Result<Millis> {
    let millis = duration::parse(text).ok().and_then(|millis| Millis::try_from(millis).ok());
    millis
        .or((text == "end").then_some(Millis::MAX))
        .ok_or_else(|| lesson.mistake("lesson.bad-instant", &[]))
}

fn promise(lesson: &Lesson, name: &str) -> Result<Promise> {
    named(lesson, name, &promise::ALL.map(Promise::name), &promise::ALL)
}

fn named<T: Copy>(lesson: &Lesson, name: &str, names: &[&str], values: &[T]) -> Result<T> {
    let index = names.iter().position(|known| *known == name);
    let unknown =
        || lesson.mistake("lesson.none-of", &[("name", name), ("names", &names.join(", "))]);
    Ok(values[index.ok_or_else(unknown)?])
}
