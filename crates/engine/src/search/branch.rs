//! Searches all the runs that begin with one fault, depth first, on a stack of its own so that it can stop anywhere.

use std::sync::Arc;

use super::Shared;
use super::memo::{Key, Outcome, Promises};
use super::moves::{Move, Scout};
use crate::kernel::{Ending, MOST_EVENTS, Recorder, World};
use crate::promise::Promise;
use crate::time::Millis;

/// A run with no fault left to add is looked up only before a pause this long. Runs fall into step at
/// timers and scans, and a key costs as much as several turns.
const PAUSE: Millis = 100;

/// A point of a run that was not in the memo, and will be once everything after it is known.
struct Mark {
    key: Key,
    turns: u32,
    settles_at: Millis,
    /// Of the runs that left between the mark before and this one.
    before: Outcome,
}

/// A run under way.
struct Frame {
    world: World,
    /// The fault that began it.
    began: Option<Move>,
    /// Every run that counts has exactly this many more. Those with fewer were an earlier round's.
    faults_left: u32,
    /// The world before its last turn, and the faults still to be tried there, last first.
    fork: Option<World>,
    moves: Vec<Move>,
    /// Where its own marks start.
    marks: usize,
    /// Of the runs that have left it since its last mark.
    outcome: Outcome,
}

/// A share of a round's work. Branches can be searched in any order, or all at once.
pub struct Branch {
    shared: Arc<Shared>,
    /// Until it starts: the world to start from, the fault to add, and how many more follow.
    start: Option<(Arc<World>, Option<Move>, u32)>,
    stack: Vec<Frame>,
    marks: Vec<Mark>,
    scout: Scout,
    /// Those broken in earlier rounds or in `failures`.
    explained: Promises,
    pub(super) failures: Vec<(Promise, Vec<Move>)>,
    /// Of all its runs so far.
    pub(super) total: Outcome,
    pub(super) turns_taken: u64,
}

impl Branch {
    pub(super) fn new(shared: Arc<Shared>, start: (Arc<World>, Option<Move>, u32), explained: Promises) -> Self {
        Self {
            shared,
            start: Some(start),
            stack: Vec::new(),
            marks: Vec::new(),
            scout: Scout::new(),
            explained,
            failures: Vec::new(),
            total: Outcome::default(),
            turns_taken: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.start.is_none() && self.stack.is_empty()
    }

    /// Simulates up to this many events, and returns how many it did not need.
    pub fn advance(&mut self, mut events: u32) -> u32 {
        if let Some((world, first, faults_left)) = self.start.take() {
            self.begin(Arc::unwrap_or_clone(world), first, faults_left);
        }
        while events > 0
            && let Some(frame) = self.stack.last_mut()
        {
            if let Some(next) = frame.moves.pop() {
                let fork = if frame.moves.is_empty() { frame.fork.take() } else { frame.fork.clone() };
                let faults_left = frame.faults_left - 1;
                self.begin(fork.expect("moves come with their world"), Some(next), faults_left);
                continue;
            }
            events -= 1;
            if let Some(rest) = self.recall().or_else(|| self.take_turn()) {
                self.end(rest);
            }
        }
        if self.stack.is_empty() {
            (self.stack, self.marks) = Default::default();
        }
        events
    }

    fn begin(&mut self, mut world: World, began: Option<Move>, faults_left: u32) {
        began.into_iter().for_each(|added| added.play(&mut world));
        let (marks, outcome) = (self.marks.len(), Outcome::default());
        self.stack.push(Frame { world, began, faults_left, fork: None, moves: Vec::new(), marks, outcome });
    }

    /// The outcome of the rest of the run in hand, if an equal world has been searched.
    fn recall(&mut self) -> Option<Outcome> {
        let (memo, frame) = (self.shared.memo.as_ref()?, self.stack.last_mut()?);
        let Frame { world, faults_left, .. } = frame;
        let pause = world.next_at()? - world.now();
        if pause < if *faults_left == 0 { PAUSE } else { 1 } || frame.began.is_some_and(|began| began.is_due(world)) {
            return None;
        }
        let key = world.key();
        let key = [(key >> 64) as u64 ^ u64::from(*faults_left), key as u64];
        let (turns, settles_at) = (world.turns(), world.settles_at());
        if let Some(mut known) = memo.get(key) {
            known.turns += turns;
            // A promise that this branch has not yet seen broken is followed down, to learn by which faults.
            if self.shared.is_clear_of_limits(known, settles_at, *faults_left) && self.explained.covers(known.broken) {
                return Some(known);
            }
        }
        // An endless run would pile up marks that can never be kept.
        if turns < self.shared.bounds.events {
            self.marks.push(Mark { key, turns, settles_at, before: std::mem::take(&mut frame.outcome) });
        }
        None
    }

    /// Returns the run's own outcome if it is over.
    fn take_turn(&mut self) -> Option<Outcome> {
        self.turns_taken += 1;
        let frame = self.stack.last_mut()?;
        let world = &mut frame.world;
        let ending = if frame.faults_left == 0 {
            world.step(&mut Recorder::default())?
        } else if world.turns() >= self.shared.bounds.events {
            Ending::TooManyEvents
        } else {
            frame.fork = Some(world.clone());
            let ending = self.scout.step(world, &self.shared.blows, frame.began, &mut frame.moves);
            frame.moves.reverse();
            ending?
        };
        let last_at = if matches!(ending, Ending::Quiet | Ending::Until) { world.now() } else { Millis::MAX };
        let mut outcome = Outcome { last_at, turns: world.turns(), ..Outcome::default() };
        if frame.faults_left == 0 {
            (outcome.runs, outcome.unfinished) = (1, !ending.is_finished());
            for breach in self.stack.last()?.world.breaches() {
                let broken = Promises::of(breach.promise);
                outcome.broken = outcome.broken.and(broken);
                if !self.explained.covers(broken) {
                    self.explained = self.explained.and(broken);
                    self.failures.push((breach.promise, self.stack.iter().filter_map(|frame| frame.began).collect()));
                }
            }
        }
        Some(outcome)
    }

    /// Remembers what followed each mark of the run in hand, and goes back to the run that it left.
    fn end(&mut self, mut rest: Outcome) {
        let Some(frame) = self.stack.pop() else { return };
        self.total.add(rest);
        rest.add(frame.outcome);
        for Mark { key, turns, settles_at, before } in self.marks.drain(frame.marks..).rev() {
            if let Some(memo) = &self.shared.memo
                && self.shared.is_clear_of_limits(rest, settles_at, frame.faults_left)
            {
                memo.insert(key, Outcome { turns: rest.turns - turns, ..rest });
            }
            rest.add(before);
        }
        if let Some(parent) = self.stack.last_mut() {
            parent.outcome.add(rest);
        }
    }
}

impl Shared {
    /// The limits of a run depend on its past, which a key leaves out. So an outcome is passed from one
    /// world to its equal only if no limit could have touched it in either.
    fn is_clear_of_limits(&self, outcome: Outcome, settles_at: Millis, faults_left: u32) -> bool {
        let most_turns = if faults_left == 0 { MOST_EVENTS } else { self.bounds.events };
        outcome.last_at <= settles_at && outcome.turns < most_turns
    }
}
