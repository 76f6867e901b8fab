//! Sets the chosen notes one under another, as shapes.

use super::line::{Line, SPACE};
use super::list::{Note, Rank};
use crate::geometry::{Point, Rect};
use crate::scene::{Change, Layer, Shape};
use crate::timer::chip::{Chip, Spot};
use crate::timer::drawing::{Drawing, ORIGIN};

const CHIP_GAP: f32 = 2.0;

pub fn chips_width(chips: &[&Chip]) -> f32 {
    chips.iter().map(|chip| chip.body.width + CHIP_GAP).sum()
}

/// Notes beside a figure are centred in height, and those under it in width.
pub fn shapes(drawing: &Drawing, area: Rect, notes: &[&Note]) -> Vec<Shape> {
    let em = drawing.text_size;
    let line_height = drawing.line_height();
    let text_width = |note: &Note| em * note.lines.iter().map(Line::width).fold(0.0, f32::max);
    let widths = notes.iter().map(|note| text_width(note) + SPACE * em + chips_width(&note.chips));
    let width = widths.fold(0.0, f32::max).min(area.width);
    let height = notes.iter().map(|note| note.lines.len()).sum::<usize>() as f32 * line_height;
    let mut at = if area.y == drawing.area.y {
        Point::new(area.x, area.centre().y - height / 2.0)
    } else {
        Point::new(area.centre().x - width / 2.0, area.y)
    };
    at.y += line_height / 2.0;
    let mut shapes = Vec::new();
    for note in notes {
        shapes.push(text(drawing, note, at));
        let mut left = at.x + text_width(note) + SPACE * em;
        for chip in &note.chips {
            let middle = Point::new(left + chip.body.width / 2.0, at.y);
            let from = vec![Point::new(area.right() - chip.body.width / 2.0, at.y)];
            let spot = Spot { at: middle, scale: 1.0, badge_offset: ORIGIN, from, to: middle };
            shapes.extend(chip.shapes(drawing, &spot));
            left += chip.body.width + CHIP_GAP;
        }
        at.y += note.lines.len() as f32 * line_height;
    }
    shapes
}

fn text(drawing: &Drawing, note: &Note, at: Point) -> Shape {
    let mut shape = drawing.shape(&note.name, Layer::Labels, at);
    shape.class = "timer note";
    shape.entity = note.entity;
    shape.since = note.since;
    shape.change = if note.rank == Rank::Queue { Change::Fade } else { Change::Flip };
    for (index, line) in note.lines.iter().enumerate() {
        let start = Point::new(0.0, index as f32 * drawing.line_height());
        shape.parts.extend(line.parts(start, drawing.text_size));
    }
    shape
}
