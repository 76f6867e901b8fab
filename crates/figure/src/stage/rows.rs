//! The sequence diagram: its lifelines, and which of its rows are in view.

use std::ops::Range;

use halfwheel_text::exact_clock;
use halfwheel_view::frame::{Frame, Row};
use halfwheel_view::state::Status;

use super::canvas::{Canvas, Owner};
use super::layout::Layout;
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Hotspot, Layer, Part, Pose, Shape, Target};

/// The opacity of a row that the reader has stepped back from.
const AHEAD: f32 = 0.3;

/// How far a frame's step has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Nothing of the step shows yet.
    Before,
    /// The gap before the step has been crossed.
    Waiting,
    Done,
    /// The step is done, and the picture has all the rows with none marked.
    Whole,
}

/// A row, or the gap before it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    row: &'a Row,
    is_gap: bool,
    height: f32,
    /// The row before, which says how the machines stood.
    previous: Option<&'a Row>,
}

fn entries<'a>(layout: &Layout, rows: &'a [Row]) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut previous = None;
    for row in rows {
        if row.gap.is_some() {
            entries.push(Entry { row, is_gap: true, height: layout.gap_height(), previous });
        }
        entries.push(Entry { row, is_gap: false, height: layout.row_height(row), previous });
        previous = Some(row);
    }
    entries
}

impl Layout<'_> {
    /// Makes room for all of these rows.
    pub fn unbounded(mut self, rows: &[Row]) -> Self {
        if let Some(area) = self.rows {
            self.rows = Some(Rect { height: f32::MAX, ..area });
            let height: f32 = entries(&self, rows).iter().map(|entry| entry.height).sum();
            self.rows = Some(Rect { height, ..area });
            let heads = self.heads.iter().map(|head| head.rect.bottom()).fold(0.0, f32::max);
            self.height = heads.max(area.y + height) + self.metrics.em;
        }
        self
    }
}

/// The entries in view: the last that have been seen, unless that would hide the current one or the
/// one before it.
fn window(entries: &[Entry], reached: usize, height: f32) -> Range<usize> {
    let fits = |range: Range<usize>| {
        entries[range].iter().map(|entry| entry.height).sum::<f32>() <= height
    };
    let first_that_fits = |end: usize| (0..end).find(|start| fits(*start..end));
    let latest = first_that_fits(entries.len()).unwrap_or(entries.len());
    let earliest = first_that_fits(reached).unwrap_or(reached.saturating_sub(1));
    let start = latest.min(reached.saturating_sub(2)).max(earliest);
    start..(reached..=entries.len()).rfind(|end| fits(start..*end)).unwrap_or(reached)
}

pub fn draw(canvas: &mut Canvas, frame: &Frame, phase: Phase) {
    let layout = canvas.layout;
    let Some(area) = layout.rows else { return };
    canvas.owner = Owner::Diagram;
    lifelines(canvas, area);
    let is_reached = |entry: &Entry| match phase {
        Phase::Before => entry.row.step < frame.step,
        Phase::Waiting => {
            entry.row.step < frame.step || (entry.row.step == frame.step && entry.is_gap)
        }
        Phase::Done | Phase::Whole => entry.row.step <= frame.step,
    };
    let mut entries = entries(layout, &frame.sides[layout.stage.side].rows);
    let has_seen = |entry: &Entry| phase != Phase::Before && entry.row.step <= layout.stage.seen;
    entries.retain(|entry| is_reached(entry) || has_seen(entry));
    let reached = entries.partition_point(is_reached);
    let mut y = area.y;
    for index in window(&entries, reached, area.height) {
        let entry = entries[index];
        let own = Rect { y, height: entry.height, ..area };
        y += entry.height;
        let mut shapes = outages(layout, entry, own);
        if entry.is_gap {
            shapes.extend(layout.gap_shapes(entry.row, own));
        } else {
            let time = (phase == Phase::Whole).then(|| exact_clock(entry.row.at as i64));
            shapes.push(layout.number(entry.row, layout.above_caption(entry.row, own), time));
            shapes.extend(parting(layout, entry.row, own));
            shapes.extend(layout.row_shapes(entry.row, own));
            canvas.scene.hotspots.push(hotspot(layout, entry.row, own));
        }
        for mut shape in shapes {
            shape.pose.opacity = if index < reached { 1.0 } else { AHEAD };
            canvas.add(shape);
        }
        if index + 1 == reached && phase != Phase::Whole {
            canvas.add(highlight(own));
            let (arrow_y, lookup_y) = layout.arrow_heights(
                if entry.is_gap { own } else { layout.above_caption(entry.row, own) }.bottom(),
            );
            canvas.arrow_y = Some(arrow_y);
            canvas.lookup_y = Some(lookup_y);
        }
    }
}

fn lifelines(canvas: &mut Canvas, area: Rect) {
    let layout = canvas.layout;
    let pad = layout.metrics.pad;
    for (index, column) in layout.columns.iter().enumerate() {
        let top = Point::new(layout.lifeline(Some(column.machines[0])), area.y - pad);
        let line = Part::path("life", format!("M0 0V{}", Number(area.height + pad)));
        canvas.add(Shape::new(format!("lifeline {index}"), Layer::Lifelines, top).with(line));
    }
}

/// Marks the lifeline of each machine that is down or paused. A row's upper half shows it as it
/// was, and its lower half as it is.
fn outages(layout: &Layout, entry: Entry, area: Rect) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let halves = [entry.previous, if entry.is_gap { entry.previous } else { Some(entry.row) }];
    for (half, row) in halves.into_iter().enumerate() {
        for &(machine, status) in row.iter().flat_map(|row| &row.stopped) {
            if layout.columns[layout.column_of(Some(machine))].machines[0] != machine {
                continue;
            }
            let top = Point::new(
                layout.lifeline(Some(machine)),
                area.y + area.height * half as f32 / 2.0,
            );
            let class = if status == Status::Down { "life down" } else { "life paused" };
            let part = if entry.is_gap { "gap" } else { "own" };
            let key = format!("row {}/{part} outage {machine} {half}", entry.row.step);
            let line = Part::path(class, format!("M0 0V{}", Number(area.height / 2.0)));
            shapes.push(Shape::new(key, Layer::Lifelines, top).with(line));
        }
    }
    shapes
}

/// Marks the first row that differs from the variant beside it.
fn parting(layout: &Layout, row: &Row, area: Rect) -> Option<Shape> {
    (layout.stage.outline.parting == Some(row.step)).then(|| {
        Shape::new("parting", Layer::Lifelines, Point::new(area.x, area.y))
            .with(Part::path("parting", format!("M0 0H{}", Number(area.width))))
    })
}

/// The band is stretched and not redrawn, so that it glides between rows of different heights.
fn highlight(area: Rect) -> Shape {
    let band = Part::rect("current", Rect::new(0.0, 0.0, area.width, 100.0), 0.0);
    let shape = Shape::new("current", Layer::Backdrop, Point::new(area.x, area.y)).with(band);
    Shape { pose: Pose { scale_y: area.height / 100.0, ..shape.pose }, ..shape }
}

fn hotspot(layout: &Layout, row: &Row, rect: Rect) -> Hotspot {
    let step = (row.step + 1).to_string();
    let entity = row.entity.as_ref().filter(|_| layout.stage.outline.entities > 1);
    let label = entity
        .map_or_else(|| row.label.clone(), |entity| format!("{} {}", entity.label, row.label));
    let label = layout.stage.words.fill("stage.step", &[("step", &step), ("label", &label)]);
    Hotspot { rect, label, target: Target::Step(row.step) }
}
