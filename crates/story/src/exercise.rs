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
    let work = Work::Scenario(request.answer.clone());
    let answer = Answer { source: String::new(), student: String::new(), work };
    let grade = grader.grade(&answer, words, progress);
    let is_admitted = grade.verdict != Verdict::NotAllowed;
    let run = grade.packed.filter(|_| is_admitted).and_then(|run| link::unpack_text(&run).ok());
    let reason = match grade.verdict {
        Verdict::Pass => {
            let own = run.as_ref().and_then(|run| language::read(run).ok());
            let report = report(&own.expect("an answer that passes has been run"));
            if request.claim.is_empty() || Facts::of(&report).support(&request.claim) == Ok(true) {
                return None;
            }
            shortfall(&report, words)
        }
        _ => grade.reason,
    };
    Some(CodeFailure { reason, faults: grade.faults, run })
}

/// Says what is amiss in a run that breaks no guarantee.
fn shortfall(report: &Report, words: &Words) -> Rich {
    let checks: usize = report.orders().iter().map(|order| order.checks_ms.len()).sum();
    let key = match checks {
        _ if report.totals().parked > 0 => "exercise.dead-lettered",
        0 => "exercise.goal-unmet",
        _ => "exercise.checked-back",
    };
    words.rich(key, &[("count", &checks.to_string())])
}
