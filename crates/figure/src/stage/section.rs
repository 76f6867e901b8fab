//! One section of a machine: its box, its title and its content.

use std::f32::consts::TAU;
use std::fmt::Write;

use halfwheel_view::Millis;
use halfwheel_view::head::{Content, Counter, Section, Storage};
use halfwheel_view::state::Status;

use super::canvas::Canvas;
use super::layout::Metrics;
use super::{chip, lane};
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Anchor, Change, Layer, Part, Shape, Timed, fit, fit_in_two, readout, width_of};
use crate::timer::Drawing;

pub fn draw(canvas: &mut Canvas, section: &Section, status: Status, area: Rect) {
    let stage = canvas.layout.stage;
    let metrics = canvas.layout.metrics;
    let Metrics { em, pad, line, .. } = metrics;
    let title_height = match section.content {
        Content::Lines(_) if area.height < 2.0 * line => 0.0,
        Content::Lanes(_) | Content::Rows(_) if area.height < line + metrics.lane() => 0.0,
        _ => line,
    };
    let inside = Rect::new(
        area.x + pad,
        area.y + title_height,
        area.width - 2.0 * pad,
        area.height - title_height,
    );
    let hidden = match &section.content {
        Content::Timer(timer) => {
            let drawing = Drawing {
                timer,
                key: "timer",
                area,
                form: stage.wheel_form,
                text_size: em,
                words: stage.words,
                at: canvas.now,
            };
            for shape in drawing.shapes() {
                canvas.add(shape);
            }
            return;
        }
        Content::Counter(own) => return counter(canvas, own, area),
        Content::Countdown { ends_at, span } => {
            return countdown(canvas, section, *ends_at, *span, area);
        }
        Content::Lines(lines) => {
            text_lines(canvas, lines, inside);
            0
        }
        Content::Lanes(lanes) => lane::lanes(canvas, lanes, inside),
        Content::Rows(rows) => lane::rows(canvas, rows, inside),
    };
    canvas.add(background(section.storage, status, area, metrics));
    if title_height > 0.0 {
        title(canvas, section, hidden, Rect { y: area.y, height: line, ..inside });
    }
}

/// Memory is shaded, a disk is outlined, and what consumers cannot see is hatched.
fn background(storage: Storage, status: Status, area: Rect, metrics: Metrics) -> Shape {
    let own = Rect { x: 0.0, y: 0.0, ..area };
    let radius = 0.45 * metrics.em;
    let mut shape = Shape::new("box", Layer::Stores, Point::new(area.x, area.y))
        .with(Part::rect("floor", own, radius));
    shape.class = match (storage, status) {
        (Storage::Memory, Status::Down) => "section memory wiped",
        (Storage::Memory, _) => "section memory",
        (Storage::Hidden, _) => "section hidden-store",
        (Storage::Disk, _) => "section",
    };
    if storage == Storage::Hidden {
        shape.parts.push(Part::path("hatch", hatching(own.inset(2.0), 0.7 * metrics.em)));
    }
    shape
}

fn hatching(rect: Rect, pitch: f32) -> String {
    let mut path = String::new();
    let mut reach = pitch;
    while reach < rect.width + rect.height - pitch / 2.0 {
        let upper = Point::new(reach.min(rect.width), (reach - rect.width).max(0.0));
        let lower = Point::new((reach - rect.height).max(0.0), reach.min(rect.height));
        let _ = write!(path, "M{}L{}", upper.offset(rect.x, rect.y), lower.offset(rect.x, rect.y));
        reach += pitch;
    }
    path
}

fn best_title(section: &Section, em: f32, room: f32) -> Option<&String> {
    section.titles.iter().find(|title| width_of(title, em) <= room)
}

/// `hidden` items found no room, and are counted at the right.
fn title(canvas: &mut Canvas, section: &Section, hidden: u64, area: Rect) {
    let em = canvas.layout.metrics.em;
    let y = area.centre().y + 1.0;
    let mut room = area.width;
    if hidden > 0 {
        let text = format!("+{hidden}");
        room -= width_of(&text, em) + 0.3 * em;
        let count = Shape::new("more", Layer::Labels, Point::new(area.right(), y))
            .with(Part::text("aside", Point::default(), em, text).anchored(Anchor::End));
        canvas.add(Shape { change: Change::Flip, ..count });
    }
    let mut shape = Shape::new("title", Layer::Labels, Point::new(area.x, y));
    let mut left = 0.0;
    if section.storage == Storage::Hidden && best_title(section, em, room - 1.4 * em).is_some() {
        shape.parts.push(Part::path("icon", crossed_eye(em)));
        left = 1.4 * em;
    }
    let shortest = section.titles.last().map(|title| fit(title, em, room)).unwrap_or_default();
    let text = best_title(section, em, room - left).cloned().unwrap_or(shortest);
    if room >= 2.0 * em {
        let text = Part::text("aside", Point::new(left, 0.0), em, text);
        canvas.add(shape.with(text.anchored(Anchor::Start)));
    }
}

fn crossed_eye(em: f32) -> String {
    let at = |x: f32, y: f32| Point::new(x * em, y * em);
    let radius = Number(0.14 * em);
    format!(
        "M0 0Q{} {}Q{} 0 0M{}a{radius} {radius} 0 1 0 0.01 0M{}L{}",
        at(0.55, -0.7),
        at(1.1, 0.0),
        at(0.55, 0.7),
        at(0.55, -0.14),
        at(0.1, 0.45),
        at(1.0, -0.45)
    )
}

