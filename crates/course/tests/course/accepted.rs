//! What a lesson accepts must stand up to the page's own buttons, which know nothing of the search.

use std::collections::BTreeSet;

use halfwheel_course::ResolvedStep;
use halfwheel_shop::goal::{Goal, Judgement};
use halfwheel_shop::settings::part;
use halfwheel_shop::{language, report};
use halfwheel_sim::cast::Role;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::{FAULTS, FaultKind};
use halfwheel_story::Session;
use halfwheel_story::apply::apply;
use halfwheel_story::frame::offers::offered_kind;
use halfwheel_view::edit::{Edit, FAULT_LENGTHS};
use halfwheel_view::{MachineId, Millis};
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

/// Lists the presses that add a fault of one kind and length to machines.
fn on_machines(session: &Session, kind: FaultKind, length: Option<Millis>) -> Vec<Edit> {
    let members = (0..).zip(&session.run().cast().nodes);
    let inside = members.filter(|(_, member)| member.id.role != Role::OUTSIDE);
    let machines: Vec<MachineId> = inside.map(|(machine, _)| machine).collect();
    let length = length.map(|length| length as i64);
    let edit = |machines, length| Edit::InjectOnMachines {
        side: 0,
        kind: offered_kind(kind),
        machines,
        length,
    };
    let mut edits = Vec::new();
    for &machine in &machines {
        match kind {
            FaultKind::Crash | FaultKind::Pause | FaultKind::PowerLoss | FaultKind::DiskLoss => {
                edits.push(edit(vec![machine], length));
            }
            FaultKind::Clock => {
                edits.extend([length, length.map(|by| -by)].map(|by| edit(vec![machine], by)));
            }
            FaultKind::Partition => {
                let others = machines.iter().filter(|other| **other > machine);
                edits.extend(others.map(|other| edit(vec![machine, *other], length)));
            }
            _ => {}
        }
    }
    edits
}

/// The scenario after each press of a button of these kinds, at each step of its story and for each
/// length on offer.
fn presses(design: &Scenario, kinds: &[FaultKind]) -> Vec<Scenario> {
    let session = Session::of_text(&language::write(design)).unwrap();
    let run = session.run();
    let mut edits = Vec::new();
    for (&kind, length) in kinds.iter().flat_map(|kind| FAULT_LENGTHS.map(|length| (kind, length)))
    {
        for (fault_point, point) in (0..).zip(&run.fault_points) {
            if point.admits(kind, run.cast()) {
                let kind = offered_kind(kind);
                edits.push((0, Edit::Inject { side: 0, fault_point, kind, length }));
            }
        }
        for edit in on_machines(&session, kind, length) {
            edits.extend((0..=session.last_step()).map(|step| (step, edit.clone())));
        }
    }
    let edited = edits.iter().filter_map(|(step, edit)| apply(&session, *step, None, edit).ok());
    let texts: BTreeSet<String> = edited.map(|(document, _)| document.text).collect();
    texts.iter().map(|text| language::read(text).unwrap()).collect()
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
    assert!(runs > 1_000, "only {runs} runs were played");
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
