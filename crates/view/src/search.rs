//! The search for failures. Several workers each do a share of it, a slice at a time.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::{EventId, Rich};

/// Works out what a search of a document would try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanSearch {
    pub document: Document,
    /// The reader's choice of bounds, as the address holds it.
    pub bounds: String,
    pub played: Option<Played>,
    /// Leaves out the scenario's own faults, so that the verdict is about the code alone.
    pub is_check: bool,
}

/// A failure that the reader has played. The next search leaves out what it added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// The scenario that was searched.
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub subject: Subject,
    /// Whether the subject lacks a played failure that the document has.
    pub leaves_out_played: bool,
    pub faults: Vec<Choice>,
    pub lengths: Vec<Choice>,
    pub kinds: Vec<Choice>,
    /// The chosen kinds, in one line.
    pub chosen_kinds: String,
}

/// All that the outcome of a search depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub scenario: String,
    pub bounds: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub is_chosen: bool,
    /// The bounds after a press. There are none if they would leave nothing to try, or too much.
    pub bounds: Option<String>,
}

/// Does the next slice of one share of a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub subject: Subject,
    pub share: u32,
    pub shares: u32,
    /// For each round that all the shares have finished, what each of them said of it.
    pub rounds: Vec<Vec<Totals>>,
}

/// What one share found in one round. Only the engine reads it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub runs: u64,
    pub turns: u32,
    pub broken: u16,
    pub unfinished: bool,
    pub longest_endless: u32,
}

/// How one share of a search stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub state: State,
    /// How many faults the round adds to each run.
    pub faults: u32,
    /// How many the last round will add.
    pub most_faults: u32,
    /// Whether a run was cut off, so that a promise which nothing has broken may stay open.
    pub has_hit_a_limit: bool,
    /// Says what the round tries.
    pub round: String,
    /// How many of the share's branches in this round are done, out of `branches`.
    pub done: u32,
    pub branches: u32,
    /// The runs that every share knows of, and those that only this one does.
    pub common_runs: u64,
    pub own_runs: u64,
    pub promises: Vec<Outcome>,
    /// The bounds in words.
    pub bounds: String,
    /// Says what else was tried, and why any promise is open, should the search end here.
    pub coverage: Vec<Rich>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    Working,
    /// The share has done its part of a round, and needs the totals of the others.
    Waiting(Totals),
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The promise's name in scenarios and reports.
    pub id: String,
    pub name: String,
    pub meaning: Rich,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Broken(Failure),
    Holds,
    Open,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Of the failures that different shares find, the one with the lowest rank comes first.
    pub rank: u32,
    pub faults: u32,
    /// Says how many faults it takes.
    pub summary: String,
    /// A sentence for each order, payment and fault that was added.
    pub additions: Vec<Rich>,
    pub scenario: String,
    /// The event at which the promise breaks.
    pub breach: Option<EventId>,
}

impl Outcome {
    pub fn failure(&self) -> Option<&Failure> {
        if let Verdict::Broken(failure) = &self.verdict { Some(failure) } else { None }
    }
}

impl Slice {
    /// Combines the slices of two shares. A promise holds only if it holds in both.
    pub fn merge(mut self, other: &Self) -> Self {
        for (own, theirs) in self.promises.iter_mut().zip(&other.promises) {
            let order = |outcome: &Outcome| match &outcome.verdict {
                Verdict::Broken(failure) => (0, failure.rank),
                Verdict::Open => (1, 0),
                Verdict::Holds => (2, 0),
            };
            if order(theirs) < order(own) {
                *own = theirs.clone();
            }
        }
        self.has_hit_a_limit |= other.has_hit_a_limit;
        self.done += other.done;
        self.branches += other.branches;
        if other.common_runs >= self.common_runs {
            // A share that is a round behind has runs of its own that the other counts already.
            let is_behind = other.common_runs > self.common_runs;
            self.own_runs =
                other.own_runs.saturating_add(if is_behind { 0 } else { self.own_runs });
            self.common_runs = other.common_runs;
        }
        if self.state == State::Over && other.state != State::Over {
            self.state = other.state;
            self.coverage.clone_from(&other.coverage);
        }
        self
    }

    pub fn runs(&self) -> u64 {
        self.common_runs.saturating_add(self.own_runs)
    }
}
