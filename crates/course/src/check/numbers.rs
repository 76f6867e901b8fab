//! Every number in the text must come from a claim, a scenario or a cited fact, so none goes stale
//! unseen.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use halfwheel_shop::goal::claim;
use halfwheel_shop::language;
use halfwheel_sim::time::{DAY, HOUR, MINUTE, SECOND};
use halfwheel_text::Lang;

use super::claims::subject;
use crate::{Lesson, LessonKind, Passage, ResolvedStep};

pub fn in_introduction(lesson: &Lesson) -> Result<()> {
    let passages = |lang| vec![&lesson.prose.get(lang).title, &lesson.prose.get(lang).introduction];
    backed(passages, &lesson.steps)
}

/// A step may repeat what an earlier one has shown. A card stands alone.
pub fn in_step(lesson: &Lesson, index: usize) -> Result<()> {
    let first = if lesson.kind == LessonKind::Cards { index } else { 0 };
    backed(
        |lang| lesson.prose.get(lang).sections[index].passages().collect(),
        &lesson.steps[first..=index],
    )
}

fn backed<'a>(passages: impl Fn(Lang) -> Vec<&'a Passage>, steps: &[ResolvedStep]) -> Result<()> {
    let known: BTreeSet<String> = steps.iter().flat_map(known).collect();
    for lang in Lang::ALL {
        let stated = passages(lang)
            .into_iter()
            .flat_map(|passage| &passage.words)
            .flat_map(|text| numbers(text));
        let loose: Vec<&str> =
            stated.filter(|number| !known.contains(&number.replace(',', ""))).collect();
        ensure!(
            loose.is_empty(),
            "{}.md states {loose:?}, which no claim, scenario or `cited` has",
            lang.code()
        );
    }
    Ok(())
}

fn known(step: &ResolvedStep) -> Vec<String> {
    let plan = &step.plan;
    let mut sources: Vec<String> =
        step.scenario.iter().chain(&step.solution).map(language::write).collect();
    sources
        .extend(plan.claims.iter().chain(&plan.answers).map(|written| subject(written).1.into()));
    sources.extend(plan.goal.iter().chain(&plan.levers).cloned());
    sources.extend(
        [plan.faults, plan.survives]
            .iter()
            .filter(|count| **count > 0)
            .chain(&plan.par)
            .map(u32::to_string),
    );

    let words = sources.iter().flat_map(|source| source.split([' ', ',', '"', '\n', '[', ']']));
    let cited =
        plan.cited.iter().flat_map(|fact| numbers(fact)).map(|number| number.replace(',', ""));
    words.flat_map(spellings).chain(cited).collect()
}

/// Lists the ways to write a value, since the text may give a duration in any unit.
fn spellings(word: &str) -> Vec<String> {
    let Some(number) = claim::number(word).map(i64::unsigned_abs) else { return Vec::new() };
    let units: &[u64] =
        if word.parse::<i64>().is_ok() { &[1] } else { &[1, SECOND, MINUTE, HOUR, DAY] };
    units.iter().map(|&unit| (number as f64 / unit as f64).to_string()).collect()
}

/// Finds the numbers in a text, except those in names and versions, such as `A1`, `2PC`, `5.x`,
/// `5.3.3` and `RocketMQ 5`.
fn numbers(text: &str) -> Vec<&str> {
    let is_number = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',')
            && word.matches('.').count() < 2
    };
    let words: Vec<&str> =
        text.split(|c: char| !(c.is_ascii_alphanumeric() || ".,_".contains(c))).collect();
    let is_version = |index: usize| {
        index > 0 && ["RocketMQ", "Kafka", "RabbitMQ", "Netty"].contains(&words[index - 1])
    };
    let plain = (0..words.len()).filter(|&index| !is_version(index)).map(|index| words[index]);
    plain.map(|word| word.trim_end_matches(['.', ','])).filter(is_number).collect()
}
