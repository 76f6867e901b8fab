//! The answers of a `write` step must be graded as their author says.

use anyhow::{Result, bail};
use halfwheel_shop::language;
use halfwheel_story::exercise;
use halfwheel_story::homework::{self, Grader};

use crate::lesson::exercise::with_code;
use crate::{Lesson, ResolvedStep};

pub fn graded_as_marked(lesson: &Lesson, step: &ResolvedStep) -> Result<()> {
    let (Some(exercise), Some(given)) = (&step.exercise, &step.scenario) else { return Ok(()) };
    let grader = Grader::new(lesson.checked(homework::unpack(&exercise.task))?);
    let failure = |answer: &str| {
        let answer = language::write(&with_code(given, exercise.gap.fill(answer)));
        exercise::check(&grader, &exercise.check(answer), lesson.words(), &|_| {})
    };
    lesson.require(failure(&step.plan.start).is_some(), "lesson.met-already")?;
    for (nth, answer) in (1..).zip(&step.plan.right) {
        if let Some(failure) = failure(answer) {
            let said = [failure.reason].into_iter().chain(failure.faults);
            let why = said.map(|text| text.plain()).collect::<Vec<_>>().join(" ");
            bail!(
                lesson.mistake("lesson.right-fails", &[("nth", &format!("{nth}")), ("why", &why)])
            );
        }
    }
    for (nth, answer) in (1..).zip(&step.plan.wrong) {
        let args = [("nth", &*format!("{nth}"))];
        match failure(answer) {
            None => bail!(lesson.mistake("lesson.wrong-passes", &args)),
            Some(failure) if failure.run.is_none() => {
                let why = failure.reason.plain();
                bail!(lesson.mistake("lesson.wrong-cannot-run", &[args[0], ("why", &why)]))
            }
            Some(_) => {}
        }
    }
    Ok(())
}
