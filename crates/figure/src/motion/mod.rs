//! Motion as a function of scenes and time. The page, its scrubber and the animated SVG all play
//! the same keyframes.

mod crossing;
mod path;
mod transition;

use std::collections::HashMap;
use std::sync::Arc;

use halfwheel_text::width::text_width;
use halfwheel_view::Millis;

pub use self::crossing::Crossing;
use crate::scene::{Pose, Scene, Shape};

/// Times are real milliseconds at normal speed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    pub length: f32,
    /// Every shape that shows at some time, from the back.
    pub tracks: Vec<Track>,
    /// The scene at the end.
    pub scene: Scene,
    /// Simulated times, in order of real time. The clock runs evenly between two.
    clock: Vec<(f32, Millis)>,
    gap_length: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// [`Shape::id`], which no other track of the motion has.
    pub id: u64,
    pub shape: Arc<Shape>,
    /// At least one, in order of time. A pose between two is interpolated, and two at one time make
    /// a jump.
    pub keyframes: Vec<(f32, Pose)>,
}

impl Motion {
    /// A scene at rest.
    pub fn still(scene: Scene) -> Self {
        let tracks = scene.shapes.iter().map(|shape| Track::new(shape, vec![(0.0, shape.pose)]));
        Self::new(0.0, tracks.collect(), vec![(0.0, scene.at)], scene)
    }

    fn new(length: f32, mut tracks: Vec<Track>, clock: Vec<(f32, Millis)>, scene: Scene) -> Self {
        tracks.sort_by_key(|track| track.shape.layer);
        Self { length, tracks, scene, clock, gap_length: 0.0 }
    }

    /// The simulated time that the clock shows.
    pub fn clock_at(&self, time: f32) -> Millis {
        let Some((from, to, part)) = around(&self.clock, time) else { return self.scene.at };
        from + (to.saturating_sub(from) as f64 * f64::from(part)) as Millis
    }

    /// When the gap before the step has been crossed, and the step's own movement starts.
    pub fn gap_length(&self) -> f32 {
        self.gap_length
    }

    /// Stays at the end for a while.
    pub fn hold(&mut self, length: f32) {
        self.length += length;
    }

    /// Plays motions one after another. Halves are joined, so that a long story costs little more
    /// for each step than a short one.
    pub fn chain(mut motions: Vec<Self>) -> Self {
        if motions.len() <= 1 {
            return motions.pop().unwrap_or_default();
        }
        let later = motions.split_off(motions.len() / 2);
        Self::chain(motions).then(Self::chain(later))
    }

    /// Plays another motion after this one. A shape that only one of them has is hidden in the
    /// other.
    pub fn then(mut self, next: Self) -> Self {
        let start = self.length;
        let mut later: HashMap<_, _> = next.tracks.iter().map(|track| (track.id, track)).collect();
        let shifted = |track: &Track| -> Vec<_> {
            let first = (0.0, track.keyframes[0].1);
            let keyframes = [first].into_iter().chain(track.keyframes.iter().copied());
            keyframes.map(|(time, pose)| (start + time, pose)).collect()
        };
        for track in &mut self.tracks {
            let last = track.pose_at(start);
            track.keyframes.push((start, last));
            match later.remove(&track.id) {
                Some(more) => track.keyframes.extend(shifted(more)),
                None => track.keyframes.push((start, last.hidden())),
            }
            track.simplify();
        }
        for track in next.tracks.iter().filter(|track| later.contains_key(&track.id)) {
            let mut keyframes = shifted(track);
            keyframes.insert(0, (start, keyframes[0].1.hidden()));
            self.tracks.push(Track::new(&track.shape, keyframes));
        }
        self.clock.extend(next.clock.iter().map(|(time, at)| (start + time, *at)));
        let whole = Self::new(start + next.length, self.tracks, self.clock, next.scene);
        Self { gap_length: self.gap_length, ..whole }
    }
}

impl Track {
    fn new(shape: &Shape, keyframes: Vec<(f32, Pose)>) -> Self {
        let mut track = Self { id: shape.id(), shape: shape.clone().into(), keyframes };
        track.simplify();
        track
    }

    /// Drops the keyframes that change nothing.
    fn simplify(&mut self) {
        let poses: Vec<_> = self.keyframes.iter().map(|(_, pose)| *pose).collect();
        let is_needed = |index: usize| {
            let differs = |other: Option<&Pose>| other.is_some_and(|other| *other != poses[index]);
            differs(poses.get(index.wrapping_sub(1))) || differs(poses.get(index + 1))
        };
        let needed = (0..poses.len()).filter(|index| is_needed(*index));
        self.keyframes = needed.map(|index| self.keyframes[index]).collect();
        if self.keyframes.is_empty() {
            self.keyframes.push((0.0, poses[0]));
        }
    }

    pub fn moves(&self) -> bool {
        self.keyframes.len() > 1
    }

    pub fn pose_at(&self, time: f32) -> Pose {
        around(&self.keyframes, time).map_or(self.shape.pose, |(from, to, part)| from.mix(to, part))
    }
}

impl Pose {
    fn hidden(self) -> Self {
        Self { opacity: 0.0, ..self }
    }

    fn mix(self, other: Self, part: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * part;
        Self {
            x: mix(self.x, other.x),
            y: mix(self.y, other.y),
            angle: mix(self.angle, other.angle),
            scale_x: mix(self.scale_x, other.scale_x),
            scale_y: mix(self.scale_y, other.scale_y),
            opacity: mix(self.opacity, other.opacity),
            dash: mix(self.dash, other.dash),
        }
    }
}

/// The values on each side of a time, and how far the time is from the first to the second.
fn around<T: Copy>(points: &[(f32, T)], time: f32) -> Option<(T, T, f32)> {
    let next = points.partition_point(|(at, _)| *at <= time);
    let (start, from) = *points.get(next.saturating_sub(1))?;
    Some(match points.get(next).filter(|_| next > 0) {
        Some(&(end, to)) => (from, to, (time - start) / (end - start)),
        None => (from, from, 0.0),
    })
}

/// How long a step stays once it has moved, so that its sentence can be read.
pub fn dwell(sentence: &str) -> f32 {
    (200 + 40 * text_width(sentence, 1)).min(3_500) as f32
}