fn text_lines(canvas: &mut Canvas, lines: &[String], area: Rect) {
    let Metrics { em, line, .. } = canvas.layout.metrics;
    let room = (area.height / line) as usize;
    let broken = lines.iter().flat_map(|whole| {
        let class = if whole.ends_with("ERROR") { "harm" } else { "value" };
        let parts = if room < 2 {
            vec![fit(whole, em, area.width)]
        } else {
            fit_in_two(whole, em, area.width)
        };
        parts.into_iter().map(move |text| (class, text))
    });
    for (index, (class, text)) in broken.take(room).enumerate() {
        let at = Point::new(area.x, area.y + (index as f32 + 0.5) * line);
        let text = Part::text(class, Point::default(), em, text);
        let shape = Shape::new(format!("line {index}"), Layer::Badges, at);
        canvas.add(Shape { change: Change::Flip, ..shape.with(text.anchored(Anchor::Start)) });
    }
}

/// A ring that drains, with the time left beside it.
fn countdown(canvas: &mut Canvas, section: &Section, ends_at: Millis, span: Millis, area: Rect) {
    let Metrics { em, pad, .. } = canvas.layout.metrics;
    let words = canvas.layout.stage.words;
    let now = canvas.now;
    let radius = (area.height / 2.0 - 3.0).min(0.65 * em);
    let centre = Point::new(area.x + pad + radius, area.centre().y);
    let track = Part::circle("track", Point::default(), radius);
    canvas.add(Shape::new("track", Layer::Stores, centre).with(track));
    let timed = Timed::Drain { ends_at, span, length: TAU * radius };
    let ring =
        Shape::new("ring", Layer::Pointers, centre).with(Part::Ring { class: "drain", radius });
    canvas.add(Shape { timed: Some(timed), pose: timed.pose(ring.pose, now), ..ring });

    let text_left = centre.x + radius + pad + 1.0;
    let right = Point::new(area.right() - pad, centre.y);
    let longest = width_of(&readout(span.min(120_000), 0, 0, words), em).max(2.6 * em);
    let room = right.x - text_left - longest - pad;
    if room > -pad {
        let text = Part::text("readout", Point::default(), em, readout(ends_at, span, now, words));
        let reading = Shape::new("left", Layer::Labels, right).with(text.anchored(Anchor::End));
        canvas.add(Shape {
            timed: Some(Timed::Readout { ends_at, span }),
            change: Change::Flip,
            ..reading
        });
    }
    if let Some(title) = best_title(section, em, room - 0.6 * em) {
        let text = Part::text("aside", Point::default(), em, title).anchored(Anchor::Start);
        canvas.add(Shape::new("title", Layer::Labels, Point::new(text_left, centre.y)).with(text));
    }
}

/// A write that is not committed stands beside the number, under the row's lock.
fn counter(canvas: &mut Canvas, counter: &Counter, area: Rect) {
    let Metrics { em, line, .. } = canvas.layout.metrics;
    let reserved = counter.reserved.as_ref().filter(|_| area.height >= 1.6 * em + 2.0 * line);
    let captions =
        if area.height < 1.5 * em + line { 0.0 } else { 1.0 + f32::from(reserved.is_some()) };
    let value = counter.value.to_string();
    let pending = counter.pending.map(|pending| format!("→{pending}"));
    let pending =
        pending.filter(|text| width_of(&value, em) + width_of(text, em) + em < area.width);
    let beside = pending.as_ref().map_or(0.0, |text| width_of(text, em) + 0.6 * em);
    let widest =
        (area.width - 2.0 * beside).max((area.width - beside) * 0.6) / width_of(&value, 1.2);
    let size = (area.height - captions * line).min(2.8 * em).min(widest).max(em).floor();
    let top = area.y + (area.height - 1.1 * size - captions * line) / 2.0;
    let half = width_of(&value, 1.2 * size) / 2.0;
    let x = area.centre().x.min(area.right() - beside - half);
    let at = Point::new(x, top + 0.55 * size);
    let number = Part::text("count", Point::default(), size, value);
    canvas
        .add(Shape { change: Change::Flip, ..Shape::new("count", Layer::Labels, at).with(number) });
    if let Some(text) = pending {
        let at = Point::new(x + half + 0.3 * em, at.y);
        let text = Part::text("pending", Point::default(), em, text).anchored(Anchor::Start);
        canvas.add(Shape::new("pending", Layer::Labels, at).with(text));
    }
    if counter.pending.is_some() {
        let at = Point::new((x - half - 0.7 * em).max(area.x + 0.5 * em), at.y);
        canvas.add(chip::padlock("lock".into(), at, em));
    }
    let lines = [("aside", Some(&counter.caption)), ("pending", reserved)];
    for (index, (class, text)) in lines.into_iter().enumerate().take(captions as usize) {
        let at = Point::new(area.centre().x, top + 1.1 * size + (index as f32 + 0.5) * line);
        let text = fit(text.map_or("", String::as_str), em, area.width);
        let caption = Shape::new(format!("caption {index}"), Layer::Labels, at);
        let text = Part::text(class, Point::default(), em, text);
        canvas.add(Shape { change: Change::Flip, ..caption.with(text) });
    }
}
