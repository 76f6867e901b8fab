//! What a lesson accepts must stand up to the page's own buttons, which know nothing of the search.

use halfwheel_course::ResolvedStep;
use halfwheel_picture::screen::breaking::OUTAGES;
use halfwheel_picture::session::{Origin, Session};
use halfwheel_shop::goal::{Goal, Judgement};
use halfwheel_shop::settings::part;
use halfwheel_shop::{language, report};
use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use rayon::prelude::*;

use crate::course;

/// Lists the design for every position of the levers.
fn designs(goal: &Goal, given: &Scenario) -> Vec<Scenario> {
    let mut designs = vec![given.clone()];
    for lever in &goal.levers {
        let pulled = |design: &Scenario, position| {
            let mut design = design.clone();
            lever.pull(&mut design, position);
            design
        };
        let positions = || 0..lever.values.len();
        designs = designs
            .iter()
            .flat_map(|design| positions().map(move |at| pulled(design, at)))
            .collect();
    }
    designs.retain(|design| part::check(design).is_ok());
    designs
}

fn is_accepted(goal: &Goal, given: &Scenario, design: &Scenario) -> bool {
    goal.judge(given, design, &report(design)) == Judgement::Met
        && goal
            .survival_search(design)
            .is_none_or(|trial| goal.first_unproven(&trial.finish()).is_none())
}

/// The scenario after each press of a button of these kinds, at each step of its story and for each
/// length on offer.
fn presses(design: &Scenario, kinds: &[FaultKind]) -> Vec<Scenario> {
    let session = Session::new(&language::write(design), Origin::Own, 0);
    let nodes = session
        .run
        .cast()
        .nodes
        .iter()
        .map(|member| member.id)
        .filter(|node| node.role != Role::OUTSIDE);
    let nodes: Vec<_> = nodes.collect();
    let mut instants: Vec<_> = session.story.beats.iter().map(|beat| beat.at).collect();
    instants.dedup_by_key(|at| halfwheel_picture::session::edit::next_instant(*at));
    let mut edits = Vec::new();
    for (&kind, length) in kinds.iter().flat_map(|kind| OUTAGES.map(|length| (kind, length))) {
        let fault_points = (0..)
            .zip(&session.run.fault_points)
            .filter(|(_, fault_point)| fault_point.admits(kind, session.run.cast()));
        edits.extend(fault_points.map(|(id, _)| session.inject_at(id, kind, length)));
        let length = length.map(|length| length as i64);
        for (&at, &node) in instants.iter().flat_map(|at| nodes.iter().map(move |node| (at, node)))
        {
            let inject = |nodes: &[_], length| session.inject_on_nodes(kind, nodes, length, at);
            match kind {
                FaultKind::Crash
                | FaultKind::Pause
                | FaultKind::PowerLoss
                | FaultKind::DiskLoss => {
                    edits.push(inject(&[node], length));
                }
                FaultKind::Clock => {
                    edits.extend([length, length.map(|by| -by)].map(|by| inject(&[node], by)))
                }
                FaultKind::Partition => {
                    let others = nodes.iter().filter(|other| **other > node);
                    edits.extend(others.map(|other| inject(&[node, *other], length)));
                }
                _ => {}
            }
        }
    }
    edits.into_iter().flatten().map(|edit| language::read(&edit.text).unwrap()).collect()
}

/// Returns how many runs were played.
fn play_accepted_designs(name: &str, step: &ResolvedStep) -> usize {
    let (Some(goal), Some(given)) = (&step.goal, &step.scenario) else { return 0 };
    if goal.survives == 0 {
        return 0;
    }
    let one_fault = Goal { faults: 1, ..Goal::default() };
    let mut runs = 0;
    for mut design in
        designs(goal, given).into_iter().filter(|design| is_accepted(goal, given, design))
    {
        design.entries_mut(&FAULTS).truncate(goal.scripted as usize);
        let healthy = report(&design);
        for faulted in presses(&design, &design.get(&halfwheel_shop::settings::search::KINDS)) {
            if one_fault.judge(&design, &faulted, &healthy) != Judgement::FaultTooLong {
                let outcome = report(&faulted);
                let broken = goal.keeps.iter().find(|promise| outcome.breaks(**promise));
                assert_eq!(broken, None, "{name} accepts\n{}", language::write(&faulted));
                runs += 1;
            }
        }
    }
    assert!(runs > 0, "{name} accepts nothing");
    runs
}

#[test]
fn no_button_breaks_a_design_that_a_lesson_accepts() {
    let course = course();
    let named = |lesson: &halfwheel_course::Lesson, step: &ResolvedStep| {
        format!("{}/{}", lesson.id, step.id)
    };
    let steps = course
        .lessons()
        .flat_map(|lesson| lesson.steps.iter().map(move |step| (named(lesson, step), step)));
    let steps: Vec<_> = steps.collect();
    let runs: usize = steps.par_iter().map(|(name, step)| play_accepted_designs(name, step)).sum();
    assert!(runs > 2_000, "only {runs} runs were played");
}

/// The lever positions that a step accepts, as their words.
fn accepted(lesson: &str) -> Vec<String> {
    let course = course();
    let lesson = course.lessons().find(|known| known.id == lesson).unwrap();
    let step = lesson.steps.iter().find(|step| step.id == "mend").unwrap();
    let goal = step.goal.as_ref().unwrap();
    let given = step.scenario.as_ref().unwrap();
    let words = |design: Scenario| {
        let words: Vec<_> =
            goal.levers.iter().map(|lever| lever.word(lever.position(&design).unwrap())).collect();
        words.join(" ")
    };
    designs(goal, given)
        .into_iter()
        .filter(|design| is_accepted(goal, given, design))
        .map(words)
        .collect()
}

#[test]
fn survive_one_needs_a_guard_that_commits_with_the_work() {
    assert_eq!(accepted("survive-one"), ["outbox unique-key"]);
}

#[test]
fn the_slow_transaction_refuses_the_rollback_that_its_last_step_warns_of() {
    assert_eq!(accepted("slow-transaction"), ["row-or-unknown unique-key"]);
}
