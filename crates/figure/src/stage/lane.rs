//! Items in a line or in a list, with their cursors and notes. Each function returns how many items
//! found no room.

use std::ops::Range;

use halfwheel_view::head::{Item, Lane, Note};
use halfwheel_view::state::Tone;

use super::canvas::Canvas;
use super::chip;
use super::layout::Metrics;
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Anchor, Change, Layer, Part, Shape, Timed, fit, fit_in_two, readout, width_of};

/// A narrower lane has no room for its name, and a narrower note is not worth showing.
const MIN_NAMED_EMS: f32 = 9.0;
const MIN_NOTE_EMS: f32 = 3.5;

/// How far before its item a cursor stands, in ems.
const CURSOR_CLEARANCE: f32 = 0.27;

fn gap_between(items: &[Item], em: f32) -> f32 {
    items.iter().map(|item| chip::overhang(item, em) + 0.3 * em).fold(0.54 * em, f32::max)
}

fn count(lane: &Lane) -> u64 {
    lane.items.len() as u64 + lane.unlisted
}

/// The items that show when there is room for only some.
fn window(lane: &Lane, room: usize) -> Range<usize> {
    let shown = lane.items.len().min(room.max(1));
    if lane.is_log { lane.items.len() - shown..lane.items.len() } else { 0..shown }
}

pub fn lanes(canvas: &mut Canvas, lanes: &[Lane], area: Rect) -> u64 {
    let metrics = canvas.layout.metrics;
    let Metrics { em, line, .. } = metrics;
    let room = ((area.height / metrics.lane()) as usize).max(1);
    let mut shown: Vec<_> = lanes.iter().enumerate().collect();
    while shown.len() > room {
        let empty = shown.iter().rposition(|(_, lane)| lane.items.is_empty());
        let is_spent = |lane: &Lane| lane.items.iter().all(|item| item.tone == Tone::Spent);
        let spent = shown.iter().position(|(_, lane)| is_spent(lane));
        shown.remove(empty.or(spent).unwrap_or(shown.len() - 1));
    }
    let names = shown.iter().filter_map(|(_, lane)| lane.name.as_ref());
    let longest = names.map(|name| width_of(name, em) + 0.5 * em).fold(0.0, f32::max);
    let indent = if area.width < MIN_NAMED_EMS * em { 0.0 } else { longest.min(0.45 * area.width) };
    let height = (area.height / shown.len().max(1) as f32).min(metrics.lane() + line);
    let mut drawn = 0;
    for (place, (index, lane)) in shown.into_iter().enumerate() {
        let y = area.y + place as f32 * height;
        let key = lane.name.clone().unwrap_or_else(|| index.to_string());
        if let Some(name) = lane.name.as_ref().filter(|_| indent > 0.0) {
            let at = Point::new(area.x, y + metrics.lane() - metrics.chip / 2.0 - 2.0);
            let text = Part::text("aside", Point::default(), em, fit(name, em, indent - 0.4 * em));
            let shape = Shape::new(format!("lane {key}"), Layer::Labels, at);
            canvas.add(shape.with(text.anchored(Anchor::Start)));
        }
        drawn +=
            strip(canvas, lane, &key, Rect::new(area.x + indent, y, area.width - indent, height));
    }
    lanes.iter().map(count).sum::<u64>() - drawn
}

/// Rows stand one under another with their notes if all of them fit, and otherwise in lines.
pub fn rows(canvas: &mut Canvas, lane: &Lane, area: Rect) -> u64 {
    let metrics = canvas.layout.metrics;
    let em = metrics.em;
    let width = chip_width(&lane.items, metrics, area.width);
    let gap = gap_between(&lane.items, em);
    let note_room = area.width - width - gap;
    let longest = longest_note(canvas, &lane.items);
    let lines = (area.height / metrics.lane()) as usize;
    let is_list = longest > 0.0
        && lane.items.len() <= lines
        && note_room >= longest.min(MIN_NOTE_EMS * em * 1.5);
    if is_list {
        for (index, item) in lane.items.iter().enumerate() {
            let at = place(area, metrics, width, 0.0, index);
            draw_item(canvas, item, at, width);
            draw_note(canvas, item, at.offset(width / 2.0 + gap, 0.0), Anchor::Start, note_room);
        }
        return lane.unlisted;
    }
    let pitch = width + gap;
    let across = (((area.width + 0.2 * em) / pitch) as usize).max(1);
    if lane.items.len() <= across || lines < 2 {
        return count(lane) - strip(canvas, lane, "", area);
    }
    let shown = &lane.items[window(lane, across * lines)];
    for (index, item) in shown.iter().enumerate() {
        let at = place(area, metrics, width, (index % across) as f32 * pitch, index / across);
        draw_item(canvas, item, at, width);
    }
    count(lane) - shown.len() as u64
}

/// The centre of a chip that is `left` into a line.
fn place(area: Rect, metrics: Metrics, width: f32, left: f32, line: usize) -> Point {
    let bottom = area.y + (line + 1) as f32 * metrics.lane() - 2.0;
    Point::new(area.x + left + width / 2.0, bottom - metrics.chip / 2.0)
}

fn chip_width(items: &[Item], metrics: Metrics, room: f32) -> f32 {
    items.iter().map(|item| chip::width(item, metrics, room)).fold(metrics.chip, f32::max)
}

