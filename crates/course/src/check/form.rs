//! What each kind of lesson and of step must have.

use anyhow::{Result, ensure};
use halfwheel_story::starts;
use halfwheel_text::Lang;
use halfwheel_view::address::{Fragment, PAGES};

use crate::{Course, Lesson, LessonKind, QuizAnswer, Task};

pub fn of_lesson(lesson: &Lesson) -> Result<()> {
    let has = |task| lesson.steps.iter().any(|step| step.task == task);
    match lesson.kind {
        LessonKind::Lesson => {
            ensure!(
                has(Task::Predict) && has(Task::Break) && (has(Task::Fix) || has(Task::Write)),
                "a lesson predicts, breaks, and fixes or writes"
            );
            ensure!(
                lesson.steps.last().is_some_and(|last| last.task == Task::Explain),
                "a lesson ends by explaining"
            );
            ensure!(lesson.minutes > 0, "a lesson needs `minutes`");
        }
        LessonKind::Exercise => {
            ensure!(has(Task::Write), "an exercise has a `write` step");
            ensure!(lesson.minutes > 0, "an exercise needs `minutes`");
        }
        LessonKind::Challenge => ensure!(
            lesson.steps.iter().any(|step| step.task.has_goal()),
            "a challenge has a `break`, a `fix` or a `write`"
        ),
        LessonKind::Symptom => ensure!(has(Task::Ask), "a symptom asks for a diagnosis"),
        LessonKind::Cards => {
            ensure!(lesson.steps.iter().all(|step| step.task == Task::Read), "a card has no `do`")
        }
    }
    Ok(())
}

pub fn of_step(course: &Course, lesson: &Lesson, index: usize) -> Result<()> {
    let step = &lesson.steps[index];
    for lang in Lang::ALL {
        let section = &lesson.prose.get(lang).sections[index];
        let answers = &section.answers;
        let task = step.task;
        of_question(lesson, task, answers)?;
        ensure!(
            answers.iter().all(|answer| answer.is_right || !answer.why.is_empty()),
            "a wrong answer needs a `>`"
        );
        ensure!(
            task.has_goal() != section.hints.is_empty(),
            "a `break`, a `fix` or a `write` has `> ? ` hints; no other step"
        );
        ensure!(
            task != Task::Explain || section.before.has_quotation,
            "it needs a `>` with the answer to say aloud"
        );
        ensure!(
            section.after.is_none() || task.is_question() || task.has_goal(),
            "nothing here waits for a `---`"
        );
        for passage in section.passages() {
            ensure!(
                !passage.words.concat().contains("**"),
                "{}.md: a `**` beside punctuation is not bold",
                lang.code()
            );
            for link in &passage.links {
                ensure!(leads_somewhere(course, link), "{}.md: {link} leads nowhere", lang.code());
            }
        }
    }
    let needs_par =
        lesson.kind == LessonKind::Challenge && step.breaks.is_some() && step.plan.faults > 0;
    ensure!(!needs_par || step.par.is_some(), "a challenge to break something needs its `par`");
    Ok(())
}

/// A step that fails this could never be finished.
pub fn of_question(lesson: &Lesson, task: Task, answers: &[QuizAnswer]) -> Result<()> {
    if !task.is_question() {
        return lesson.require(answers.is_empty(), "lesson.stray-answers");
    }
    let right = answers.iter().filter(|answer| answer.is_right).count();
    lesson.require(answers.len() > 1 && right == 1, "lesson.needs-answers")
}

fn leads_somewhere(course: &Course, link: &str) -> bool {
    let fragment = Fragment::parse(link);
    let has_part = |lesson: &Lesson| {
        fragment.get("part").is_none_or(|id| lesson.steps.iter().any(|step| step.id == id))
    };
    link.starts_with("https://")
        || fragment.get("lesson").and_then(|id| course.find(id)).is_some_and(has_part)
        || fragment.get("page").is_some_and(|page| PAGES.contains(&page))
        || fragment.get("start").and_then(starts::find).is_some()
}
