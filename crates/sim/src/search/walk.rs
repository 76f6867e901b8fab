//! Searches all the runs that begin with one fault, depth first, on a stack of its own so that it
//! can stop anywhere.

use std::sync::Arc;

use super::SearchSetup;
use super::branch::Found;
use super::memo::{MemoKey, RunSummary};
use super::moves::{AddedFault, FaultEnumerator};
use super::repeats::{PAUSE, RepeatFilter};
use super::survey::FirstFault;
use super::workload::Workload;
use crate::kernel::{Ending, Recorder, World};
use crate::time::Millis;

/// An endless run would pile up marks that can never be kept.
const MAX_MARKS_PER_RUN: usize = 1_000;

/// A point of a run that was not in the memo, and will be once everything after it is known.
struct Mark {
    key: MemoKey,
    turns: u32,
    settles_at: Millis,
    /// The outcome of the runs that branched off between the previous mark and this one.
    before: RunSummary,
}

/// A run under way.
struct ActiveRun {
    world: World,
    /// The fault that began it.
    began: AddedFault,
    /// Every run that counts has exactly this many more. Those with fewer were an earlier round's.
    faults_left: u32,
    /// The turns that count towards [`super::Bounds::events`].
    turns: u32,
    repeats: RepeatFilter,
    /// The world before its last turn, and the faults still to be tried there, last first.
    fork: Option<World>,
    moves: Vec<AddedFault>,
    /// Where its own marks start.
    marks: usize,
    /// The outcome of the runs that have branched off since its last mark.
    outcome: RunSummary,
}

pub(super) struct Walk {
    shared: Arc<SearchSetup>,
    workload: Arc<Workload>,
    /// Until it starts: the fault to add, and how many more follow.
    start: Option<(FirstFault, u32)>,
    stack: Vec<ActiveRun>,
    marks: Vec<Mark>,
    enumerator: FaultEnumerator,
}

impl Walk {
    pub fn new(
        shared: Arc<SearchSetup>,
        workload: Arc<Workload>,
        first: FirstFault,
        faults_left: u32,
    ) -> Self {
        let start = Some((first, faults_left));
        Self {
            shared,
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

    pub fn advance(&mut self, mut events: u32, found: &mut Found) -> u32 {
        if let Some((first, faults_left)) = self.start.take() {
            self.begin(first.fork.world.clone(), first.fault, faults_left, first.turns);
        }
        while events > 0
            && let Some(frame) = self.stack.last_mut()
        {
            if let Some(next) = frame.moves.pop() {
                let fork =
                    if frame.moves.is_empty() { frame.fork.take() } else { frame.fork.clone() };
                let faults_left = frame.faults_left - 1;
                let turns = frame.turns - 1;
                self.begin(fork.expect("moves come with their world"), next, faults_left, turns);
                continue;
            }
            events -= 1;
            if let Some(rest) = self.recall(found).or_else(|| self.take_turn(found)) {
                found.total.add(rest);
                self.end(rest);
            }
        }
        if self.stack.is_empty() {
            (self.stack, self.marks) = Default::default();
        }
        events
    }

    fn begin(&mut self, mut world: World, began: AddedFault, faults_left: u32, turns: u32) {
        began.play(&mut world);
        self.stack.push(ActiveRun {
            world,
            began,
            faults_left,
            turns,
            repeats: RepeatFilter::for_later_fault(),
            fork: None,
            moves: Vec::new(),
            marks: self.marks.len(),
            outcome: RunSummary::default(),
        });
    }

    /// The outcome of the rest of the run in hand, if an equal world has been searched. A key costs
    /// as much as several turns, so it is looked up only before a pause, where the filter of
    /// repeats starts afresh too.
    fn recall(&mut self, found: &Found) -> Option<RunSummary> {
        let memo = self.shared.memo.as_ref()?;
        let frame = self.stack.last_mut()?;
        let ActiveRun { world, faults_left, turns, .. } = frame;
        if world.next_at()? - world.now() < PAUSE || frame.began.is_due(world) {
            return None;
        }
        let key = world.key();
        let key = [(key >> 64) as u64 ^ u64::from(*faults_left), key as u64 ^ self.workload.salt];
        let settles_at = world.settles_at();
        if let Some(mut known) = memo.get(key) {
            known.turns += *turns;
            // A promise that this branch has not yet seen broken is followed down, to learn by
            // which faults.
            if self.shared.is_clear_of_limits(known, settles_at)
                && found.explained.covers(known.broken)
            {
                return Some(known);
            }
        }
        if self.marks.len() - frame.marks < MAX_MARKS_PER_RUN {
            self.marks.push(Mark {
                key,
                turns: *turns,
                settles_at,
                before: std::mem::take(&mut frame.outcome),
            });
        }
        None
    }

    /// Returns the run's own outcome if it is over.
    fn take_turn(&mut self, found: &mut Found) -> Option<RunSummary> {
        found.turns_taken += 1;
        let frame = self.stack.last_mut()?;
        let world = &mut frame.world;
        let ending = if frame.faults_left == 0 || frame.repeats.is_repeat(world) {
            world.step(&mut Recorder::default())?
        } else if frame.turns >= self.shared.bounds.events {
            frame.turns += 1;
            Ending::TooManyEvents
        } else {
            frame.turns += 1;
            frame.fork = Some(world.clone());
            let ending = self.enumerator.step(
                world,
                &self.shared.effects,
                Some(frame.began),
                &mut frame.moves,
            );
            frame.moves.reverse();
            ending?
        };
        let frame = self.stack.last()?;
        let outcome = if frame.faults_left == 0 {
            let moves = || self.stack.iter().map(|frame| frame.began).collect();
            found.add_run(&frame.world, ending, &|| (self.workload.clone(), moves()))
        } else {
            RunSummary::ending(&frame.world, ending)
        };
        Some(RunSummary { turns: frame.turns, ..outcome })
    }

    /// Remembers what followed each mark of the run in hand, and goes back to the run that it left.
    fn end(&mut self, mut rest: RunSummary) {
        let Some(frame) = self.stack.pop() else { return };
        rest.add(frame.outcome);
        for Mark { key, turns, settles_at, before } in self.marks.drain(frame.marks..).rev() {
            if let Some(memo) = &self.shared.memo
                && self.shared.is_clear_of_limits(rest, settles_at)
            {
                memo.insert(key, RunSummary { turns: rest.turns - turns, ..rest });
            }
            rest.add(before);
        }
        if let Some(parent) = self.stack.last_mut() {
            parent.outcome.add(rest);
        }
    }
}

impl SearchSetup {
    /// The limits of a run depend on its past, which a key leaves out. So an outcome is passed from
    /// one world to its equal only if no limit could have touched it in either.
    fn is_clear_of_limits(&self, outcome: RunSummary, settles_at: Millis) -> bool {
        outcome.last_at <= settles_at && outcome.turns <= self.bounds.events
    }
}