/// Draws one line of chips, and returns how many. Cursors' names, or else notes, go under them if
/// there is room.
fn strip(canvas: &mut Canvas, lane: &Lane, key: &str, area: Rect) -> u64 {
    let metrics = canvas.layout.metrics;
    let Metrics { em, line, .. } = metrics;
    let has_underline = area.height >= metrics.lane() + 0.85 * line;
    let gap = gap_between(&lane.items, em);
    let lead = if lane.cursors.is_empty() { 0.0 } else { CURSOR_CLEARANCE * em + 1.0 };
    let width = chip_width(&lane.items, metrics, area.width - 2.0 * lead);
    let noted = longest_note(canvas, &lane.items).min(area.width).max(width);
    let has_notes = has_underline
        && lane.cursors.is_empty()
        && (noted + gap) * lane.items.len() as f32 <= area.width + gap;
    let slot = if has_notes { noted } else { width };
    let pitch = slot + gap;
    let shown = window(lane, ((area.width - lead + 0.3 * em) / pitch) as usize);
    let first = place(area, metrics, slot, lead, 0);
    let under = first.y + metrics.chip / 2.0 + line / 2.0 + 2.0;
    for (index, item) in lane.items[shown.clone()].iter().enumerate() {
        let at = first.offset(index as f32 * pitch, 0.0);
        draw_item(canvas, item, at, width);
        if has_notes {
            draw_note(canvas, item, Point::new(at.x, under), Anchor::Middle, slot);
        }
    }

    let mut cursors = Vec::new();
    for (name, index) in lane.cursors.iter().filter(|_| !lane.items.is_empty()) {
        let index = (*index as usize).clamp(shown.start, shown.end) - shown.start;
        let x = (area.x + lead - CURSOR_CLEARANCE * em + index as f32 * pitch).min(area.right());
        let reach = Number(metrics.chip / 2.0);
        let mark =
            Shape::new(format!("cursor {key} {name}"), Layer::Pointers, Point::new(x, first.y))
                .with(Part::path("cursor", format!("M0-{reach}V{reach}l-2.5 3h5L0 {reach}")));
        canvas.add(mark);
        cursors.push((name, x));
    }
    if has_underline {
        name_cursors(canvas, cursors, key, Rect { y: under, ..area });
    }
    shown.len() as u64
}

/// Puts each name as near its cursor as the others and the edges allow.
fn name_cursors(canvas: &mut Canvas, mut cursors: Vec<(&String, f32)>, key: &str, line: Rect) {
    let em = canvas.layout.metrics.em;
    let width = |name: &str| width_of(name, em) + 0.4 * em;
    while cursors.iter().map(|(name, _)| width(name)).sum::<f32>() > line.width + 0.4 * em {
        cursors.pop();
    }
    cursors.sort_by(|one, other| one.1.total_cmp(&other.1));
    let mut to_come: f32 = cursors.iter().map(|(name, _)| width(name)).sum();
    let mut taken = line.x;
    for (name, x) in cursors {
        let left = (x - width_of(name, em) / 2.0).min(line.right() + 0.4 * em - to_come).max(taken);
        taken = left + width(name);
        to_come -= width(name);
        let text = Part::text("cursor-name", Point::default(), em, name).anchored(Anchor::Start);
        let at = Point::new(left, line.y);
        canvas.add(Shape::new(format!("cursor {key} {name}/name"), Layer::Labels, at).with(text));
    }
}

fn draw_item(canvas: &mut Canvas, item: &Item, at: Point, width: f32) {
    let metrics = canvas.layout.metrics;
    canvas.add(chip::chip(item, at, width, metrics));
    let corner = at.offset(width / 2.0, 0.25 * metrics.em - metrics.chip / 2.0);
    if let Some(mark) = chip::mark(item, corner, metrics.em) {
        canvas.add(mark);
    }
}

fn note_text(canvas: &Canvas, item: &Item) -> String {
    match &item.note {
        Note::None => String::new(),
        Note::Text(text) => text.clone(),
        Note::EndsAt(at) => readout(*at, 0, canvas.now, canvas.layout.stage.words),
    }
}

/// A time left changes as it runs out, so it always counts as one of the longest that it can be.
fn longest_note(canvas: &Canvas, items: &[Item]) -> f32 {
    let em = canvas.layout.metrics.em;
    let width = |item: &Item| match item.note {
        Note::EndsAt(_) => MIN_NOTE_EMS * em,
        _ => width_of(&note_text(canvas, item), em),
    };
    items.iter().map(width).fold(0.0, f32::max)
}

fn draw_note(canvas: &mut Canvas, item: &Item, at: Point, anchor: Anchor, room: f32) {
    let em = canvas.layout.metrics.em;
    let (class, timed) = match item.note {
        Note::None => return,
        Note::Text(_) => ("value", None),
        Note::EndsAt(ends_at) => ("readout", Some(Timed::Readout { ends_at, span: 0 })),
    };
    let text = note_text(canvas, item);
    // Beside its chip a note has room for two lines.
    let is_beside = anchor == Anchor::Start && timed.is_none();
    let lines = if is_beside { fit_in_two(&text, em, room) } else { vec![fit(&text, em, room)] };
    let mut shape = Shape::new(format!("{}/note", item.key), Layer::Badges, at);
    for (index, line) in lines.iter().enumerate() {
        let y = (index as f32 - (lines.len() - 1) as f32 / 2.0) * 1.15 * em;
        shape.parts.push(Part::text(class, Point::new(0.0, y), em, line).anchored(anchor));
    }
    canvas.add(Shape { timed, change: Change::Flip, ..shape });
}
