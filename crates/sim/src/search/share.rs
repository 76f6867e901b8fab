//! Splits a search between workers that share no memory.
//!
//! Every share does the rounds with no fault whole, since the later rounds are made from them. Of a
//! round with faults it does every n-th branch, and then takes in the totals of all the shares. So
//! all begin the next round alike, and none says that a promise holds before it has heard from all.

use super::memo::{PromiseSet, RunSummary};
use super::{Branch, Round, Search};
use crate::promise::Promise;

/// One of the parts that a search is split into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub index: u32,
    pub of: u32,
}

/// What the branches of a round came to, as plain numbers that can pass between workers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RoundTotals {
    pub runs: u64,
    /// The most turns that a run had taken while it was still to get a fault.
    pub turns: u32,
    /// A bit for each broken promise, at its position.
    pub broken: u16,
    pub unfinished: bool,
    /// The turns of the longest run that never went quiet.
    pub longest_endless: u32,
}

impl Share {
    pub(super) fn takes(self, branch: u32) -> bool {
        branch % self.of == self.index
    }
}

impl RoundTotals {
    pub(super) fn of(branch: &Branch) -> Self {
        let RunSummary { runs, turns, broken, unfinished, .. } = branch.found.total;
        let longest_endless = branch.found.longest_endless;
        Self { runs, turns, broken: broken.0, unfinished, longest_endless }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            runs: self.runs.saturating_add(other.runs),
            turns: self.turns.max(other.turns),
            broken: self.broken | other.broken,
            unfinished: self.unfinished || other.unfinished,
            longest_endless: self.longest_endless.max(other.longest_endless),
        }
    }

    pub(super) fn broken(self) -> PromiseSet {
        PromiseSet(self.broken)
    }
}

impl Search {
    /// Makes a search that has not begun into one share of it. [`Search::advance`] then stops at
    /// the end of each round with faults, until [`Search::end_shared_round`].
    pub fn shared(self, share: Share) -> Self {
        assert!(share.index < share.of && self.round == Round::AsGiven);
        Self { share: Some(share), ..self }
    }

    /// The share of the current round that this search does, unless it does it all.
    pub(super) fn share_of_round(&self) -> Option<Share> {
        self.share.filter(|_| matches!(self.round, Round::Faults(_)))
    }

    /// This share's totals, once it has done its part of a round and waits for the others.
    pub fn totals_to_share(&self) -> Option<RoundTotals> {
        let is_waiting = !self.is_over && self.share_of_round().is_some() && self.is_round_done();
        is_waiting.then(|| self.own_totals())
    }

    /// Ends a round with faults, given the totals of every share, this one included.
    pub fn end_shared_round(&mut self, totals: &[RoundTotals]) {
        let share = self.share_of_round().expect("the round is shared");
        assert_eq!(totals.len(), share.of as usize, "a round ends only when every share is done");
        self.end_round(totals.iter().copied().fold(RoundTotals::default(), RoundTotals::and));
    }

    /// The number of the first branch in which this search broke a promise. All the shares that
    /// break it do so in one round, and the lowest number has the failure that a whole search finds.
    pub fn first_branch_to_break(&self, promise: Promise) -> Option<u32> {
        self.counterexample(promise).map(|found| found.branch)
    }
}
