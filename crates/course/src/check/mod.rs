//! Checks a lesson against the engine: its answers, its claims, its numbers and its goals.

mod answers;
mod claims;
pub(crate) mod form;
mod goals;
mod numbers;

use anyhow::Result;

use crate::{Course, Lesson};

/// Returns a line for each mistake, which says where it is and what is wrong.
pub fn mistakes(course: &Course, lesson: &Lesson) -> Vec<String> {
    let mut found = Vec::new();
    let mut note = |place: &str, result: Result<()>| {
        found.extend(result.err().map(|error| format!("{}{place}: {error:#}", lesson.folder)));
    };
    note("", form::of_lesson(lesson));
    note("", numbers::in_introduction(lesson));
    for (index, step) in lesson.steps.iter().enumerate() {
        let place = format!("#{}", step.id);
        note(&place, form::of_step(course, lesson, index));
        note(&place, claims::answers(lesson, index));
        for claim in &step.plan.claims {
            note(&place, claims::holds(lesson, step, claim));
        }
        note(&place, numbers::in_step(lesson, index));
        note(&place, goals::solvable(lesson, step));
        note(&place, answers::graded_as_marked(lesson, step));
    }
    found
}

/// The same for a teacher's own lesson, which may have any steps and need not back what it says.
/// What it does claim must be true.
pub fn mistakes_in_own(lesson: &Lesson) -> Vec<String> {
    let mut found = Vec::new();
    for (index, step) in lesson.steps.iter().enumerate() {
        let answers = (!step.plan.answers.is_empty()).then(|| claims::answers(lesson, index));
        let claims = step.plan.claims.iter().map(|claim| claims::holds(lesson, step, claim));
        let goals = [goals::solvable(lesson, step), answers::graded_as_marked(lesson, step)];
        let results = answers.into_iter().chain(claims).chain(goals);
        found.extend(
            results.filter_map(Result::err).map(|error| format!("#{}: {error:#}", step.id)),
        );
    }
    found
}
