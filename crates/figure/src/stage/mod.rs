//! The stage: machines with their state, and the sequence diagram that hangs from them.

use halfwheel_text::Words;
use halfwheel_view::Step;
use halfwheel_view::frame::Frame;
use halfwheel_view::outline::{Outline, Panel};
use halfwheel_view::timer::WheelForm;

use crate::motion::Motion;
use crate::scene::Scene;

/// One side of a story, in a box of a given size.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub outline: &'a Outline,
    pub side: usize,
    pub words: &'a Words,
    /// The size in CSS pixels, so that one unit of the scene is one pixel.
    pub width: f32,
    pub height: f32,
    /// The panels that the host or the author asks for. With `None`, the stage shows what the story
    /// needs.
    pub panels: Option<&'a [Panel]>,
    pub wheel_form: WheelForm,
    /// The furthest step that the reader has reached. Rows up to it stay, faded, after a step back.
    pub seen: Step,
}

impl Stage<'_> {
    pub fn scene(&self, frame: &Frame) -> Scene {
        Scene { width: self.width, height: self.height, at: frame.at, ..Scene::default() }
    }

    /// The motion into a step from the one before it, across any gap between them. The first step
    /// has none before it, and starts from an empty diagram.
    pub fn movement(&self, _before: Option<&Frame>, frame: &Frame) -> Motion {
        Motion::still(self.scene(frame))
    }
}
