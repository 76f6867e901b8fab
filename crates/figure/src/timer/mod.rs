//! Draws a timing wheel or a heap. The classes are styled by `style/timer.css`.

use halfwheel_text::Words;
use halfwheel_view::Millis;
use halfwheel_view::timer::{Timer, WheelForm};

use crate::geometry::Rect;
use crate::scene::Shape;

#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    pub timer: &'a Timer,
    /// Starts the key of every shape.
    pub key: &'a str,
    /// The box that the drawing fills, and never leaves.
    pub area: Rect,
    pub form: WheelForm,
    /// The size of the smallest text.
    pub text_size: f32,
    pub words: &'a Words,
    pub at: Millis,
}

impl Drawing<'_> {
    /// A task's chip is the only shape in [`crate::scene::Layer::Items`], and has its entity.
    pub fn shapes(&self) -> Vec<Shape> {
        Vec::new()
    }
}
