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
mod survey;
mod sweep;
mod variation;
mod walk;
mod workload;

use std::sync::Arc;

pub use bounds::{Bounds, MAX_FAULTS};
pub use branch::Branch;
use branch::{Counterexample, Work};
use memo::{Memo, PromiseSet, RunSummary};
pub use report::{Failure, Limit, SearchReport, Verdict};
use survey::Survey;
use sweep::Sweep;
pub use variation::{AddedInput, Depth, InputKind, Variation};
use walk::Walk;
use workload::Workload;

use crate::kernel::{FaultEffect, World};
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
    /// The branches of this round, with the simplest failures first. There are none once the search
    /// is over.
    branches: Vec<Branch>,
    /// The counterexamples of the rounds before this one.
    counterexamples: Vec<Counterexample>,
    total: RunSummary,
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
            branches: vec![Branch::new(work, PromiseSet::default())],
            counterexamples: Vec::new(),
            total: RunSummary::default(),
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
        self.branches.is_empty()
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
        if !self.is_over() && self.branches.iter().rev().all(Branch::is_done) {
            self.end_round();
        }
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

    fn end_round(&mut self) {
        let mut round = RunSummary::default();
        let mut longest_endless = 0;
        for Branch { work, found } in std::mem::take(&mut self.branches) {
            round.add(found.total);
            longest_endless = longest_endless.max(found.longest_endless.into());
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
        self.total.add(round);
        let events = self.setup.bounds.events;
        if round.unfinished {
            self.limit = Some(Limit::Unfinished);
        } else if round.turns > events {
            self.limit.get_or_insert(Limit::Events);
        }
        let is_broken = |promise| self.total.broken.covers(PromiseSet::of(promise));
        if self.root().promises().into_iter().all(is_broken) {
            return;
        }
        let Some(next) = self.next_round() else { return };
        let longest = self.own_turns.max(longest_endless);
        let runs = if matches!(self.round, Round::Faults(_)) { round.runs } else { 1 };
        if longest > events.into()
            && runs.saturating_mul(longest * u64::from(events)) > MAX_EXPECTED_EVENTS
        {
            self.limit.get_or_insert(Limit::Events);
            return;
        }
        self.round = next;
        let work = match next {
            Round::Faults(faults) => self.add_faults(faults),
            _ => self.add_inputs(),
        };
        self.branches = work.into_iter().map(|work| Branch::new(work, self.total.broken)).collect();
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
        let mut progress =
            Progress { faults, done: 0, of, runs: self.total.runs, events: self.turns_taken };
        for branch in &self.branches {
            progress.done += usize::from(branch.is_done());
            progress.runs = progress.runs.saturating_add(branch.found.total.runs);
            progress.events += branch.found.turns_taken;
        }
        progress
    }

    /// What is known so far. Before the search is over, promises that it has not broken are open.
    pub fn report(&self) -> SearchReport {
        let limit = if self.is_over() { self.limit } else { Some(Limit::Stopped) };
        let verdict = |promise| {
            let of_this_round =
                self.branches.iter().flat_map(|branch| &branch.found.counterexamples);
            match self
                .counterexamples
                .iter()
                .chain(of_this_round)
                .find(|found| found.promise == promise)
            {
                Some(Counterexample { workload, faults, .. }) => Verdict::Broken(Failure {
                    faults: faults.len() as u32,
                    inputs: workload.inputs.clone(),
                    scenario: added_fault::scenario_with(&workload.root, faults),
                }),
                None if limit.is_some() => Verdict::Open,
                None => Verdict::Holds,
            }
        };
        let promises =
            self.root().promises().into_iter().map(|promise| (promise, verdict(promise))).collect();
        let bounds = self.setup.bounds.clone();
        let unused_faults = self.unused_faults.clone();
        SearchReport { runs: self.progress().runs, bounds, limit, promises, unused_faults }
    }
}
