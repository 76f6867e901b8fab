//! Looks for the fewest added faults that break each promise.
//!
//! A search goes in rounds: the scenario as it is, then with an input added, then every run with
//! one more fault, then with two. A round is a list of [`Branch`]es of two kinds. A walk tries
//! every combination of faults at the listed lengths, and remembers what follows each world. A
//! sweep varies one length or instant.

mod added_fault;
mod bounds;
mod branch;
mod interleaving;
mod memo;
mod repeats;
mod report;
mod sampler;
mod share;
mod survey;
mod sweep;
mod variation;
mod walk;
mod workload;

use std::sync::Arc;

pub use bounds::{Bounds, MAX_FAULTS};
pub use branch::Branch;
use branch::{Counterexample, Work};
use memo::{Memo, PromiseSet};
pub use report::{Failure, Limit, SearchReport, Verdict};
pub use share::{RoundTotals, Share};
use survey::Survey;
use sweep::Sweep;
pub use variation::{AddedInput, Depth, InputKind, Variation};
use walk::Walk;
use workload::Workload;

use crate::kernel::{FaultEffect, World};
use crate::promise::Promise;
use crate::scenario::fault::FAULTS;
use crate::time::Millis;

/// A round that is expected to take more events than this, because its runs are very long, is not
/// begun.
const MAX_EXPECTED_EVENTS: u64 = 50_000_000;

/// What all branches read.
struct SearchSetup {
    bounds: Bounds,
    effects: Vec<FaultEffect>,
    memo: Option<Memo>,
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    AsGiven,
    Inputs,
    /// Each run has this many added faults.
    Faults(u32),
}

pub struct Search {
    setup: Arc<SearchSetup>,
    /// The workloads to add faults to. The scenario as it was given comes first.
    workloads: Vec<(Arc<Workload>, Depth)>,
    variations: Vec<Arc<dyn Variation>>,
    round: Round,
    share: Option<Share>,
    is_over: bool,
    /// The branches of this round, with the simplest failures first.
    branches: Vec<Branch>,
    /// The counterexamples of the rounds before this one.
    counterexamples: Vec<Counterexample>,
    /// The totals of the rounds before this one.
    total: RoundTotals,
    turns_taken: u64,
    /// The turns of the scenario as it was given, and when it ends.
    own_turns: u64,
    own_end: Millis,
    unused_faults: Vec<usize>,
    limit: Option<Limit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// How many faults the search is adding to each run now.
    pub faults: u32,
    /// How many branches of this round are done, out of `of`.
    pub done: usize,
    pub of: usize,
    /// The combinations of faults covered so far.
    pub runs: u64,
    /// How many of `runs` are of this round, in a share of a search that does only part of it.
    pub unshared_runs: u64,
    /// Events that were really simulated. With several threads, this alone differs from one search
    /// to the next.
    pub events: u64,
}

impl Search {
    /// Starts a search. `root` is the scenario's world at time 0.
    pub fn new(root: World, bounds: Bounds, variations: Vec<Arc<dyn Variation>>) -> Self {
        Self::with_memo(root, bounds, variations, Some(Memo::new()))
    }

    /// Starts a search that simulates every run to its end. Tests and benchmarks compare
    /// [`Search::new`] with it.
    pub fn without_memo(root: World, bounds: Bounds, variations: Vec<Arc<dyn Variation>>) -> Self {
        Self::with_memo(root, bounds, variations, None)
    }

