//! The motion between two scenes: each shape enters, leaves, moves or changes its look.

use std::collections::HashMap;
use std::ops::Range;

use super::path::{Path, ease};
use super::{Motion, Track};
use crate::geometry::Point;
use crate::scene::{Change, Entrance, Exit, Layer, Pose, Scene, Shape};

const USUAL_TIMING: Range<f32> = 0.3..0.9;

/// Keyframes are joined by straight lines, so a curve or a change of speed takes several.
const SAMPLES: u32 = 6;
const PIXELS_PER_SAMPLE: f32 = 18.0;
const MAX_SAMPLES: u32 = 40;
const MAX_CHANGES_IN_PLACE: usize = 20;

/// How far a lost shape falls, in pixels, and how far it tips, in degrees.
const FALL: f32 = 70.0;
const TILT: f32 = 35.0;

type Keyframes = Vec<(f32, Pose)>;

/// A shape as it was and as it is to be. At least one of the two is there.
pub(super) type Pair<'a> = (Option<&'a Shape>, Option<&'a Shape>);

impl Motion {
    /// `passing` are shapes that neither scene has, each of which enters and then leaves.
    pub fn between(from: &Scene, to: Scene, passing: &[Shape], length: f32) -> Self {
        let mut tracks = Vec::new();
        let pairs = pairs(from, &to);
        let is_crowded = is_crowded(&pairs);
        for pair in pairs {
            let shape = pair.1.or(pair.0).expect("a pair has a shape");
            tracks.extend(transition(pair, real_time(shape, length), is_crowded));
        }
        for shape in passing {
            let span = real_time(shape, length);
            let mut keyframes = enter(shape, &span);
            let lingers = if shape.exit == Exit::Fade { 0.1 * length } else { length };
            keyframes.extend(leave(shape, &(span.end..length.min(span.end + lingers))));
            tracks.push(Track::new(shape, keyframes));
        }
        Self::new(length, tracks, vec![(0.0, from.at), (length, to.at)], to)
    }
}

fn real_time(shape: &Shape, length: f32) -> Range<f32> {
    let share = shape.timing.clone().unwrap_or(USUAL_TIMING);
    share.start * length..share.end * length
}

/// Matches the shapes of two scenes by key. Those that leave come first, and so lie behind.
pub(super) fn pairs<'a>(from: &'a Scene, to: &'a Scene) -> Vec<Pair<'a>> {
    let mut old: HashMap<_, _> = from.shapes.iter().map(|shape| (&shape.key, shape)).collect();
    let staying: Vec<_> = to.shapes.iter().map(|new| (old.remove(&new.key), Some(new))).collect();
    let leaving = from.shapes.iter().filter(|shape| old.contains_key(&shape.key));
    leaving.map(|shape| (Some(shape), None)).chain(staying).collect()
}

/// Whether an item or a badge changes, other than by travelling or falling.
fn changes_in_place(pair: &Pair) -> bool {
    let is_item =
        pair.1.or(pair.0).is_some_and(|shape| matches!(shape.layer, Layer::Items | Layer::Badges));
    is_item
        && match pair {
            (Some(old), Some(new)) => {
                old.pose != new.pose || old.parts != new.parts || old.class != new.class
            }
            (Some(old), None) => old.exit == Exit::Fade,
            (None, Some(new)) => matches!(new.entrance, Entrance::Fade | Entrance::Pop),
            (None, None) => false,
        }
}

/// Among many orders, so much changes at once that it would hide what the step is about, and drop
/// frames on a phone.
pub(super) fn is_crowded(pairs: &[Pair]) -> bool {
    pairs.iter().filter(|pair| changes_in_place(pair)).count() > MAX_CHANGES_IN_PLACE
}

/// In a crowd, what changes in place does so at once.
pub(super) fn transition(pair: Pair, mut span: Range<f32>, is_crowded: bool) -> Vec<Track> {
    if is_crowded && changes_in_place(&pair) {
        span.end = span.start + 1.0;
    }
    match pair {
        (Some(old), Some(new)) if old.id() == new.id() => {
            vec![Track::new(new, glide(old.pose, new.pose, &span))]
        }
        (Some(old), Some(new)) => change(old, new, &span),
        (Some(old), None) => vec![Track::new(old, leave(old, &span))],
        (None, Some(new)) => vec![Track::new(new, enter(new, &span))],
        (None, None) => Vec::new(),
    }
}

