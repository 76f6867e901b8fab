//! A heap as a tree, with the earliest deadline on top.

use std::fmt::Write;

use halfwheel_text::{clock, count};
use halfwheel_view::timer::Place;

use super::chip::{self, Spot};
use super::drawing::{Drawing, ORIGIN, text_box};
use crate::geometry::{Point, Rect};
use crate::scene::{Layer, Part, Shape};

/// A small heap is drawn with this many rows, so that it does not jump about as it grows.
const MIN_ROWS: u32 = 3;

struct Tree {
    area: Rect,
    rows: u32,
}

fn row_of(index: u32) -> u32 {
    (index + 1).ilog2()
}

fn parent(index: u32) -> Option<u32> {
    Some(index.checked_sub(1)? / 2)
}

impl Tree {
    fn size(&self) -> u32 {
        (1 << self.rows) - 1
    }

    /// The room of one node.
    fn cell(&self, index: u32) -> Rect {
        let row = row_of(index);
        let width = self.area.width / (1 << row) as f32;
        let height = self.area.height / self.rows as f32;
        let column = index + 1 - (1 << row);
        let corner = Point::new(column as f32 * width, row as f32 * height);
        Rect::new(self.area.x + corner.x, self.area.y + corner.y, width, height)
    }
}

pub fn shapes(drawing: &Drawing, mut area: Rect) -> Vec<Shape> {
    let Drawing { timer, text_size: em, .. } = *drawing;
    let chips = chip::all(drawing);
    let height = chip::height(drawing);
    let widest = chips.iter().map(|chip| chip.body.width).fold(height, f32::max) + 1.0;
    let mut rows = (row_of((chips.len() as u32).max(1) - 1) + 1).max(MIN_ROWS);
    let fits = |rows: u32| {
        widest * (1 << (rows - 1)) as f32 <= area.width && rows as f32 * 1.4 * height <= area.height
    };
    while rows > 1 && !fits(rows) {
        rows -= 1;
    }
    let mut shapes = Vec::new();
    let hidden = timer.held.saturating_sub((1 << rows) - 1);
    if hidden > 0 {
        area.height -= 1.3 * em;
        let at = Point::new(area.centre().x, area.bottom() + 0.65 * em);
        shapes.push(drawing.label("hidden", "soft", at, em, &format!("+{}", count(hidden.into()))));
    }
    let tree = Tree { area, rows };
    let leaf = tree.cell(tree.size() - 1);
    let scale = (0.7 * leaf.width / widest).min(0.4 * leaf.height / height).clamp(1.0, 2.0);
    let has_deadlines = leaf.height >= height * scale + 1.25 * em;
    let lift = if has_deadlines { 0.62 * em } else { 0.0 };
    let position = |index| tree.cell(index).centre().offset(0.0, -lift);
    shapes.push(branches(drawing, &tree, &position));
    for chip in &chips {
        let Place::Heap { index, .. } = chip.task.place else { continue };
        if index >= tree.size() {
            continue;
        }
        let at = position(index);
        let from = sift_path(timer.held - timer.ready - 1, index, tree.size());
        let from = from.into_iter().map(position).collect();
        let to = at.offset(0.0, (area.y + height * scale / 2.0 - at.y).max(-height));
        shapes.extend(chip.shapes(drawing, &Spot { at, scale, badge_offset: ORIGIN, from, to }));
        let full = clock(chip.task.deadline);
        let short = full.trim_end_matches(".0");
        let room = tree.cell(index).width;
        let mut texts = [short, short.strip_prefix('0').unwrap_or(short)].into_iter();
        let text = texts.find(|text| text_box(text, ORIGIN, em).width <= room);
        if let Some(text) = text.filter(|_| has_deadlines) {
            let below = at.offset(0.0, height * scale / 2.0 + 0.65 * em);
            shapes.push(drawing.label(&format!("due/{}", chip.name), "halo", below, em, text));
        }
    }
    shapes
}

fn branches(drawing: &Drawing, tree: &Tree, position: &dyn Fn(u32) -> Point) -> Shape {
    let filled = drawing.timer.held - drawing.timer.ready;
    let mut shape = drawing.shape("branches", Layer::Stores, ORIGIN);
    let mut paths = [String::new(), String::new()];
    for index in 1..tree.size() {
        let path = &mut paths[usize::from(index < filled)];
        let _ = write!(path, "M{}L{}", position((index - 1) / 2), position(index));
    }
    shape.parts.extend(
        ["branch vacant", "branch"]
            .into_iter()
            .zip(paths)
            .map(|(class, path)| Part::path(class, path)),
    );
    for index in filled..tree.size() {
        shape.parts.push(Part::circle("vacant", position(index), drawing.text_size * 0.4));
    }
    shape
}

/// The nodes, of the `shown` first, that a new task passes as it rises from the last leaf to
/// `index`. It is just `index` for a task that cannot have come that way.
fn sift_path(last: u32, index: u32, shown: u32) -> Vec<u32> {
    let ancestors = std::iter::successors(Some(last), |&node| parent(node));
    let path: Vec<_> = ancestors.filter(|node| (index..shown).contains(node)).collect();
    if path.last() == Some(&index) { path } else { vec![index] }
}
