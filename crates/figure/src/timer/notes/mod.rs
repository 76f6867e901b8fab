//! The lines beside or under a timer: its queues, and each task's rounds, arithmetic and fate. The
//! most important lines that fit are shown.

mod line;
mod list;
mod placement;
mod queues;
mod tasks;
mod totals;

use self::list::Notes;
use super::chip;
use super::drawing::Drawing;
use crate::geometry::Rect;
use crate::scene::Shape;

pub fn shapes(drawing: &Drawing, area: Rect) -> Vec<Shape> {
    let chips = chip::all(drawing);
    let mut notes = Notes::new(drawing, area);
    queues::add(&mut notes, &chips);
    if drawing.timer.is_heat_map() {
        totals::add_load(&mut notes);
    } else {
        tasks::add(&mut notes, &chips);
    }
    totals::add_dimensions(&mut notes);
    placement::shapes(drawing, area, &notes.chosen())
}
