//! Finds each task a place on a dial. The tasks of a bucket line up from its outer edge. One that
//! has no room there stands as near as it can, tied to its bucket by a line.

use halfwheel_view::timer::Place;

use super::chip::{self, Chip, Spot};
use super::drawing::{Drawing, ORIGIN, is_clear, text_box};
use crate::geometry::{Point, Rect};
use crate::scene::{Layer, Part, Shape};

/// With more tasks than this, one that does not fit near its bucket is only counted.
const HANDFUL: usize = 8;

/// The rings of buckets between a dial's hub and its rim.
#[derive(Clone, Copy)]
pub struct Rings {
    pub centre: Point,
    pub hub: f32,
    pub rim: f32,
    /// The radius of the whole dial, with its numbers.
    pub edge: f32,
    pub levels: u32,
}

impl Rings {
    /// The inner and the outer radius of a level. The innermost is the widest, since its buckets
    /// are the narrowest.
    pub fn bounds(self, level: u32) -> (f32, f32) {
        let width = (self.rim - self.hub) / (self.levels as f32 + 0.4);
        let outer = self.hub + width * (level as f32 + 1.4);
        (if level == 0 { self.hub } else { outer - width }, outer)
    }

    pub fn point(self, radius: f32, turns: f32) -> Point {
        Point::polar(radius, turns).offset(self.centre.x, self.centre.y)
    }
}

struct Arrangement<'a> {
    drawing: &'a Drawing<'a>,
    rings: Rings,
    scale: f32,
    taken: Vec<Rect>,
    shapes: Vec<Shape>,
    /// How many tasks stand outside their bucket.
    displaced: u32,
    hidden: u32,
}

/// Draws the chips as large as lets each stand in its bucket, and adds their room to `taken`.
pub fn shapes(drawing: &Drawing, rings: Rings, taken: &mut Vec<Rect>) -> Vec<Shape> {
    let chips = chip::all(drawing);
    let (inner, outer) = rings.bounds(rings.levels - 1);
    let height = chip::height(drawing);
    let largest = ((rings.rim - rings.hub) / 2.7).min((outer - inner) / 1.45) / height;
    let mut scale = largest.clamp(1.0, 2.0);
    loop {
        let mut arrangement = Arrangement {
            drawing,
            rings,
            scale,
            taken: taken.clone(),
            shapes: Vec::new(),
            displaced: 0,
            hidden: 0,
        };
        for chip in &chips {
            arrangement.add(chip);
        }
        if arrangement.displaced + arrangement.hidden == 0 || scale == 1.0 {
            arrangement.count_hidden();
            *taken = arrangement.taken;
            return arrangement.shapes;
        }
        scale = (scale * 0.85).max(1.0);
    }
}

