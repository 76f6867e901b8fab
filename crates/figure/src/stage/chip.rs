//! An item as a chip in its order's colour, and the small marks that go with one.

use halfwheel_view::head::Item;
use halfwheel_view::state::Tone;

use super::layout::Metrics;
use crate::geometry::{Number, Point, Rect};
use crate::scene::{Change, Entrance, Layer, Part, Shape, bold_width_of, fit_bold, width_of};

const MAX_TEXT_EMS: f32 = 6.0;
const MAX_BADGE_EMS: f32 = 3.0;
/// How much of a badge lies over its chip, in ems.
const BADGE_OVERLAP: f32 = 0.45;

/// A chip's width if it may be as wide as `room`.
pub fn width(item: &Item, metrics: Metrics, room: f32) -> f32 {
    let text = bold_width_of(&item.text, metrics.em).min(MAX_TEXT_EMS * metrics.em);
    (text + 0.5 * metrics.em).min(room).max(metrics.chip).round()
}

pub fn class(tone: Tone) -> &'static str {
    ["item solid", "item tentative", "item spent", "item void", "item alert"][tone as usize]
}

pub fn chip(item: &Item, at: Point, width: f32, metrics: Metrics) -> Shape {
    let Metrics { em, chip, .. } = metrics;
    let size = if width_of(&item.text, em) < em { (1.15 * em).round() } else { em };
    let mut shape = Shape::new(&item.key, Layer::Items, at)
        .with(Part::rect("face", Rect::around(Point::default(), width, chip), 0.28 * chip))
        .with(Part::text(
            "letter",
            Point::default(),
            size,
            fit_bold(&item.text, size, width - 2.0),
        ));
    if item.tone == Tone::Void {
        let corner = Point::new(width / 2.0 - 3.0, 3.0 - chip / 2.0);
        let opposite = Point::new(-corner.x, -corner.y);
        shape.parts.push(Part::path("strike", format!("M{opposite}L{corner}")));
    }
    shape.class = class(item.tone);
    shape.entity = item.entity.as_ref().map(|entity| entity.id);
    shape.entrance = Entrance::Pop;
    shape
}

/// How far an item's badge reaches beyond its chip.
pub fn overhang(item: &Item, em: f32) -> f32 {
    let width =
        |text: &String| (bold_width_of(text, em).min(MAX_BADGE_EMS * em) + 0.25 * em).max(1.2 * em);
    item.badge.as_ref().map_or(0.0, |text| width(text) - BADGE_OVERLAP * em)
}

/// The badge or the padlock at a chip's upper right corner.
pub fn mark(item: &Item, corner: Point, em: f32) -> Option<Shape> {
    let entity = item.entity.as_ref().map(|entity| entity.id);
    if item.is_locked {
        return Some(padlock(format!("{}/lock", item.key), corner, em));
    }
    let text = fit_bold(item.badge.as_ref()?, em, MAX_BADGE_EMS * em);
    let height = 1.2 * em;
    let width = overhang(item, em) + BADGE_OVERLAP * em;
    let at = corner.offset(width / 2.0 - BADGE_OVERLAP * em, 0.0);
    let shape = Shape::new(format!("{}/badge", item.key), Layer::Badges, at)
        .with(Part::rect("face", Rect::around(Point::default(), width, height), height / 2.0))
        .with(Part::text("", Point::default(), em, text));
    Some(Shape { class: "badge", entity, change: Change::Flip, ..shape })
}

pub fn padlock(key: String, at: Point, em: f32) -> Shape {
    let radius = Number(0.25 * em);
    let start = Point::new(-0.25 * em, -0.1 * em);
    let shackle = format!(
        "M{start}v-{0}a{radius} {radius} 0 0 1 {1} 0v{0}",
        Number(0.2 * em),
        Number(0.5 * em)
    );
    let shape = Shape::new(key, Layer::Badges, at)
        .with(Part::path("shackle", shackle))
        .with(Part::rect("body", Rect::new(-0.45 * em, -0.15 * em, 0.9 * em, 0.7 * em), 2.0));
    Shape { class: "padlock", entrance: Entrance::Pop, ..shape }
}

/// A lightning bolt, about an em high, centred on a point.
pub fn bolt(at: Point, em: f32) -> Part {
    let corners =
        [(0.12, -0.6), (-0.4, 0.14), (-0.06, 0.14), (-0.14, 0.6), (0.4, -0.16), (0.06, -0.16)];
    let corners = corners.map(|(x, y)| at.offset(x * em, y * em).to_string());
    Part::path("bolt", format!("M{}z", corners.join("L")))
}

/// A database's outline, with the near edge of its top.
pub fn cylinder(rect: Rect, rim: f32) -> [String; 2] {
    let radii = Point::new(rect.width / 2.0, rim);
    let left = Point::new(rect.x, rect.y + rim);
    let width = Number(rect.width);
    let side = Number(rect.height - 2.0 * rim);
    let top = format!("M{left}a{radii} 0 0 1 {width} 0");
    [format!("{top}v{side}a{radii} 0 0 1 -{width} 0z"), format!("{top}a{radii} 0 0 1 -{width} 0z")]
}
