//! Shares a drawing's box between the figure and the notes. The share does not depend on the
//! tasks, so that the figure keeps still from step to step.

use halfwheel_view::timer::{Structure, WheelForm};

use super::drawing::Drawing;
use crate::geometry::Rect;

/// The least and the greatest width of notes beside a figure, in ems.
const NOTES_WIDTH: (f32, f32) = (19.0, 34.0);
const MAX_LINES_BELOW: f32 = 7.0;

/// A timer that has a large box to itself has larger text than the stage around it.
pub fn text_size(drawing: &Drawing) -> f32 {
    let Drawing { area, text_size: least, .. } = *drawing;
    (area.width / 44.0).min(area.height / 25.0).floor().clamp(least, 1.5 * least)
}

fn is_row(drawing: &Drawing) -> bool {
    drawing.form == WheelForm::Row && drawing.timer.structure != Structure::Heap
}

/// The height of the notes under a figure, in a box that is `length` high.
fn notes_height(drawing: &Drawing, length: f32) -> f32 {
    let lines = (length / drawing.text_size - 15.0) / 3.2;
    lines.floor().clamp(1.0, MAX_LINES_BELOW) * drawing.line_height()
}

/// The height past which a row of buckets has no use for more.
fn row_height(drawing: &Drawing) -> f32 {
    let ems = if drawing.timer.structure == Structure::Kafka { 22.0 } else { 17.0 };
    (ems * drawing.text_size).min(drawing.area.width).max(drawing.area.width * ems / 55.0)
}

/// Returns the boxes of the figure and of the notes.
pub fn split(drawing: &Drawing) -> (Rect, Rect) {
    let Drawing { area, text_size: em, .. } = *drawing;
    let most = if is_row(drawing) { row_height(drawing) } else { area.width };
    let above = most.min(area.height - notes_height(drawing, area.height));
    // Beside a small figure the notes are few and short.
    let least = NOTES_WIDTH.0.min(area.height / em + 2.0) * em;
    let beside = area.height.min(area.width - least - em);
    if is_row(drawing) || beside < above {
        let figure = Rect { height: above, ..area };
        let width = area.width.min(NOTES_WIDTH.1 * em * 1.3);
        let left = area.centre().x - width / 2.0;
        return (figure, Rect::new(left, figure.bottom(), width, area.height - above));
    }
    let spare = area.width - beside - least;
    let gap = (spare / 3.0).clamp(em, 3.0 * em);
    let width = (area.width - beside - gap).min(NOTES_WIDTH.1 * em);
    let left = area.centre().x - (beside + gap + width) / 2.0;
    let figure = Rect::new(left, area.centre().y - beside / 2.0, beside, beside);
    (figure, Rect::new(figure.right() + gap, area.y, width, area.height))
}
