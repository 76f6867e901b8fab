//! Runs and searches an admitted answer.

use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::scenario::fault::FAULTS;
use halfwheel_sim::search::{Bounds, Failure, SearchReport, Verdict};
use halfwheel_spring::Mistake;

use super::{Task, promises_made};
use crate::goal::{Goal, Judgement, bounds_for_breaking};
use crate::settings::code::{CALLS, CODE};
use crate::settings::homework::Assignment;
use crate::{OrderReport, Report, promise, report, search};

const EVENTS_PER_SLICE: u32 = 100_000;
/// The limit is on work and not on time, so that every machine gives an answer the same grade.
const MAX_SLICES: u32 = 1_000;

#[derive(Clone)]
pub enum Grade {
    /// A design has kept its promises through this many runs.
    Survived(u64),
    /// The student's faults have broken this promise.
    Broke(Promise),
    /// The student's faults are too many, too long or of another kind.
    AgainstTheRules(Judgement),
    /// The student's faults leave this promise whole, or with `None` every one.
    NotBroken(Option<Promise>),
    Broken(Promise, Failure),
    /// The design no longer makes a promise that it must keep.
    Dropped(Promise),
    /// With no fault, this order is not stored.
    NotStored(String),
    /// With no fault, this order's stock is not deducted.
    NotDeducted(String),
    /// The code passed a limit as it ran.
    Refused(Mistake),
    /// A run or the search reached a limit.
    Unproven,
}

impl Grade {
    pub fn passes(&self) -> bool {
        matches!(self, Self::Survived(_) | Self::Broke(_))
    }
}

impl Task {
    /// Grades what [`Self::admit`] has returned. `progress` hears how many runs have been tried.
    pub fn grade(&self, admitted: &Scenario, progress: &dyn Fn(u64)) -> Grade {
        match self.assignment {
            Assignment::Break => self.grade_faults(admitted),
            _ => self.grade_design(admitted, progress),
        }
    }

    /// The fewest faults that break what a task to break something asks for, if the search finds
    /// them. Of several promises, it looks at the first that gives way.
    pub fn find_break(&self, progress: &dyn Fn(u64)) -> Option<Failure> {
        let bounds = bounds_for_breaking(&self.given, self.faults);
        let report = self.search(&self.given, bounds, progress);
        Some(self.first_failure(&report)?.1.clone())
    }

    fn grade_faults(&self, admitted: &Scenario) -> Grade {
        let rules = Goal { faults: self.faults, ..Goal::default() };
        if let Some(rule) = rules.broken_rule(&self.given, admitted) {
            return Grade::AgainstTheRules(rule);
        }
        let report = report(admitted);
        if let Some(whole) = self.promises.iter().find(|promise| !report.breaks(**promise)) {
            return Grade::NotBroken(Some(*whole));
        }
        let any = report.broken.first().map(|(breach, _)| breach.promise);
        self.promises.first().copied().or(any).map_or(Grade::NotBroken(None), Grade::Broke)
    }

    /// What is wrong with a design or with code in the task's own run, or with no fault at all.
    pub fn flaw_before_search(&self, admitted: &Scenario) -> Option<Grade> {
        let made = promises_made(admitted);
        if let Some(dropped) = self.promises.iter().find(|promise| !made.contains(promise)) {
            return Some(Grade::Dropped(*dropped));
        }
        let healthy = without_faults(admitted);
        let healthy_report = report(&healthy);
        let has_faults = !admitted.entries(&FAULTS).is_empty();
        self.flaw_in(&healthy, &healthy_report)
            .or_else(|| self.work_undone(&healthy_report))
            .or_else(|| has_faults.then(|| self.flaw_in(admitted, &report(admitted)))?)
    }

    fn grade_design(&self, admitted: &Scenario, progress: &dyn Fn(u64)) -> Grade {
        if let Some(flaw) = self.flaw_before_search(admitted) {
            return flaw;
        }
        let healthy = without_faults(admitted);
        let report = self.search(&healthy, search::bounds(&healthy, self.faults), progress);
        let holds = |promise: &Promise| report.verdict(*promise) == Some(&Verdict::Holds);
        match self.first_failure(&report) {
            Some((promise, failure)) => Grade::Broken(promise, failure.clone()),
            None if self.promises.iter().all(holds) => Grade::Survived(report.runs),
            None => Grade::Unproven,
        }
    }

    /// What is wrong with one run.
    fn flaw_in(&self, scenario: &Scenario, report: &Report) -> Option<Grade> {
        if let Some(mistake) = &report.refusal {
            return Some(Grade::Refused(mistake.clone()));
        }
        let Some(broken) = self.promises.iter().find(|promise| report.breaks(**promise)) else {
            return (!report.ending.is_finished()).then_some(Grade::Unproven);
        };
        let faults = scenario.entries(&FAULTS).len() as u32;
        Some(Grade::Broken(
            *broken,
            Failure { faults, inputs: Vec::new(), scenario: scenario.clone() },
        ))
    }

    /// A shop that refuses every order, or parks every message, breaks no promise. So with no fault
    /// an answer must do the work that the task's own shop does, or for code the built-in one.
    fn work_undone(&self, report: &Report) -> Option<Grade> {
        let mut reference = without_faults(&self.given);
        if self.assignment == Assignment::Code {
            reference.keys.unset(&CODE.spec);
            reference.keys.unset(&CALLS.spec);
        }
        // Without its code, a scenario may name a design that its broker lacks.
        if crate::settings::part::check(&reference).is_err() {
            reference = without_faults(&self.given);
        }
        let has_stock = promises_made(&self.given).contains(&promise::NO_LOSS);
        let undone =
            |(wanted, done): (&OrderReport, &OrderReport)| match (wanted.status, done.status) {
                ("absent", _) => None,
                (_, "absent") => Some(Grade::NotStored(done.id.clone())),
                _ => (has_stock && wanted.deductions > 0 && done.deductions == 0)
                    .then(|| Grade::NotDeducted(done.id.clone())),
            };
        crate::report(&reference).orders().iter().zip(report.orders()).find_map(undone)
    }

    /// Searches until a promise of the task is broken.
    fn search(&self, scenario: &Scenario, bounds: Bounds, progress: &dyn Fn(u64)) -> SearchReport {
        let mut search = search::start_within(scenario, bounds);
        for _ in 0..MAX_SLICES {
            search.advance(EVENTS_PER_SLICE);
            if search.is_over() || self.first_failure(&search.report()).is_some() {
                break;
            }
            progress(search.progress().runs);
        }
        search.report()
    }

    fn first_failure<'r>(&self, report: &'r SearchReport) -> Option<(Promise, &'r Failure)> {
        let wanted = report
            .promises
            .iter()
            .filter(|(promise, _)| self.promises.is_empty() || self.promises.contains(promise));
        let failures = wanted.filter_map(|(promise, verdict)| Some((*promise, verdict.failure()?)));
        failures.min_by_key(|(_, failure)| failure.faults)
    }
}

fn without_faults(scenario: &Scenario) -> Scenario {
    let mut scenario = scenario.clone();
    scenario.entries_mut(&FAULTS).clear();
    scenario
}
