//! The one list of steps that the sides of a session share.

use std::ops::Range;

use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Event, EventDetail};
use halfwheel_view::Step;

use super::side::Side;
use crate::story::points::is_lost;
use crate::story::{Beat, BeatKind, MIN_GAP};

/// How far ahead a beat's counterpart is looked for, among the beats of one instant.
const MAX_LOOKAHEAD: usize = 16;

#[derive(Clone, Copy)]
struct SharedStep {
    begins: Millis,
    at: Millis,
    /// Whether the step stands for rounds that fill the time before it.
    is_repeat: bool,
}

#[derive(Default)]
pub struct Timeline {
    from: Millis,
    steps: Vec<SharedStep>,
    /// For each side, the step at which each of its beats appears.
    steps_of_beats: [Vec<Step>; 2],
    /// The first step at which two sides differ.
    pub parting: Option<Step>,
}

impl Timeline {
    pub(super) fn new(sides: &[Side]) -> Self {
        let mut timeline = Self { from: sides[0].story.from, ..Self::default() };
        if let [left, right] = sides {
            timeline.merge(left, right);
        } else {
            for beat in &sides[0].story.beats {
                timeline.push([Some(beat), None]);
            }
        }
        timeline
    }

    pub fn last_step(&self) -> Step {
        self.steps.len() as Step - 1
    }

    /// The instant that a step shows.
    pub fn at(&self, step: Step) -> Millis {
        self.steps[step as usize].at
    }

    /// The wait before a step, if it is long enough to draw.
    pub fn gap_before(&self, step: Step) -> Option<Range<Millis>> {
        let SharedStep { begins, is_repeat, .. } = *self.steps.get(step as usize)?;
        let since = step.checked_sub(1).map_or(self.from, |previous| self.at(previous));
        (begins >= since + MIN_GAP && !is_repeat).then_some(since..begins)
    }

    /// The first step that is not before an instant.
    pub fn step_at(&self, at: Millis) -> Step {
        (self.steps.partition_point(|step| step.begins < at) as Step).min(self.last_step())
    }

    pub fn step_of_beat(&self, side: usize, beat: usize) -> Step {
        self.steps_of_beats[side][beat]
    }

    /// How many of a side's beats have appeared by a step.
    pub fn beats_shown(&self, side: usize, step: Step) -> usize {
        self.steps_of_beats[side].partition_point(|appears| *appears <= step)
    }

    fn push(&mut self, beats: [Option<&Beat>; 2]) {
        let step = self.steps.len() as Step;
        for (steps, beat) in self.steps_of_beats.iter_mut().zip(beats) {
            steps.extend(beat.map(|_| step));
        }
        let beats = beats.into_iter().flatten();
        let mut shared = SharedStep {
            begins: beats.clone().map(|beat| beat.begins).max().unwrap_or(0),
            at: beats.clone().map(|beat| beat.at).max().unwrap_or(0),
            is_repeat: beats.clone().any(|beat| matches!(beat.kind, BeatKind::Repeat { .. })),
        };
        // The other side's last step may have waited for an arrival that is later than this one.
        if let Some(previous) = self.steps.last().filter(|_| self.parting.is_some()) {
            shared.begins = shared.begins.max(previous.begins);
            shared.at = shared.at.max(previous.at);
        }
        self.steps.push(shared);
    }

    /// Pairs the beats of one instant, and puts the rest in the order of time. The ends are paired.
    fn merge(&mut self, left: &Side, right: &Side) {
        let mut lefts = Rest { side: left, beats: &left.story.beats };
        let mut rights = Rest { side: right, beats: &right.story.beats };
        while !lefts.beats.is_empty() {
            let takes = choose(lefts, rights);
            let is_same = takes == [true; 2] && lefts.next().is_same_as(rights.next());
            if !is_same {
                self.parting.get_or_insert(self.steps.len() as Step);
            }
            self.push([lefts.take_if(takes[0]), rights.take_if(takes[1])]);
        }
    }
}

/// Says which of the two sides take their next beat in the next step.
fn choose(lefts: Rest, rights: Rest) -> [bool; 2] {
    let left = lefts.next();
    let right = rights.next();
    if left.time() != right.time() {
        return [left.time() < right.time(), right.time() < left.time()];
    }
    if left.is_like(right) {
        return [true, true];
    }
    if rights.has_ahead(left) { [false, true] } else { [true, !lefts.has_ahead(right)] }
}

/// The beats of a side that have no step yet.
#[derive(Clone, Copy)]
struct Rest<'a> {
    side: &'a Side,
    beats: &'a [Beat],
}

impl<'a> Rest<'a> {
    fn next(self) -> SideBeat<'a> {
        SideBeat { side: self.side, beat: &self.beats[0] }
    }

    fn take_if(&mut self, takes: bool) -> Option<&'a Beat> {
        if takes { self.beats.split_off_first() } else { None }
    }

    fn has_ahead(self, other: SideBeat) -> bool {
        let beats = self.beats.iter().map(|beat| SideBeat { side: self.side, beat });
        let mut of_the_instant =
            beats.take(MAX_LOOKAHEAD).take_while(|beat| beat.time() == other.time());
        of_the_instant.any(|beat| beat.is_like(other))
    }
}

#[derive(Clone, Copy)]
struct SideBeat<'a> {
    side: &'a Side,
    beat: &'a Beat,
}

impl<'a> SideBeat<'a> {
    /// The instant by which beats are put in order. A repeat is told once its rounds are over.
    fn time(self) -> Millis {
        match self.beat.kind {
            BeatKind::End => Millis::MAX,
            BeatKind::Repeat { .. } => self.beat.at,
            _ => self.beat.begins,
        }
    }

    fn event(self) -> Option<&'a Event> {
        self.beat.event(&self.side.run)
    }

    /// Whether two beats tell of the same kind of thing, for the same order.
    fn is_like(self, other: Self) -> bool {
        let (Some(one), Some(two)) = (self.event(), other.event()) else {
            return self.beat.kind == other.beat.kind;
        };
        let is_same_kind = match (&one.what, &two.what) {
            (EventDetail::Message { name, .. }, EventDetail::Message { name: other, .. }) => {
                name == other
            }
            (EventDetail::Note { .. }, EventDetail::Note { .. }) => one.key == two.key,
            (EventDetail::Fault { index }, EventDetail::Fault { index: other }) => index == other,
            (EventDetail::Status(status), EventDetail::Status(other)) => status == other,
            (EventDetail::Broken(promise), EventDetail::Broken(other)) => promise == other,
            _ => false,
        };
        is_same_kind && (one.entity, one.node) == (two.entity, two.node)
    }

    /// Whether two beats read the same.
    fn is_same_as(self, other: Self) -> bool {
        let details = |one: Self| {
            let told = one.event().map(|event| (event.key, &event.args, is_lost(event)));
            let times = if let BeatKind::Repeat { times, .. } = one.beat.kind { times } else { 0 };
            let ending = (one.beat.kind == BeatKind::End).then_some(one.side.run.report.ending);
            (told, times, ending, one.beat.fault_index)
        };
        self.is_like(other) && details(self) == details(other)
    }
}
