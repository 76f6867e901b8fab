//! Searches all the runs that begin with one fault, depth first, on a stack of its own so that it
//! can stop anywhere.

use std::sync::Arc;

use super::SearchSetup;
use super::added_fault::{AddedFault, FaultEnumerator};
use super::branch::BranchResults;
use super::memo::{MemoKey, RunSummary};
use super::repeats::{BURST_GAP, RepeatFilter};
use super::survey::FirstFault;
use super::workload::Workload;
use crate::kernel::{Ending, Recorder, World};
use crate::time::Millis;

/// The most marks that one run keeps. An endless run would pile up marks that can never be kept.
const MAX_MARKS_PER_RUN: usize = 1_000;

/// A point of a run that was not in the memo, and will be once everything after it is known.
struct Mark {
    key: MemoKey,
    turns: u32,
    settles_at: Millis,
    /// A summary of the runs that branched off between the previous mark and this one.
    before: RunSummary,
}

/// A run under way.
struct ActiveRun {
    world: World,
    /// The fault that began the run.
    fault: AddedFault,
    /// How many more faults a run must get to count. Runs with fewer belong to an earlier round.
    faults_left: u32,
    /// The turns that count towards [`super::Bounds::events`].
    turns: u32,
    repeats: RepeatFilter,
    /// The world before the run's last turn.
    fork: Option<World>,
    /// The faults still to be tried at `fork`, last first.
    candidates: Vec<AddedFault>,
    /// The index in [`Walk::marks`] at which this run's marks start.
    first_mark: usize,
    /// A summary of the runs that have branched off since this run's last mark.
    summary: RunSummary,
}

pub(super) struct Walk {
    setup: Arc<SearchSetup>,
    workload: Arc<Workload>,
    /// Until the walk starts: the fault to add, and how many more follow.
    start: Option<(FirstFault, u32)>,
    stack: Vec<ActiveRun>,
    marks: Vec<Mark>,
    enumerator: FaultEnumerator,
}

impl Walk {
    pub fn new(
        setup: Arc<SearchSetup>,
        workload: Arc<Workload>,
        first: FirstFault,
        faults_left: u32,
    ) -> Self {
        let start = Some((first, faults_left));
        Self {
            setup,
            workload,
            start,
            stack: Vec::new(),
            marks: Vec::new(),
            enumerator: FaultEnumerator::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.start.is_none() && self.stack.is_empty()
    }

    pub fn advance(&mut self, mut events: u32, found: &mut BranchResults) -> u32 {
        if let Some((first, faults_left)) = self.start.take() {
            self.begin(first.fork.world.clone(), first.fault, faults_left, first.turns);
        }
        while events > 0
            && let Some(run) = self.stack.last_mut()
        {
            if let Some(next) = run.candidates.pop() {
                let fork =
                    if run.candidates.is_empty() { run.fork.take() } else { run.fork.clone() };
                let faults_left = run.faults_left - 1;
                let turns = run.turns - 1;
                self.begin(
                    fork.expect("faults to try come with their world"),
                    next,
                    faults_left,
                    turns,
                );
                continue;
            }
            events -= 1;
            let rest = self.recall(found).or_else(|| self.take_turn(found));
            if let Some(rest) = rest {
                found.total.add(rest);
                self.end(rest);
            }
        }
        if self.stack.is_empty() {
            // A finished walk stays in its round, so it frees its buffers now.
            self.stack = Vec::new();
            self.marks = Vec::new();
        }
        events
    }

    fn begin(&mut self, mut world: World, fault: AddedFault, faults_left: u32, turns: u32) {
        fault.inject(&mut world);
        self.stack.push(ActiveRun {
            world,
            fault,
            faults_left,
            turns,
            repeats: RepeatFilter::for_later_fault(),
            fork: None,
            candidates: Vec::new(),
            first_mark: self.marks.len(),
            summary: RunSummary::default(),
        });
    }

    /// A summary of the rest of the current run, if an equal world has been searched. A key costs
    /// as much as several turns, so it is looked up only before a gap between bursts of turns,
    /// where the filter of repeats starts afresh too.
    fn recall(&mut self, found: &BranchResults) -> Option<RunSummary> {
        let memo = self.setup.memo.as_ref()?;
        let run = self.stack.last_mut()?;
        let ActiveRun { world, faults_left, turns, .. } = run;
        if world.next_at()? - world.now() < BURST_GAP || run.fault.is_due(world) {
            return None;
        }
        let key = world.key();
        let key = [(key >> 64) as u64 ^ u64::from(*faults_left), key as u64 ^ self.workload.salt];
        let settles_at = world.settles_at();
        if let Some(mut known) = memo.get(key) {
            known.turns += *turns;
            // A promise that this branch has not yet seen broken is followed down, to learn by
            // which faults.
            if self.setup.is_clear_of_limits(known, settles_at)
                && found.explained.covers(known.broken)
            {
                return Some(known);
            }
        }
        if self.marks.len() - run.first_mark < MAX_MARKS_PER_RUN {
            self.marks.push(Mark {
                key,
                turns: *turns,
                settles_at,
                before: std::mem::take(&mut run.summary),
            });
        }
        None
    }

    /// Takes a turn of the current run, and returns the run's own summary if it is over.
    fn take_turn(&mut self, found: &mut BranchResults) -> Option<RunSummary> {
        found.turns_taken += 1;
        let run = self.stack.last_mut()?;
        let world = &mut run.world;
        let is_closed_to_faults = run.faults_left == 0 || run.repeats.count_turn(world);
        let ending = if is_closed_to_faults {
            world.step(&mut Recorder::default())?
        } else if run.turns >= self.setup.bounds.events {
            run.turns += 1;
            Ending::TooManyEvents
        } else {
            run.turns += 1;
            run.fork = Some(world.clone());
            let ending = self.enumerator.step(
                world,
                &self.setup.effects,
                Some(run.fault),
                &mut run.candidates,
            );
            run.candidates.reverse();
            ending?
        };
        let run = self.stack.last()?;
        let summary = if run.faults_left == 0 {
            let faults = || self.stack.iter().map(|run| run.fault).collect();
            found.add_run(&run.world, ending, &|| (self.workload.clone(), faults()))
        } else {
            RunSummary::ending(&run.world, ending)
        };
        Some(RunSummary { turns: run.turns, ..summary })
    }

    /// Remembers what followed each mark of the current run, and goes back to the run that it left.
    fn end(&mut self, mut rest: RunSummary) {
        let Some(run) = self.stack.pop() else { return };
        rest.add(run.summary);
        for Mark { key, turns, settles_at, before } in self.marks.drain(run.first_mark..).rev() {
            if let Some(memo) = &self.setup.memo
                && self.setup.is_clear_of_limits(rest, settles_at)
            {
                memo.insert(key, RunSummary { turns: rest.turns - turns, ..rest });
            }
            rest.add(before);
        }
        if let Some(parent) = self.stack.last_mut() {
            parent.summary.add(rest);
        }
    }
}

impl SearchSetup {
    /// Whether the runs in a summary stayed within the limits. The limits of a run depend on its
    /// past, which a key leaves out. So a summary is passed from one world to its equal only if no
    /// limit could have touched it in either.
    fn is_clear_of_limits(&self, summary: RunSummary, settles_at: Millis) -> bool {
        summary.last_at <= settles_at && summary.turns <= self.bounds.events
    }
}
