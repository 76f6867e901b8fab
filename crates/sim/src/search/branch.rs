//! A piece of a round's work, and what it has found.

use std::sync::Arc;

use super::added_fault::AddedFault;
use super::memo::{PromiseSet, RunSummary};
use super::sweep::Sweep;
use super::walk::Walk;
use super::workload::Workload;
use crate::kernel::{Ending, Recorder, World};
use crate::promise::Promise;

/// One piece of a round's work. Branches can be searched in any order, or all at once.
pub struct Branch {
    pub(super) work: Work,
    pub(super) found: BranchResults,
}

pub(super) enum Work {
    /// The scenario as it was given, and whether its run has ended.
    AsGiven(Arc<Workload>, Box<World>, bool),
    Walk(Box<Walk>),
    Sweep(Box<Sweep>),
}

/// A run that breaks a promise.
pub(super) struct Counterexample {
    pub promise: Promise,
    pub branch: u32,
    pub workload: Arc<Workload>,
    pub faults: Vec<AddedFault>,
}

#[derive(Default)]
pub(super) struct BranchResults {
    /// The branch's place in its round.
    pub branch: u32,
    /// The promises broken in earlier rounds or in `counterexamples`.
    pub explained: PromiseSet,
    pub counterexamples: Vec<Counterexample>,
    /// A summary of all the branch's runs so far.
    pub total: RunSummary,
    pub turns_taken: u64,
    /// The turns of the longest run that never went quiet. The memo keeps no such run, so threads
    /// cannot change this.
    pub longest_endless: u32,
}

impl BranchResults {
    /// Takes in a run that has all its faults and has ended.
    pub fn add_run(
        &mut self,
        world: &World,
        ending: Ending,
        made_by: &dyn Fn() -> (Arc<Workload>, Vec<AddedFault>),
    ) -> RunSummary {
        let mut summary = RunSummary {
            runs: 1,
            unfinished: !ending.is_finished(),
            ..RunSummary::ending(world, ending)
        };
        if matches!(ending, Ending::Settled | Ending::TooManyEvents) {
            self.longest_endless = self.longest_endless.max(world.turns());
        }
        for breach in world.breaches() {
            let broken = PromiseSet::of(breach.promise);
            summary.broken = summary.broken.and(broken);
            if !self.explained.covers(broken) {
                self.explained = self.explained.and(broken);
                let (workload, faults) = made_by();
                self.counterexamples.push(Counterexample {
                    promise: breach.promise,
                    branch: self.branch,
                    workload,
                    faults,
                });
            }
        }
        summary
    }
}

impl Branch {
    pub(super) fn new(branch: u32, work: Work, explained: PromiseSet) -> Self {
        Self { work, found: BranchResults { branch, explained, ..BranchResults::default() } }
    }

    pub fn is_done(&self) -> bool {
        match &self.work {
            Work::AsGiven(.., is_done) => *is_done,
            Work::Walk(walk) => walk.is_done(),
            Work::Sweep(sweep) => sweep.is_done(),
        }
    }

    /// Simulates up to this many events, and returns how many it did not need.
    pub fn advance(&mut self, mut events: u32) -> u32 {
        match &mut self.work {
            Work::AsGiven(workload, world, is_done) => {
                while events > 0 && !*is_done {
                    events -= 1;
                    self.found.turns_taken += 1;
                    if let Some(ending) = world.step(&mut Recorder::default()) {
                        self.found.total =
                            self.found.add_run(world, ending, &|| (workload.clone(), Vec::new()));
                        *is_done = true;
                    }
                }
                events
            }
            Work::Walk(walk) => walk.advance(events, &mut self.found),
            Work::Sweep(sweep) => sweep.advance(events, &mut self.found),
        }
    }
}
