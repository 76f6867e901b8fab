//! A gap in time, crossed while the clock, the countdowns and the wheel visibly run.

use std::ops::Range;

use halfwheel_text::Words;
use halfwheel_view::Millis;

use super::transition::{is_crowded, nearest_angle, pairs, transition};
use super::{Motion, Track};
use crate::scene::{Part, Pose, Scene, Shape, Timed, readout};

/// These lengths are in real milliseconds: between two keyframes of a pointer, between two readings
/// of a countdown, and of a change that happens inside a gap.
const KEYFRAME_EVERY: f32 = 40.0;
const READING_EVERY: f32 = 200.0;
const CHANGE_TAKES: f32 = 380.0;

/// A countdown that comes round more often than this in one gap would only flicker.
const MAX_ROUNDS_DRAINED: Millis = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    gap: Range<Millis>,
    /// How much of the gap is played. The rest is whole turns of the wheel, skipped in the middle.
    played: Millis,
    pub length: f32,
}

impl Crossing {
    /// `turn` is how long the wheel on screen takes to go round. Its pointer never exceeds two
    /// thirds of a turn a second.
    pub fn new(gap: Range<Millis>, turn: Option<Millis>) -> Self {
        let whole = gap.end - gap.start;
        let played =
            turn.filter(|turn| whole > 3 * turn).map_or(whole, |turn| 2 * turn + whole % turn);
        let for_the_pointer = turn.map_or(0, |turn| played * 1_500 / turn + 1);
        let usual = (whole / 8).clamp(600, if turn.is_some() { 2_400 } else { 1_600 });
        Self { gap, played, length: usual.max(for_the_pointer) as f32 }
    }

    /// The simulated time after this much real time.
    fn clock_at(&self, time: f32) -> Millis {
        let done = (self.played as f64 * f64::from(time / self.length)) as Millis;
        let done = done.min(self.played);
        if done * 2 < self.played {
            self.gap.start + done
        } else {
            self.gap.end - (self.played - done)
        }
    }

    /// The real time at which the clock passes an instant.
    fn time_of(&self, at: Millis) -> f32 {
        let half = self.played / 2;
        let done = match self.played.checked_sub(self.gap.end - at) {
            Some(done) if done >= half => done,
            _ => (at - self.gap.start).min(half),
        };
        (f64::from(self.length) * done as f64 / self.played.max(1) as f64) as f32
    }

    fn times(&self, every: f32) -> impl Iterator<Item = f32> + use<> {
        let length = self.length;
        let count = (length / every).ceil() as u32;
        (0..=count).map(move |index| length * index as f32 / count as f32)
    }

    /// What was folded into the step before plays as the gap opens, unless a shape says when it
    /// changed.
    pub fn motion(&self, from: &Scene, to: Scene, words: &Words) -> Motion {
        let mut tracks = Vec::new();
        let pairs = pairs(from, &to);
        let is_crowded = is_crowded(&pairs);
        for pair in pairs {
            let followed = match pair {
                (Some(old), Some(new)) => self.follow_clock(old, new, words),
                _ => None,
            };
            let since = pair.1.and_then(|new| new.since).filter(|at| self.gap.contains(at));
            let start = since.map_or(0.0, |at| self.time_of(at).min(self.length - CHANGE_TAKES));
            tracks.extend(
                followed
                    .unwrap_or_else(|| transition(pair, start..start + CHANGE_TAKES, is_crowded)),
            );
        }
        let clock = self.times(KEYFRAME_EVERY).map(|time| (time, self.clock_at(time))).collect();
        Motion { gap_length: self.length, ..Motion::new(self.length, tracks, clock, to) }
    }

    fn follow_clock(&self, old: &Shape, new: &Shape, words: &Words) -> Option<Vec<Track>> {
        match old.timed? {
            Timed::Drain { span, .. } | Timed::Readout { span, .. }
                if span > 0 && self.played > MAX_ROUNDS_DRAINED * span =>
            {
                None
            }
            Timed::Readout { ends_at, span } => Some(self.readings(old, new, ends_at, span, words)),
            _ if old.id() != new.id() => None,
            timed => {
                let mut keyframes = vec![(0.0, old.pose)];
                for time in self.times(KEYFRAME_EVERY).skip(1) {
                    let is_last = time >= self.length;
                    let pose =
                        if is_last { new.pose } else { timed.pose(new.pose, self.clock_at(time)) };
                    let angle = nearest_angle(pose.angle, keyframes[keyframes.len() - 1].1.angle);
                    keyframes.push((time, Pose { angle, ..pose }));
                }
                Some(vec![Track::new(new, keyframes)])
            }
        }
    }

    /// Shows a countdown's text as one shape after another.
    fn readings(
        &self,
        old: &Shape,
        new: &Shape,
        ends_at: Millis,
        span: Millis,
        words: &Words,
    ) -> Vec<Track> {
        let mut tracks = vec![Track::new(old, vec![(0.0, old.pose)])];
        let mut shown = 0;
        for time in self.times(READING_EVERY).skip(1) {
            let mut reading = new.clone();
            if time < self.length
                && let Some(Part::Text { text, .. }) = reading.parts.first_mut()
            {
                *text = readout(ends_at, span, self.clock_at(time), words);
            }
            let id = reading.id();
            let next = tracks.iter().position(|track| track.id == id).unwrap_or_else(|| {
                tracks.push(Track::new(&reading, vec![(0.0, new.pose.hidden())]));
                tracks.len() - 1
            });
            let last = tracks[shown].pose_at(time);
            tracks[shown].keyframes.extend([(time, last), (time, last.hidden())]);
            tracks[next].keyframes.extend([(time, new.pose.hidden()), (time, new.pose)]);
            shown = next;
        }
        tracks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_skips_whole_turns_and_keeps_the_pointer_under_a_turn_a_second() {
        let turn = 20_000;
        let crossing = Crossing::new(5_000..910_000, Some(turn));
        assert_eq!((crossing.clock_at(0.0), crossing.clock_at(crossing.length)), (5_000, 910_000));
        for time in (0..crossing.length as u32).map(|time| time as f32) {
            let passed = crossing.clock_at(time + 1.0) - crossing.clock_at(time);
            assert!(passed % turn <= turn / 1_000);
        }
    }

    #[test]
    fn a_change_inside_a_gap_is_played_as_the_clock_passes_it() {
        let crossing = Crossing::new(5_000..910_000, Some(20_000));
        for at in [6_000, 20_000, 900_000] {
            assert!(crossing.clock_at(crossing.time_of(at)).abs_diff(at) <= 1);
        }
    }
}
