//! A `write` step: the code with its gap, and the homework task by which answers are graded.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use halfwheel_prose::plan::StepPlan;
use halfwheel_shop::settings::code::CODE;
use halfwheel_shop::{language, link};
use halfwheel_sim::scenario::{Scenario, Value};
use halfwheel_view::course::{Exercise, Gap};

use crate::Lesson;

/// `scenario` has only the faults that every answer must cope with.
pub fn resolve(lesson: &Lesson, plan: &StepPlan, scenario: &Scenario) -> Result<Exercise> {
    let gap = plan.code.as_deref().and_then(Gap::read);
    let gap = gap.ok_or_else(|| lesson.mistake("lesson.needs-gap", &[]))?;
    let solution = plan.right.first().ok_or_else(|| lesson.mistake("lesson.needs-right", &[]))?;
    let rules = format!(
        "homework = {{ do = 'code', faults = {}, guarantees = {:?} }}",
        plan.survives.max(1),
        plan.keeps
    );
    let task = language::amend(&with_code(scenario, gap.fill(&plan.start)), &rules);
    let task = link::pack(&language::write(&lesson.checked(task).context("code")?));
    lesson.checked(halfwheel_story::homework::unpack(&task))?;
    Ok(Exercise {
        task,
        claim: plan.goal.clone().unwrap_or_default(),
        solved: gap.fill(solution),
        lines: lines(plan),
        gap,
    })
}

pub fn with_code(scenario: &Scenario, code: String) -> Scenario {
    scenario.clone().with(&CODE, Value::Text(code))
}

/// Every line of every answer, in an order that gives nothing away. Those that all answers have
/// are in the code already, so they come last.
fn lines(plan: &StepPlan) -> Vec<String> {
    let answers = || [&plan.start].into_iter().chain(&plan.right).chain(&plan.wrong);
    let is_in_all =
        |line: &str| answers().all(|answer| answer.lines().any(|own| own.trim() == line));
    let lines = answers().flat_map(|answer| answer.lines()).map(str::trim);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    let sorted: BTreeSet<_> = lines.map(|line| (line != "}" && is_in_all(line), line)).collect();
    sorted.into_iter().map(|(_, line)| line.into()).collect()
}
