//! Draws a timing wheel or a heap. The classes are styled by `style/timer.css`.

mod bucket_numbers;
mod chip;
mod dial;
mod dial_chips;
mod drawing;
mod layout;
mod notes;
mod row;
mod tree;

use halfwheel_view::timer::{Structure, WheelForm};

use crate::geometry::Rect;
use crate::scene::Shape;
pub use drawing::Drawing;

impl Drawing<'_> {
    /// A task's chip is the only shape in [`crate::scene::Layer::Items`], and has its entity.
    pub fn shapes(&self) -> Vec<Shape> {
        let drawing = Self { text_size: layout::text_size(self), ..*self };
        let (figure, notes) = layout::split(&drawing);
        let mut shapes = drawing.structure_in(figure);
        shapes.extend(notes::shapes(&drawing, notes));
        shapes
    }

    /// The wheel or the heap alone, for a place that gives the notes as text.
    pub fn without_notes(&self) -> Vec<Shape> {
        self.structure_in(self.area)
    }

    fn structure_in(&self, figure: Rect) -> Vec<Shape> {
        match (self.timer.structure, self.form) {
            (Structure::Heap, _) => tree::shapes(self, figure),
            (_, WheelForm::Dial) => dial::shapes(self, figure),
            (_, WheelForm::Row) => row::shapes(self, figure),
        }
    }
}
