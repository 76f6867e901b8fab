//! Looks for the fewest added faults that break each promise.
//!
//! A search goes in rounds: the scenario as it is, then every run with one more fault, then with two.
//! A round is a list of [`Branch`]es, one for each first fault. What follows a world depends on nothing
//! but that world, so it is remembered and not simulated twice; the report is that of a plain enumeration.

mod branch;
mod memo;
mod moves;
mod report;
pub mod settings;

use std::sync::Arc;

pub use branch::Branch;
pub use report::{Failure, Limit, SearchReport, Verdict};
pub use settings::Bounds;

use crate::Scenario;
use crate::kernel::{Blow, World};
use crate::promise::Promise;
use crate::scenario::fault::FAULTS;
use memo::{Memo, Outcome, Promises};
use moves::{Move, Scout};

/// Once runs outlast [`Bounds::events`] no promise can be said to hold, and the search goes on only
/// for the sake of failures. It then starts no round that it expects to take more events than this.
const MOST_SPARE_EVENTS: u64 = 50_000_000;

/// What all branches read.
struct Shared {
    bounds: Bounds,
    blows: Vec<Blow>,
    memo: Option<Memo>,
}

pub struct Search {
    shared: Arc<Shared>,
    root: Arc<World>,
    /// How many faults each run of this round has.
    round: u32,
    /// Earliest first fault first. There are none once the search is over.
    branches: Vec<Branch>,
    /// These are of the rounds before this one.
    failures: Vec<(Promise, Vec<Move>)>,
    total: Outcome,
    turns_taken: u64,
    limit: Option<Limit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// How many faults it is trying now.
    pub faults: u32,
    /// Branches of this round.
    pub done: usize,
    pub of: usize,
    /// The combinations of faults covered so far.
    pub runs: u64,
    /// Events that were really simulated. With several threads, this alone differs from one search to the next.
    pub events: u64,
}

impl Search {
    /// The scenario must have passed [`crate::scenario::part::check`].
    pub fn new(scenario: &Scenario, faults: u32) -> Self {
        Self::with_memo(scenario, faults, Some(Memo::new()))
    }

    /// Simulates every run to its end. Tests and benchmarks hold [`Search::new`] against this.
    pub fn plain(scenario: &Scenario, faults: u32) -> Self {
        Self::with_memo(scenario, faults, None)
    }

    fn with_memo(scenario: &Scenario, faults: u32, memo: Option<Memo>) -> Self {
        let room = FAULTS.most.saturating_sub(scenario.entries(&FAULTS).len() as u32);
        let bounds = Bounds::new(scenario, faults.min(room));
        let shared = Arc::new(Shared { blows: bounds.blows(), bounds, memo });
        let root = Arc::new(crate::world(scenario));
        let branches = vec![Branch::new(shared.clone(), (root.clone(), None, 0), Promises::default())];
        let (failures, total) = Default::default();
        Self { shared, root, round: 0, branches, failures, total, turns_taken: 0, limit: None }
    }

    pub fn is_over(&self) -> bool {
        self.branches.is_empty()
    }

    /// Simulates up to this many events on this thread. With 0, it only starts the next round if one is due.
    pub fn advance(&mut self, mut events: u32) {
        for branch in self.branches.iter_mut().filter(|branch| !branch.is_done()) {
            if events == 0 {
                return;
            }
            events = branch.advance(events);
        }
        if self.branches.last().is_some_and(Branch::is_done) {
            self.end_round();
        }
    }

    /// For other threads to advance. Call [`Search::advance`] when they are done.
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
        let mut round = Outcome::default();
        for branch in std::mem::take(&mut self.branches) {
            round.add(branch.total);
            self.turns_taken += branch.turns_taken;
            self.failures.extend(branch.failures);
        }
        self.total.add(round);
        if round.unfinished {
            self.limit = Some(Limit::Unfinished);
        }
        let Bounds { faults, events, .. } = self.shared.bounds;
        let is_broken = |promise| self.total.broken.covers(Promises::of(promise));
        if self.round == faults || self.root.promises().into_iter().all(is_broken) {
            return;
        }
        if round.turns > events {
            self.limit = self.limit.or(Some(Limit::Events));
            if round.runs.saturating_mul(u64::from(round.turns) * u64::from(events)) > MOST_SPARE_EVENTS {
                return;
            }
        }
        self.round += 1;
        self.split();
    }

    fn split(&mut self) {
        let (mut world, mut scout, mut moves) = (World::clone(&self.root), Scout::new(), Vec::new());
        while world.turns() < self.shared.bounds.events {
            let fork = Arc::new(world.clone());
            if scout.step(&mut world, &self.shared.blows, None, &mut moves).is_some() {
                break;
            }
            for first in moves.drain(..) {
                let start = (fork.clone(), Some(first), self.round - 1);
                self.branches.push(Branch::new(self.shared.clone(), start, self.total.broken));
            }
        }
    }

    pub fn progress(&self) -> Progress {
        let (faults, of) = (self.round, self.branches.len());
        let mut progress = Progress { faults, done: 0, of, runs: self.total.runs, events: self.turns_taken };
        for branch in &self.branches {
            progress.done += usize::from(branch.is_done());
            progress.runs = progress.runs.saturating_add(branch.total.runs);
            progress.events += branch.turns_taken;
        }
        progress
    }

    /// What is known so far. Before the search is over, promises that it has not broken are open.
    pub fn report(&self) -> SearchReport {
        let limit = if self.is_over() { self.limit } else { Some(Limit::Stopped) };
        let verdict = |promise| {
            let mut failures = self.failures.iter().chain(self.branches.iter().flat_map(|branch| &branch.failures));
            match failures.find(|(broken, _)| *broken == promise) {
                Some((_, moves)) => {
                    let scenario = moves::scenario_with(&self.root, moves);
                    Verdict::Broken(Failure { faults: moves.len() as u32, scenario })
                }
                None if limit.is_some() => Verdict::Open,
                None => Verdict::Holds,
            }
        };
        let promises = self.root.promises().into_iter().map(|promise| (promise, verdict(promise))).collect();
        SearchReport { runs: self.progress().runs, bounds: self.shared.bounds.clone(), limit, promises }
    }
}
