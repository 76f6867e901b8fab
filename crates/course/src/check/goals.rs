//! A goal must need work, have a solution, and have the par that the search finds.

use anyhow::{Result, bail, ensure};
use halfwheel_shop::goal::{Goal, Judgement, added_faults, bounds_for_breaking};
use halfwheel_shop::{language, report, search};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::search::Verdict;

use crate::{Lesson, ResolvedStep, Task};

pub fn solvable(lesson: &Lesson, step: &ResolvedStep) -> Result<()> {
    if let Some(shown) = step
        .outcome()
        .filter(|_| !matches!(step.task, Task::Fix | Task::Write) && step.plan.scenario.is_some())
    {
        lesson.require(report(shown).unused_faults.is_empty(), "lesson.unused-fault")?;
    }
    let (Some(goal), Some(given), Some(solution)) = (&step.goal, &step.scenario, &step.solution)
    else {
        return Ok(());
    };
    for lever in &goal.levers {
        ensure!(
            lever.position(given).is_some(),
            lesson.mistake("lesson.lever-lacks-value", &[("key", lever.spec.key)])
        );
    }
    lesson.require(unmet(goal, given, given).is_some(), "lesson.met-already")?;
    if let Some(why) = unmet(goal, given, solution) {
        bail!(lesson.mistake("lesson.solution-fails", &[("why", &why)]));
    }
    if let Some(par) = step.par {
        let promise = step.breaks.ok_or_else(|| lesson.mistake("lesson.par-needs-breaks", &[]))?;
        let bounds = bounds_for_breaking(given, par);
        let fewest = match search::start_within(given, bounds).finish().verdict(promise) {
            Some(Verdict::Broken(failure)) => failure.faults.to_string(),
            _ => format!("> {par}"),
        };
        ensure!(
            fewest == par.to_string(),
            lesson.mistake("lesson.wrong-par", &[("par", &par.to_string()), ("fewest", &fewest)])
        );
        lesson.require(added_faults(given, solution) == par, "lesson.not-at-par")?;
    }
    Ok(())
}

/// Why an attempt does not meet a goal, if it does not.
fn unmet(goal: &Goal, given: &Scenario, attempt: &Scenario) -> Option<String> {
    let report = report(attempt);
    let judgement = goal.judge(given, attempt, &report);
    if judgement != Judgement::Met {
        return Some(format!("{} for `{}` in {}", judgement.name(), goal.claim, report.to_json()));
    }
    Some(match goal.first_unproven(&goal.survival_search(attempt)?.finish())? {
        (promise, Verdict::Broken(failure)) => {
            format!(
                "the search breaks {} by {}",
                promise.name(),
                language::write(&failure.scenario).replace('\n', " ")
            )
        }
        (promise, _) => format!("the search leaves {} open", promise.name()),
    })
}
