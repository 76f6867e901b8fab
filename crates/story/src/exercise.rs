//! Checks the code that a learner has written in a lesson. It is graded as homework is, so any
//! code that keeps the guarantees passes.

use halfwheel_shop::goal::claim::Facts;
use halfwheel_shop::{Report, language, link, report};
use halfwheel_text::Words;
use halfwheel_view::Rich;
use halfwheel_view::course::{CheckCode, CodeFailure};
use halfwheel_view::homework::{Answer, Verdict, Work};

use crate::homework::Grader;

/// `progress` hears how many runs have been tried.
pub fn check(
    grader: &Grader,
    request: &CheckCode,
    words: &Words,
    progress: &dyn Fn(u64),
) -> Option<CodeFailure> {
    if let Some(failure) = unmet_claim(grader, request, words) {
        return Some(failure);
    }
    let work = Work::Scenario(request.answer.clone());
    let answer = Answer { source: String::new(), student: String::new(), work };
    let grade = grader.grade(&answer, words, progress);
    let is_admitted = grade.verdict != Verdict::NotAllowed;
    let run = grade.packed.filter(|_| is_admitted).and_then(|run| link::unpack_text(&run).ok());
    let failure = CodeFailure { reason: grade.reason, faults: grade.faults, run };
    (grade.verdict != Verdict::Pass).then_some(failure)
}

/// The task's claim is about one run, so it is checked before the search. Any worse flaw is left
/// for the grader to name.
fn unmet_claim(grader: &Grader, request: &CheckCode, words: &Words) -> Option<CodeFailure> {
    let admitted = grader.task.admit(&language::read(&request.answer).ok()?).ok()?;
    if request.claim.is_empty() || grader.task.flaw_before_search(&admitted).is_some() {
        return None;
    }
    let report = report(&admitted);
    (Facts::of(&report).support(&request.claim) != Ok(true)).then(|| CodeFailure {
        reason: shortfall(&report, words),
        faults: Vec::new(),
        run: Some(language::write(&admitted)),
    })
}

/// Says what is amiss in a run that breaks no guarantee.
fn shortfall(report: &Report, words: &Words) -> Rich {
    let checks: usize = report.orders().iter().map(|order| order.checks_ms.len()).sum();
    let key = match checks {
        _ if report.orders().iter().any(|order| order.parked_ms.is_some()) => {
            "exercise.dead-lettered"
        }
        0 => "exercise.goal-unmet",
        _ => "exercise.checked-back",
    };
    words.rich(key, &[("count", &checks.to_string())])
}
