//! Motion as a function of scenes and time. The page, its scrubber and the animated SVG all play
//! the same keyframes.

use std::sync::Arc;

use halfwheel_view::Millis;

use crate::scene::{Pose, Scene, Shape};

/// Times are real milliseconds at normal speed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    pub length: f32,
    /// Every shape that shows at some time, from the back.
    pub tracks: Vec<Track>,
    /// The scene at the end.
    pub scene: Scene,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// [`Shape::id`], which no other track of the motion has.
    pub id: u64,
    pub shape: Arc<Shape>,
    /// At least one, in order of time. A pose between two is interpolated.
    pub keyframes: Vec<(f32, Pose)>,
}

impl Motion {
    /// A scene at rest.
    pub fn still(scene: Scene) -> Self {
        let track = |shape: &Shape| Track {
            id: shape.id(),
            shape: shape.clone().into(),
            keyframes: vec![(0.0, shape.pose)],
        };
        let mut tracks: Vec<_> = scene.shapes.iter().map(track).collect();
        tracks.sort_by_key(|track| track.shape.layer);
        Self { length: 0.0, tracks, scene }
    }

    /// The simulated time that the clock shows.
    pub fn clock_at(&self, _time: f32) -> Millis {
        self.scene.at
    }

    /// When the gap before the step has been crossed, and the step's own movement starts.
    pub fn gap_length(&self) -> f32 {
        0.0
    }
}

impl Track {
    pub fn moves(&self) -> bool {
        self.keyframes.len() > 1
    }

    pub fn pose_at(&self, _time: f32) -> Pose {
        self.keyframes[0].1
    }
}

/// How long a step stays once it has moved, so that its sentence can be read.
pub fn dwell(sentence: &str) -> f32 {
    (300 + 45 * halfwheel_text::width::text_width(sentence, 1)).min(3_800) as f32
}
