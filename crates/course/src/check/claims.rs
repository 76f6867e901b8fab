//! Checks claims against runs. Beside the report, a lesson's claims can be about settings, events
//! and searches.

use anyhow::{Result, ensure};
use halfwheel_shop::goal::claim;
use halfwheel_shop::goal::claim::Facts;
use halfwheel_shop::settings::part;
use halfwheel_shop::{Run, search};
use halfwheel_sim::scenario::{Scenario, write_value};
use halfwheel_sim::search::Verdict;
use halfwheel_text::{Lang, Words};
use serde_json::{Value as Json, json};

use crate::{Lesson, ResolvedStep, Task};

pub fn holds(lesson: &Lesson, step: &ResolvedStep, written: &str) -> Result<()> {
    let (is_true, found) = try_claim(lesson, step, written)?;
    ensure!(
        is_true,
        lesson.mistake("lesson.false-claim", &[("claim", written), ("found", &found)])
    );
    Ok(())
}

/// Requires the marked answer, and no other, to be the one that the engine gives.
pub fn answers(lesson: &Lesson, index: usize) -> Result<()> {
    let step = &lesson.steps[index];
    let answers = &lesson.prose.get(Lang::En).sections[index].answers;
    if step.task != Task::Predict && step.plan.answers.is_empty() {
        ensure!(
            step.task != Task::Ask || !step.plan.claims.is_empty(),
            "it needs `answers` or `claims` to back it"
        );
        return Ok(());
    }
    lesson.require(step.plan.answers.len() == answers.len(), "lesson.needs-claims")?;
    for (written, answer) in step.plan.answers.iter().zip(answers) {
        let (is_true, found) = try_claim(lesson, step, written)?;
        ensure!(
            is_true == answer.is_right,
            lesson.mistake(
                "lesson.wrong-mark",
                &[("claim", written), ("truth", &is_true.to_string()), ("found", &found)]
            )
        );
    }
    Ok(())
}

/// The name of the scenario in front of a claim, if any, and the claim itself.
pub fn subject(written: &str) -> (Option<&str>, &str) {
    written.split_once(": ").map_or((None, written), |(name, claim)| (Some(name), claim))
}

/// Returns whether a claim is true, and the values that its paths lead to.
fn try_claim(lesson: &Lesson, step: &ResolvedStep, written: &str) -> Result<(bool, String)> {
    let (name, claim) = subject(written);
    let scenario = match name {
        None => step.outcome().cloned(),
        Some("given") => step.scenario.clone(),
        Some(name) => Some(lesson.scenario(name)?),
    };
    let paths: Vec<&str> =
        claim.split(" and ").filter_map(claim::split).map(|(path, ..)| path).collect();
    let facts = facts(
        &scenario.ok_or_else(|| lesson.mistake("lesson.needs-scenario", &[]))?,
        &paths,
        lesson.words(),
    );
    let is_true = facts
        .support(claim)
        .map_err(|part| lesson.mistake("lesson.bad-claim", &[("claim", part.0)]))?;
    let found = paths
        .iter()
        .map(|path| format!("{path} = [{}]", facts.find(path).unwrap_or_default().join(", ")));
    Ok((is_true, found.collect::<Vec<_>>().join("; ")))
}

fn facts(scenario: &Scenario, paths: &[&str], words: &Words) -> Facts {
    let run = Run::new(scenario);
    let mut facts = Facts::of(&run.report);
    for path in paths {
        let names: Vec<&str> = path.split('.').collect();
        let (depth, found) = match names[..] {
            ["setting", ..] => setting(scenario, &names),
            ["event", ..] => event(&run, &names, words),
            ["search", faults, _] => {
                (2, faults.parse().ok().map(|faults| search(scenario, faults)))
            }
            _ => continue,
        };
        if let Some(found) = found {
            *names[..depth].iter().fold(&mut facts.0, |parent, name| &mut parent[name]) = found;
        }
    }
    facts
}

/// Returns how many names of the path identify a setting, and that setting's value.
fn setting(scenario: &Scenario, names: &[&str]) -> (usize, Option<Json>) {
    let depth = without_index(names);
    let value = part::settings().find(|spec| spec.key == names[1..depth].join(".")).map(|spec| {
        let written =
            scenario.value_in(&scenario.keys, spec).map(|value| write_value(spec.shape, &value));
        written.and_then(|written| serde_json::from_str(&written).ok()).unwrap_or_default()
    });
    (depth, value)
}

/// Returns how many names of the path make up a text key, and the times of the events with that
/// key.
fn event(run: &Run, names: &[&str], words: &Words) -> (usize, Option<Json>) {
    let depth = without_index(names);
    let key = names[1..depth].join(".");
    let times = run.events.iter().filter(|event| event.key == Some(&key)).map(|event| event.at);
    let is_known = words.find(&format!("{key}.label")).is_some();
    (depth, is_known.then(|| times.collect()))
}

fn without_index(names: &[&str]) -> usize {
    let is_index = |name: &&str| matches!(*name, "count" | "last") || name.parse::<usize>().is_ok();
    names.len() - usize::from(names.last().is_some_and(is_index))
}

/// Returns, for each promise, the fewest faults that break it, or `holds` or `open`.
fn search(scenario: &Scenario, faults: u32) -> Json {
    let word = |verdict| match verdict {
        Verdict::Broken(failure) => json!(failure.faults),
        Verdict::Holds => json!("holds"),
        Verdict::Open => json!("open"),
    };
    let promises = search::start(scenario, faults).finish().promises;
    promises.into_iter().map(|(promise, verdict)| (promise.name(), word(verdict))).collect()
}
