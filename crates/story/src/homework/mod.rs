//! Homework in words: a task for the student, its form for the teacher, and grades.

mod answers;
mod form;
mod grader;
mod table;

pub use answers::{answer_in_link, find_answers};
pub use form::{form, try_task};
pub use grader::Grader;
use halfwheel_shop::homework::Task;
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::common::TITLE;
use halfwheel_shop::settings::homework::{Assignment, TEXT};
use halfwheel_shop::{link, search};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FaultKind;
use halfwheel_text::Words;
use halfwheel_view::course::Allowed;
use halfwheel_view::form::Field;
use halfwheel_view::homework as view;
pub use table::write_grades;

use crate::frame::offers::offered_kind;
use crate::{lesson, promises, wording};

/// The task in the `task` parameter of an address.
pub fn unpack(packed: &str) -> Result<Task, Problem> {
    Task::read(&language::read(&link::unpack_text(packed)?)?.with_variant(0))
}

/// The task without the teacher's comments, which may hold its answer.
pub fn handout(task: &Task) -> view::Handout {
    let text = language::write(&task.handout);
    view::Handout { task: link::pack(&text), text }
}

fn shown_assignment(assignment: Assignment) -> Option<view::Assignment> {
    view::Assignment::ALL.into_iter().find(|known| known.name() == assignment.name())
}

pub fn describe(task: &Task, words: &Words) -> view::Task {
    let words = &wording::of(&task.given, words);
    let assignment = shown_assignment(task.assignment).expect("a task asks for something");
    let bounds = search::bounds(&task.given, task.faults);
    let names: Vec<_> =
        task.promises.iter().map(|promise| promises::name(words, *promise)).collect();
    let names = names.join(words.lang.pick(", ", "、"));
    let goal = match task.assignment {
        Assignment::Break if names.is_empty() => "break-any",
        assignment => assignment.name(),
    };
    let args = [
        ("names", &*names),
        ("n", &task.faults.to_string()),
        ("kinds", &crate::search::kinds(words, &bounds)),
        ("longest", &words.duration(bounds.longest() as i64)),
    ];
    // Whoever fixes a design may try it under any fault.
    let kinds = if task.assignment == Assignment::Break { &bounds.kinds } else { FaultKind::ALL };
    view::Task {
        assignment,
        title: task.given.get(&TITLE).unwrap_or_else(|| words.get("homework.title")),
        text: task.handout.get(&TEXT).or_other(words.lang as usize).into(),
        rules: vec![
            words.fill(&format!("homework.goal.{goal}"), &args),
            words.fill("homework.bounds", &args),
        ],
        given: language::write(&task.given),
        allowed: Allowed {
            faults: kinds.iter().copied().map(offered_kind).collect(),
            actions: task.assignment != Assignment::Break,
            ..Allowed::default()
        },
        fault_length: lesson::fault_length(&task.given),
    }
}

/// The fields of those settings that the student may change and that apply to their design.
pub fn open_settings(task: &Task, scenario: &Scenario, words: &Words) -> Vec<Field> {
    let specs = task.settings.iter().filter(|spec| (spec.applies)(scenario));
    specs.map(|spec| crate::form::field(words, scenario, &scenario.keys, spec, 0)).collect()
}