impl Arrangement<'_> {
    fn add(&mut self, chip: &Chip) {
        let Place::Bucket { level, bucket, .. } = chip.task.place else { return };
        let timer = self.drawing.timer;
        let rings = self.rings;
        let turns = bucket as f32 / timer.buckets as f32;
        let (inner, outer) = rings.bounds(level);
        let height = chip.body.height * self.scale;
        let first = (outer - 0.6 * height).max((inner + outer) / 2.0);
        let last = (inner + 0.4 * height).min(first);
        let steps = ((first - last) / 2.0) as u32;
        let mut in_bucket = (0..=steps).map(|step| rings.point(first - 2.0 * step as f32, turns));
        let mut spot = in_bucket.find_map(|at| self.take(chip, at, turns));
        if spot.is_none() {
            let home = rings.point(first, turns);
            let reach = if timer.tasks.len() <= HANDFUL { 2.0 * rings.rim } else { 2.0 * height };
            spot =
                points_around(home, reach, height / 5.0).find_map(|at| self.take(chip, at, turns));
            let end = if rings.levels == 1 { rings.point(outer, turns) } else { home };
            self.displaced += 1;
            self.shapes.extend(spot.as_ref().map(|spot| tie(self.drawing, chip, spot.at, end)));
        }
        match spot {
            Some(spot) => self.shapes.extend(chip.shapes(self.drawing, &spot)),
            None => self.hidden += 1,
        }
    }

    /// Takes the room for a chip and its badge at a point, if both fit there.
    fn take(&mut self, chip: &Chip, at: Point, turns: f32) -> Option<Spot> {
        let Self { rings, scale, .. } = *self;
        let room = |body: Rect, at| Rect::around(at, body.width * scale, body.height * scale);
        let fits_within = |rect: Rect, radius: f32| {
            let reach = rect.centre().distance(rings.centre) + rect.width * 0.4;
            reach <= radius && is_clear(rect, &self.taken)
        };
        // A badge that can shrink no further may stand on the rim.
        let limit =
            if scale == 1.0 { rings.edge - 0.1 * chip.body.height } else { rings.rim + 2.0 };
        let fits = |rect: Rect| fits_within(rect, limit.min(rings.edge + 2.0 - 0.1 * rect.width));
        let body = room(chip.body, at);
        if !fits_within(body, rings.rim + 2.0) {
            return None;
        }
        let mut badge_offset = ORIGIN;
        if let Some(badge) = chip.badge_body() {
            // The badge is first tried on the side from which the pointer comes.
            let offsets = [-0.25, 0.25, -0.125, 0.125, 0.5]
                .map(|side| beside(chip.body, badge, turns + side));
            let mut offsets = offsets.iter().map(|to| Point::new(to.x * scale, to.y * scale));
            badge_offset = offsets.find(|to| fits(room(badge, at.offset(to.x, to.y))))?;
            self.taken.push(room(badge, at.offset(badge_offset.x, badge_offset.y)));
        }
        self.taken.push(body.inset(-0.5));
        let to = rings.point(rings.rim + 0.3 * body.height, turns);
        Some(Spot { at, scale, badge_offset, from: vec![rings.centre], to })
    }

    /// Says how many tasks found no room, in a corner outside the dial.
    fn count_hidden(&mut self) {
        if self.hidden == 0 {
            return;
        }
        let Self { drawing, rings, .. } = *self;
        let text = format!("+{}", self.hidden);
        let size = drawing.text_size;
        let room = text_box(&text, ORIGIN, size);
        let radius = rings.edge;
        let at = rings.centre.offset(radius - room.width / 2.0, room.height / 2.0 - radius);
        if is_clear(text_box(&text, at, size), &self.taken) {
            self.taken.push(text_box(&text, at, size));
            self.shapes.push(drawing.label("hidden", "soft", at, size, &text));
        }
    }
}

/// Points in ever wider circles around a point.
fn points_around(middle: Point, reach: f32, spacing: f32) -> impl Iterator<Item = Point> {
    (1..(reach / spacing) as u32).flat_map(move |circle| {
        let count = (6 * circle).min(48);
        (0..count).map(move |index| {
            let point = Point::polar(circle as f32 * spacing, index as f32 / count as f32);
            middle.offset(point.x, point.y)
        })
    })
}

/// How far in a direction a badge must be from the middle of its chip for both to be read.
fn beside(chip: Rect, badge: Rect, turns: f32) -> Point {
    let direction = Point::polar(1.0, turns);
    let across = ((chip.width + badge.width) / 2.0 - 2.0) / direction.x.abs();
    let down = ((chip.height + badge.height) / 2.0 - 1.5) / direction.y.abs();
    Point::polar(across.min(down), turns)
}

fn tie(drawing: &Drawing, chip: &Chip, from: Point, to: Point) -> Shape {
    let line = drawing
        .shape(&format!("tie/{}", chip.name), Layer::Pointers, ORIGIN)
        .with(Part::path("tie", format!("M{from}L{to}")))
        .with(Part::circle("knot", to, 2.0));
    Shape { entity: Some(chip.task.entity.id), ..line }
}
