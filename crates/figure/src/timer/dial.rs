//! A wheel as a dial: bucket numbers on the rim, and one ring of buckets for each level, the finest
//! innermost.

use std::f32::consts::TAU;
use std::fmt::Write;

use halfwheel_text::exact_clock;
use halfwheel_view::timer::Structure;

use super::bucket_numbers::{BucketNumbers, stride};
use super::dial_chips::{self, Rings};
use super::drawing::{Drawing, ORIGIN, is_clear, text_box};
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Change, Layer, Part, PointerTrack, Shape};

/// A heat map with more levels than this has shapes only for the cells that hold tasks.
const MAX_LEVELS_KEPT: usize = 3;
/// Lines between buckets are left out where they would be closer than this, in pixels.
const MIN_LINE_SPACING: f32 = 7.0;

struct Dial<'a> {
    drawing: &'a Drawing<'a>,
    rings: Rings,
    number_size: f32,
    /// The angle of one bucket, in turns.
    pitch: f32,
    /// The room that text and chips have taken so far.
    taken: Vec<Rect>,
    shapes: Vec<Shape>,
}

pub fn shapes(drawing: &Drawing, area: Rect) -> Vec<Shape> {
    let em = drawing.text_size;
    let radius = area.width.min(area.height) / 2.0 - 2.0;
    let number_size = em.max(radius / 13.0);
    let has_hub_text = radius > 10.5 * em;
    let rings = Rings {
        centre: area.centre(),
        hub: if has_hub_text { 2.7 * number_size } else { radius * 0.07 },
        rim: radius - number_size * if radius > 6.0 * em { 1.75 } else { 1.3 },
        edge: radius,
        levels: drawing.timer.load.len() as u32,
    };
    let pitch = 1.0 / drawing.timer.buckets as f32;
    let mut dial =
        Dial { drawing, rings, number_size, pitch, taken: Vec::new(), shapes: Vec::new() };
    dial.shade();
    dial.add_face();
    if has_hub_text {
        dial.add_hub_text();
    }
    dial.add_numbers_and_chips();
    if drawing.timer.structure == Structure::Kafka {
        dial.add_hands();
    } else {
        dial.add_pointer();
    }
    if drawing.timer.is_heat_map() {
        dial.add_counts();
    }
    dial.shapes
}