    fn with_memo(
        root: World,
        mut bounds: Bounds,
        variations: Vec<Arc<dyn Variation>>,
        memo: Option<Memo>,
    ) -> Self {
        let room = FAULTS.max_entries.saturating_sub(root.scenario().entries(&FAULTS).len() as u32);
        bounds.faults = bounds.faults.min(room);
        let setup = Arc::new(SearchSetup { effects: bounds.effects(), bounds, memo });
        let as_given = Workload::new(root, Vec::new());
        let work = Work::AsGiven(as_given.clone(), Box::new(as_given.root.clone()), false);
        Self {
            setup,
            workloads: vec![(as_given, Depth::AllRounds)],
            variations,
            round: Round::AsGiven,
            share: None,
            is_over: false,
            branches: vec![Branch::new(0, work, PromiseSet::default())],
            counterexamples: Vec::new(),
            total: RoundTotals::default(),
            turns_taken: 0,
            own_turns: 0,
            own_end: 0,
            unused_faults: Vec::new(),
            limit: None,
        }
    }

    fn root(&self) -> &World {
        &self.workloads[0].0.root
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Simulates up to this many events on this thread. With 0, it only starts the next round if
    /// one is due.
    pub fn advance(&mut self, mut events: u32) {
        for branch in self.branches.iter_mut().filter(|branch| !branch.is_done()) {
            if events == 0 {
                return;
            }
            events = branch.advance(events);
        }
        if !self.is_over && self.is_round_done() && self.share_of_round().is_none() {
            self.end_round(self.own_totals());
        }
    }

    fn is_round_done(&self) -> bool {
        self.branches.iter().rev().all(Branch::is_done)
    }

    fn own_totals(&self) -> RoundTotals {
        self.branches.iter().map(RoundTotals::of).fold(RoundTotals::default(), RoundTotals::and)
    }

    /// The branches of this round, for other threads to advance. Call [`Search::advance`] when they
    /// are done.
    pub fn branches(&mut self) -> &mut [Branch] {
        &mut self.branches
    }

    pub fn finish(mut self) -> SearchReport {
        while !self.is_over() {
            self.advance(u32::MAX);
        }
        self.report()
    }

    fn end_round(&mut self, round: RoundTotals) {
        for Branch { work, found } in std::mem::take(&mut self.branches) {
            self.turns_taken += found.turns_taken;
            self.counterexamples.extend(found.counterexamples);
            match work {
                Work::AsGiven(_, world, _) => {
                    self.own_turns = world.turns().into();
                    self.own_end = world.now();
                    self.unused_faults = world.unused_faults();
                }
                Work::Sweep(sweep) => self.workloads.extend(sweep.workloads()),
                Work::Walk(_) => {}
            }
        }
        self.total = self.total.and(round);
        let events = self.setup.bounds.events;
        if round.unfinished {
            self.limit = Some(Limit::Unfinished);
        } else if round.turns > events {
            self.limit.get_or_insert(Limit::Events);
        }
        self.is_over = !self.begin_round(round);
    }

    /// Begins the round after one that had these totals, and returns whether there is one.
    fn begin_round(&mut self, round: RoundTotals) -> bool {
        let events = self.setup.bounds.events;
        if self.root().promises().into_iter().all(|promise| self.is_broken(promise)) {
            return false;
        }
        let Some(next) = self.next_round() else { return false };
        let longest = self.own_turns.max(round.longest_endless.into());
        let runs = if matches!(self.round, Round::Faults(_)) { round.runs } else { 1 };
        if longest > events.into()
            && runs.saturating_mul(longest * u64::from(events)) > MAX_EXPECTED_EVENTS
        {
            self.limit.get_or_insert(Limit::Events);
            return false;
        }
        self.round = next;
        let work = match next {
            Round::Faults(faults) => self.add_faults(faults),
            _ => self.add_inputs(),
        };
        let has_work = !work.is_empty();
        let share = self.share_of_round();
        let explained = self.total.broken();
        let numbered = (0..).zip(work);
        let own = numbered.filter(|(number, _)| share.is_none_or(|share| share.takes(*number)));
        self.branches = own.map(|(number, work)| Branch::new(number, work, explained)).collect();
        has_work
    }

    /// Whether a round before this one broke a promise, in any share.
    fn is_broken(&self, promise: Promise) -> bool {
        self.total.broken().covers(PromiseSet::of(promise))
    }

    fn counterexample(&self, promise: Promise) -> Option<&Counterexample> {
        let of_this_round = self.branches.iter().flat_map(|branch| &branch.found.counterexamples);
        self.counterexamples.iter().chain(of_this_round).find(|found| found.promise == promise)
    }

    fn next_round(&self) -> Option<Round> {
        let bounds = &self.setup.bounds;
        match self.round {
            Round::AsGiven if !self.variations.is_empty() => Some(Round::Inputs),
            Round::AsGiven | Round::Inputs => (bounds.faults > 0).then_some(Round::Faults(1)),
            Round::Faults(faults) => (faults < bounds.faults).then_some(Round::Faults(faults + 1)),
        }
    }

    fn add_inputs(&self) -> Vec<Work> {
        let sweep = |variation| Work::Sweep(Box::new(Sweep::of_input(variation, self.own_end)));
        self.variations.iter().cloned().map(sweep).collect()
    }

    fn add_faults(&mut self, faults: u32) -> Vec<Work> {
        let SearchSetup { bounds, effects, .. } = &*self.setup;
        let mut work = Vec::new();
        for (workload, depth) in
            self.workloads.iter().filter(|(_, depth)| faults == 1 || *depth == Depth::AllRounds)
        {
            let survey = Survey::of(workload, bounds, effects);
            let is_swept = faults == 1 && *depth >= Depth::OneFault && !survey.is_cut;
            let groups = if is_swept { survey.groups(bounds) } else { Vec::new() };
            for first in survey.first_faults {
                work.push(Work::Walk(Box::new(Walk::new(
                    self.setup.clone(),
                    workload.clone(),
                    first,
                    faults - 1,
                ))));
            }
            for sites in groups {
                work.push(Work::Sweep(Box::new(Sweep::of_fault(workload.clone(), sites, bounds))));
            }
            // No promise can hold any more, and the other workloads would only be longer.
            if survey.is_cut {
                self.limit.get_or_insert(Limit::Events);
                break;
            }
        }
        work
    }

    pub fn progress(&self) -> Progress {
        let faults = if let Round::Faults(faults) = self.round { faults } else { 0 };
        let of = self.branches.len();
        let mut progress = Progress {
            faults,
            done: 0,
            of,
            runs: self.total.runs,
            unshared_runs: 0,
            events: self.turns_taken,
        };
        for branch in &self.branches {
            progress.done += usize::from(branch.is_done());
            progress.runs = progress.runs.saturating_add(branch.found.total.runs);
            progress.events += branch.found.turns_taken;
        }
        if self.share_of_round().is_some() {
            progress.unshared_runs = progress.runs - self.total.runs;
        }
        progress
    }

    /// Whether a run was cut off, so that the promises which nothing breaks will stay open.
    pub fn has_hit_a_limit(&self) -> bool {
        self.limit.is_some()
    }

    /// What is known so far. Before the search is over, promises that it has not broken are open.
    /// So is one that only another share has broken.
    pub fn report(&self) -> SearchReport {
        let limit = if self.is_over() { self.limit } else { Some(Limit::Stopped) };
        let verdict = |promise| match self.counterexample(promise) {
            Some(Counterexample { workload, faults, .. }) => Verdict::Broken(Failure {
                faults: faults.len() as u32,
                inputs: workload.inputs.clone(),
                scenario: added_fault::scenario_with(&workload.root, faults),
            }),
            None if limit.is_some() || self.is_broken(promise) => Verdict::Open,
            None => Verdict::Holds,
        };
        let promises =
            self.root().promises().into_iter().map(|promise| (promise, verdict(promise))).collect();
        let bounds = self.setup.bounds.clone();
        let unused_faults = self.unused_faults.clone();
        SearchReport { runs: self.progress().runs, bounds, limit, promises, unused_faults }
    }
}
