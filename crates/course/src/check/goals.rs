//! A goal must need work, have a solution, and have the par that the search finds.

use anyhow::{Context, Result, bail, ensure};
use halfwheel_shop::goal::{Goal, Judgement, added_faults, learners_bounds};
use halfwheel_shop::{language, report, search};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::search::{Bounds, Verdict};

use crate::{ResolvedStep, Task};

pub fn solvable(step: &ResolvedStep) -> Result<()> {
    if let Some(shown) =
        step.outcome().filter(|_| step.task != Task::Mend && step.plan.scenario.is_some())
    {
        ensure!(report(shown).unused_faults.is_empty(), "one of its faults never strikes");
    }
    let (Some(goal), Some(given), Some(solution)) = (&step.goal, &step.scenario, &step.solution)
    else {
        return Ok(());
    };
    for lever in &goal.levers {
        ensure!(
            lever.position(given).is_some(),
            "the lever `{}` must offer the value in force",
            lever.spec.key
        );
    }
    ensure!(
        unmet(goal, given, given).is_some(),
        "its goal is met before the learner does anything"
    );
    if let Some(why) = unmet(goal, given, solution) {
        bail!("its solution fails: {why}");
    }
    if let Some(par) = step.par {
        let promise = step.breaks.context("`par` needs `breaks`")?;
        // A learner who breaks a shop adds only faults.
        let bounds = Bounds { inputs: Vec::new(), ..learners_bounds(given, par) };
        let fewest = match search::start_within(given, bounds).finish().verdict(promise) {
            Some(Verdict::Broken(failure)) => Some(failure.faults),
            _ => None,
        };
        ensure!(fewest == Some(par), "`par` is {par}, but the search needs {fewest:?}");
        ensure!(added_faults(given, solution) == par, "its solution is not at par");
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