impl Dial<'_> {
    fn shape(&self, name: &str, layer: Layer) -> Shape {
        self.drawing.shape(name, layer, self.rings.centre)
    }

    /// The middle of a cell of the load, in turns.
    fn cell_angle(&self, cell: usize) -> f32 {
        (cell as f32 + 0.5) / self.drawing.timer.load[0].len() as f32 - self.pitch / 2.0
    }

    /// Draws the floor, and on it the buckets that hold tasks.
    fn shade(&mut self) {
        let timer = self.drawing.timer;
        let floor = self
            .shape("floor", Layer::Dials)
            .with(Part::circle("rim", ORIGIN, self.rings.edge))
            .with(Part::circle("floor", ORIGIN, self.rings.rim));
        self.shapes.push(floor);
        for (level, cells) in (0..).zip(&timer.load) {
            let (inner, outer) = self.rings.bounds(level);
            let full = timer.full_load(level) as f32;
            // An emptied cell of a heat map stays, unseen, so that it can fade at its own time.
            let keeps_empty = timer.is_heat_map() && timer.load.len() <= MAX_LEVELS_KEPT;
            for (cell, &tasks) in cells.iter().enumerate() {
                if tasks == 0 && !keeps_empty {
                    continue;
                }
                let path = sector(inner, outer, self.cell_angle(cell), 1.0 / cells.len() as f32);
                let mut shape = self.shape(&format!("cell/{level}/{cell}"), Layer::Stores);
                if timer.is_heat_map() {
                    // The shading is never so strong as to hide the pointer, which has its colour.
                    let strength = 0.06 + 0.42 * tasks as f32 / full;
                    shape.pose.opacity = if tasks == 0 { 0.0 } else { strength };
                    shape.since = self.drawing.cell_since(cell);
                }
                let class = if timer.is_heat_map() { "heat" } else { "used" };
                self.shapes.push(shape.with(Part::path(class, path)));
            }
        }
    }

    fn add_face(&mut self) {
        let Rings { hub, rim, levels, .. } = self.rings;
        let buckets = self.drawing.timer.buckets;
        let step = stride(buckets, MIN_LINE_SPACING / (TAU * rim * self.pitch));
        let mut spokes = String::new();
        for bucket in (0..buckets).step_by(step as usize) {
            let edge = (bucket as f32 - 0.5) * self.pitch;
            let start = Point::polar(if levels == 1 { hub.max(rim * 0.3) } else { hub }, edge);
            let _ = write!(spokes, "M{start}L{}", Point::polar(rim, edge));
        }
        let mut face = self.shape("face", Layer::Labels).with(Part::path("grid", spokes));
        for level in 1..levels {
            face.parts.push(Part::circle("grid level", ORIGIN, self.rings.bounds(level).0));
        }
        self.shapes.push(face.with(Part::circle("hub", ORIGIN, hub)));
    }

    /// On a small dial, the number of an empty bucket gives way to a task.
    fn add_numbers_and_chips(&mut self) {
        let Self { rings, pitch, number_size: size, .. } = *self;
        let buckets = self.drawing.timer.buckets;
        let widest = text_box(&(buckets - 1).to_string(), ORIGIN, size).width;
        let middle = (rings.edge + rings.rim) / 2.0;
        let position = |bucket, width: f32| {
            let turns = bucket as f32 * pitch;
            let reach = Point::polar(width / 2.0, turns).x.abs();
            rings.point(middle.min(rings.edge - reach), turns)
        };
        let stride = stride(buckets, (widest + 0.75 * size) / (TAU * middle * pitch));
        let numbers = BucketNumbers { level: None, stride, size, position: &position };
        self.shapes.extend(numbers.of_occupied(self.drawing, &mut self.taken));
        self.shapes.extend(dial_chips::shapes(self.drawing, rings, &mut self.taken));
        self.shapes.extend(numbers.regular(self.drawing, &mut self.taken));
    }

    fn add_hub_text(&mut self) {
        let Drawing { timer, words, text_size, .. } = *self.drawing;
        let (name, value) = match timer.structure {
            Structure::Kafka => ("timer.hub-clock", exact_clock(timer.pointer_time() as i64)),
            _ => ("timer.hub-turn", words.duration(timer.bucket_span(1) as i64)),
        };
        let Rings { centre, hub, .. } = self.rings;
        let size = self.number_size;
        self.taken.push(Rect::around(centre, 1.7 * hub, 1.7 * hub));
        if text_box(&value, ORIGIN, text_size).width < 2.1 * hub {
            let value_size = size.min(2.1 * hub / text_box(&value, ORIGIN, 1.0).width);
            let above = centre.offset(0.0, -0.7 * size);
            let below = centre.offset(0.0, 0.6 * size);
            let name = words.get(name);
            self.shapes.push(self.drawing.label("hub-name", "soft", above, text_size, &name));
            let value = self.drawing.label("hub-value", "strong", below, value_size, &value);
            self.shapes.push(Shape {
                since: self.drawing.cell_since(0),
                change: Change::Flip,
                ..value
            });
        }
    }

    /// Adds a beam as wide as a bucket. Netty's has its needle on the leading edge, since it runs a
    /// bucket as it leaves it.
    fn add_pointer(&mut self) {
        let Rings { centre, hub, rim, .. } = self.rings;
        let is_netty = self.drawing.timer.structure == Structure::Netty;
        // A needle in the middle of a bucket stops short of the tasks there.
        let (angle, reach) =
            if is_netty { (self.pitch / 2.0, rim) } else { (0.0, hub + 0.4 * (rim - hub)) };
        let line = format!("M{}L{}", Point::polar(hub, angle), Point::polar(reach, angle));
        let pointer = self
            .drawing
            .pointer(centre, PointerTrack::Dial)
            .with(Part::path("beam", sector(hub, self.rings.edge, 0.0, self.pitch)))
            .with(Part::path("needle", line));
        self.shapes.push(pointer);
    }

    /// Marks the current bucket of each of Kafka's levels, and names the level there.
    fn add_hands(&mut self) {
        let size = self.drawing.text_size;
        for level in 0..self.rings.levels {
            let (inner, outer) = self.rings.bounds(level);
            let turns = self.drawing.timer.current_bucket(level) as f32 * self.pitch;
            let mut hand = self.shape(&format!("hand/{level}"), Layer::Pointers);
            hand.pose.angle = 360.0 * turns;
            hand.since = self.drawing.cell_since(0);
            self.shapes.push(hand.with(Part::path("beam", sector(inner, outer, 0.0, self.pitch))));
            if outer - inner > 1.5 * size {
                let at = self.rings.point((inner + outer) / 2.0, turns);
                let name = format!("L{level}");
                self.add_if_clear(&format!("level/{level}"), "level-name halo", at, &name, 0);
            }
        }
    }

    /// Writes the number of tasks in each cell of a heat map, on the levels where all would fit.
    fn add_counts(&mut self) {
        let Drawing { timer, text_size, .. } = *self.drawing;
        for (level, cells) in (0..).zip(&timer.load) {
            let most = cells.iter().max().unwrap_or(&0).to_string();
            let width = text_box(&most, ORIGIN, text_size).width.max(1.3 * text_size);
            let (inner, outer) = self.rings.bounds(level);
            let radius = outer - 0.7 * width;
            let filled = cells.iter().enumerate().filter(|(_, tasks)| **tasks > 0);
            let has_room = TAU * radius / cells.len() as f32 > 1.15 * width;
            if outer - inner > width && (has_room || filled.clone().count() <= 3) {
                for (cell, tasks) in filled {
                    let at = self.rings.point(radius, self.cell_angle(cell));
                    let name = format!("load/{level}/{cell}");
                    self.add_if_clear(&name, "", at, &tasks.to_string(), cell);
                }
            }
        }
    }

    /// Adds text that changes when a cell does.
    fn add_if_clear(
        &mut self,
        name: &str,
        class: &'static str,
        at: Point,
        text: &str,
        cell: usize,
    ) {
        let size = self.drawing.text_size;
        let room = text_box(text, at, size);
        if is_clear(room, &self.taken) {
            self.taken.push(room);
            let label = self.drawing.label(name, class, at, size, text);
            let since = self.drawing.cell_since(cell);
            self.shapes.push(Shape {
                layer: Layer::Pointers,
                since,
                change: Change::Flip,
                ..label
            });
        }
    }
}

/// The path of a slice of a ring. Each edge is two arcs, so that a slice may be the whole ring.
fn sector(inner: f32, outer: f32, middle: f32, width: f32) -> String {
    let from = middle - width / 2.0;
    let to = middle + width / 2.0;
    let edge = |radius: f32, sweep: u8, end: f32| {
        let arc = format!("A{0} {0} 0 0 {sweep} ", Number(radius));
        format!("{arc}{}{arc}{}", Point::polar(radius, middle), Point::polar(radius, end))
    };
    let start = Point::polar(outer, from);
    let corner = Point::polar(inner, to);
    format!("M{start}{}L{corner}{}Z", edge(outer, 1, to), edge(inner, 0, from))
}