fn sample(span: &Range<f32>, count: u32, pose: &dyn Fn(f32) -> Pose) -> Keyframes {
    let keyframe = |index: u32| {
        let part = index as f32 / count as f32;
        (span.start + (span.end - span.start) * part, pose(part))
    };
    (0..=count).map(keyframe).collect()
}

/// The angle that looks the same and is nearest to another.
pub(super) fn nearest_angle(angle: f32, to: f32) -> f32 {
    angle - ((angle - to) / 360.0).round() * 360.0
}

fn glide(from: Pose, to: Pose, span: &Range<f32>) -> Keyframes {
    if from == to {
        return vec![(0.0, to)];
    }
    let from = Pose { angle: nearest_angle(from.angle, to.angle), ..from };
    sample(span, SAMPLES, &|part| from.mix(to, ease(part)))
}

fn travel(pose: Pose, points: &[Point], span: &Range<f32>) -> Keyframes {
    let path = Path::through(points);
    let count = ((path.length() / PIXELS_PER_SAMPLE) as u32).clamp(SAMPLES, MAX_SAMPLES);
    sample(span, count, &|part| pose.at(path.at(ease(part))))
}

fn enter(shape: &Shape, span: &Range<f32>) -> Keyframes {
    let pose = shape.pose;
    let mut keyframes = match &shape.entrance {
        Entrance::Fade => vec![(span.start, pose.hidden()), (span.end, pose)],
        Entrance::Pop => glide(Pose { scale_x: 0.3, scale_y: 0.3, ..pose.hidden() }, pose, span),
        Entrance::Extend => glide(Pose { scale_x: 0.0, ..pose }, pose, span),
        Entrance::From(points) => travel(pose, &[&points[..], &[pose.point()]].concat(), span),
        Entrance::Legs(stops) => {
            let time = |share: f32| span.start + (span.end - span.start) * share;
            let ends = stops.iter().skip(1).copied().chain([(1.0, pose.point())]);
            let leg = |(&(start, from), (end, to)): (&(f32, Point), (f32, Point))| {
                travel(pose, &[from, to], &(time(start)..time(end)))
            };
            stops.iter().zip(ends).flat_map(leg).collect()
        }
    };
    keyframes.insert(0, (span.start, keyframes[0].1.hidden()));
    // A jump at time 0 would show the shape before the motion has begun.
    keyframes[1].0 += 0.1;
    keyframes
}

fn leave(shape: &Shape, span: &Range<f32>) -> Keyframes {
    let pose = shape.pose;
    match &shape.exit {
        Exit::Fade => vec![(span.start, pose), (span.end, pose.hidden())],
        Exit::Fall => sample(span, SAMPLES, &|part| Pose {
            y: pose.y + FALL * part * part,
            angle: pose.angle + TILT * part,
            opacity: pose.opacity * (1.0 - part * part * part),
            ..pose
        }),
        Exit::To(points) => {
            let mut keyframes = travel(pose, &[&[pose.point()], &points[..]].concat(), span);
            let last = keyframes.len() - 1;
            keyframes[last].1.opacity = 0.0;
            keyframes
        }
    }
}

/// Both looks glide together. In a fade they overlap, so that an opaque shape never lets the
/// background through.
fn change(old: &Shape, new: &Shape, span: &Range<f32>) -> Vec<Track> {
    let from = Pose { angle: nearest_angle(old.pose.angle, new.pose.angle), ..old.pose };
    let look = |shape: &Shape, presence: &dyn Fn(f32) -> f32| {
        let keyframes = sample(span, SAMPLES, &|part| {
            let pose = from.mix(new.pose, ease(part));
            match new.change {
                Change::Fade => {
                    Pose { opacity: pose.opacity * (1.5 * presence(part)).min(1.0), ..pose }
                }
                Change::Flip => {
                    let turned = (2.0 * presence(part) - 1.0).max(0.0);
                    let opacity = if turned > 0.0 { pose.opacity } else { 0.0 };
                    Pose { scale_y: pose.scale_y * turned, opacity, ..pose }
                }
            }
        });
        Track::new(shape, keyframes)
    };
    vec![look(old, &|part| 1.0 - part), look(new, &|part| part)]
}
