//! The words around an exported stage, as shapes: sentences, the clock and the promises.

use halfwheel_text::width::wrap;
use halfwheel_view::frame::{Standing, Verdict};

use crate::geometry::{Point, Rect};
use crate::scene::{Anchor, Layer, Part, Shape, fit, width_of};

const MAX_CHARACTERS: usize = 1_000;
const PILL_SIZE: f32 = 14.0;
const PILL_PITCH: f32 = 32.0;

/// Text broken into lines no wider than `width`, with its height.
pub fn paragraph(class: &'static str, size: f32, width: f32, text: &str) -> (f32, Shape) {
    let text: String = text.chars().take(MAX_CHARACTERS).collect();
    let leading = 1.5 * size;
    let mut shape = Shape::new("paragraph", Layer::Labels, Point::default());
    for (index, line) in wrap(&text, 100, (width * 96.0 / size) as i32).into_iter().enumerate() {
        let at = Point::new(0.0, (index as f32 + 0.5) * leading);
        shape.parts.push(Part::text(class, at, size, line).anchored(Anchor::Start));
    }
    (shape.parts.len() as f32 * leading + 4.0, shape)
}

/// A pill for each promise, going on to a new line when `width` runs out, with their height.
pub fn promises(verdict: &Verdict, width: f32) -> (f32, Vec<Shape>) {
    let mut at = Point::new(0.0, 6.0);
    let mut shapes = Vec::new();
    for (name, standing) in &verdict.promises {
        // Every sign gets the same room, so that a pill stays in its place as its standing changes.
        let name = fit(name, PILL_SIZE, width - 4.0 * PILL_SIZE);
        let own =
            Rect::new(0.0, 0.0, width_of(&name, PILL_SIZE) + 2.8 * PILL_SIZE, PILL_PITCH - 6.0);
        if at.x + own.width > width {
            at = Point::new(0.0, at.y + PILL_PITCH);
        }
        let text = format!("{} {name}", standing.sign());
        let pill = Shape::new(name, Layer::Labels, at)
            .with(Part::rect("plate", own, own.height / 2.0))
            .with(Part::text("words", own.centre(), PILL_SIZE, text));
        let class = match standing {
            Standing::Holds => "tag good",
            Standing::Parked => "tag open",
            Standing::Broken => "tag breach",
            Standing::Untested | Standing::Waiting => "tag undecided",
        };
        shapes.push(Shape { class, ..pill });
        at.x += own.width + 6.0;
    }
    (at.y + PILL_PITCH, shapes)
}
