//! Judges what a learner has made of a lesson's scenario. Where a function takes a run, it is
//! that of the request's attempt.

use halfwheel_shop::goal::{self, Goal, Lever, added_faults};
use halfwheel_shop::language::Problem;
use halfwheel_shop::{Run, language, search};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::search::Verdict;
use halfwheel_sim::time::Millis;
use halfwheel_view::course::{
    Assessment, CarryFaults, Judge, Judgement, LeverPosition, Resume, Trial, TrialOutcome,
};
use halfwheel_view::edit::FAULT_LENGTHS;

/// How many events a trial simulates between two reports of its progress.
const EVENTS_PER_REPORT: u32 = 100_000;

/// The length of a learner's new fault: the longest on offer that the scenario's bounds accept.
pub fn fault_length(scenario: &Scenario) -> Millis {
    let longest = search::bounds(scenario, 0).longest();
    FAULT_LENGTHS.into_iter().flatten().rfind(|length| *length <= longest).unwrap_or(longest)
}

pub fn carry_faults(request: &CarryFaults) -> Result<String, Problem> {
    let scenario = language::read(&request.scenario)?;
    let earlier = language::read(&request.earlier)?;
    Ok(language::write(&with_faults_of(scenario, &earlier)))
}

/// A design that must survive a search may be fixing the learner's own faults, or a failure that
/// the search found. So its attempt is measured from the faults that it has.
pub fn resume(request: &Resume, run: &Run) -> Result<Option<String>, Problem> {
    let goal = Goal::read(&request.goal);
    let attempt = run.scenario();
    let mut given = language::read(&request.scenario)?;
    let scripted = given.entries(&FAULTS).get(..goal.scripted as usize).unwrap_or_default();
    if goal.survives > 0 && goal.faults == 0 && attempt.entries(&FAULTS).starts_with(scripted) {
        given = with_faults_of(given, attempt);
    }
    let judgement = goal.judge(&given, attempt, &run.report);
    Ok((judgement != goal::Judgement::ChangedTooMuch).then(|| language::write(&given)))
}

pub fn judge(request: &Judge, run: &Run) -> Result<Assessment, Problem> {
    let goal = Goal::read(&request.goal);
    let given = language::read(&request.given)?;
    let attempt = run.scenario();
    let position = |lever: &Lever| LeverPosition {
        entry: lever.entry(attempt) as u32,
        choice: lever.position(attempt).map(|position| position as u32),
    };
    Ok(Assessment {
        judgement: judgement(goal.judge(&given, attempt, &run.report)),
        is_unchanged: *attempt == given,
        added_faults: added_faults(&given, attempt),
        needs_trial: goal.survives > 0,
        levers: goal.levers.iter().map(position).collect(),
    })
}

/// Searches until a promise that the goal names is broken, or the search is over. `progress` hears
/// how many runs have been tried.
pub fn trial(request: &Trial, progress: &dyn Fn(u64)) -> Result<TrialOutcome, Problem> {
    let goal = Goal::read(&request.goal);
    let Some(mut search) = goal.survival_search(&language::read(&request.design)?) else {
        return Ok(TrialOutcome::Survived);
    };
    loop {
        search.advance(EVENTS_PER_REPORT);
        match (goal.first_unproven(&search.report()), search.is_over()) {
            (Some((_, Verdict::Broken(failure))), _) => {
                return Ok(TrialOutcome::Beaten(language::write(&failure.scenario)));
            }
            (Some(_), true) => return Ok(TrialOutcome::Unproven),
            (None, true) => return Ok(TrialOutcome::Survived),
            (_, false) => progress(search.progress().runs),
        }
    }
}

fn with_faults_of(mut scenario: Scenario, other: &Scenario) -> Scenario {
    *scenario.entries_mut(&FAULTS) = other.entries(&FAULTS).into();
    scenario
}

fn judgement(judgement: goal::Judgement) -> Judgement {
    match judgement {
        goal::Judgement::Met => Judgement::Met,
        goal::Judgement::NotYet => Judgement::NotYet,
        goal::Judgement::ChangedTooMuch => Judgement::ChangedTooMuch,
        goal::Judgement::TooManyFaults => Judgement::TooManyFaults,
        goal::Judgement::WrongKindOfFault => Judgement::WrongKindOfFault,
        goal::Judgement::FaultTooLong => Judgement::FaultTooLong,
    }
}
