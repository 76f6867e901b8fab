//! A task as a chip in its order's colour, and its `remainingRounds` as a badge. Both are drawn at
//! the smallest size and then scaled, so that they keep their look as they move.

use halfwheel_view::timer::{Place, Task};

use super::drawing::{Drawing, ORIGIN, text_box};
use crate::geometry::{Point, Rect};
use crate::scene::{Change, Entrance, Exit, Layer, Part, Shape, fit};

pub struct Chip<'a> {
    pub task: &'a Task,
    /// Identifies the task among the timer's, even if its order has another there.
    pub name: String,
    label: String,
    /// The chip's box around the origin, before scaling.
    pub body: Rect,
    badge: Option<Badge>,
}

struct Badge {
    text: String,
    body: Rect,
    bucket: u32,
}

/// Where a chip stands, and how it comes and goes.
pub struct Spot {
    pub at: Point,
    pub scale: f32,
    /// The middle of the badge, counted from the middle of the chip.
    pub badge_offset: Point,
    pub from: Vec<Point>,
    pub to: Point,
}

/// The height of a chip before scaling.
pub fn height(drawing: &Drawing) -> f32 {
    drawing.text_size * 1.4
}

pub fn all<'a>(drawing: &Drawing<'a>) -> Vec<Chip<'a>> {
    let Drawing { timer, text_size: size, .. } = *drawing;
    let body = |text: &str, height: f32| {
        Rect::around(ORIGIN, height.max(text_box(text, ORIGIN, size).width + 2.0), height)
    };
    let chip = |(index, task): (usize, &'a Task)| {
        let earlier = timer.tasks[..index].iter().filter(|other| other.entity == task.entity);
        let label = fit(&task.entity.label, size, 3.1 * size);
        let badge = match task.place {
            Place::Bucket { bucket, rounds, .. } if timer.structure.has_rounds() => {
                let text = rounds.to_string();
                Some(Badge { body: body(&text, size * 1.3), text, bucket })
            }
            _ => None,
        };
        let name = format!("{}.{}", task.entity.id, earlier.count());
        Chip { task, name, body: body(&label, height(drawing)), label, badge }
    };
    timer.tasks.iter().enumerate().map(chip).collect()
}

impl Chip<'_> {
    /// The badge's box around the origin, before scaling.
    pub fn badge_body(&self) -> Option<Rect> {
        self.badge.as_ref().map(|badge| badge.body)
    }

    pub fn shapes(&self, drawing: &Drawing, spot: &Spot) -> Vec<Shape> {
        let size = drawing.text_size;
        let shape = |kind: &str, layer, offset: Point| {
            let moved = |point: &Point| point.offset(offset.x, offset.y);
            let mut shape = drawing.shape(&format!("{kind}/{}", self.name), layer, moved(&spot.at));
            shape.entity = Some(self.task.entity.id);
            shape.pose.scale_x = spot.scale;
            shape.pose.scale_y = spot.scale;
            shape.entrance = Entrance::From(spot.from.iter().map(moved).collect());
            shape.exit = Exit::To(vec![moved(&spot.to)]);
            shape
        };
        let mut chip = shape("task", Layer::Items, ORIGIN)
            .with(Part::rect("body", self.body, size * 0.35))
            .with(Part::text("letter", ORIGIN, size, &self.label));
        chip.class = match self.task.place {
            Place::Heap { is_cancelled: true, .. } => "timer task cancelled",
            _ => "timer task",
        };
        let mut shapes = vec![chip];
        if let Some(Badge { text, body, bucket }) = &self.badge {
            let mut badge = shape("rounds", Layer::Badges, spot.badge_offset)
                .with(Part::rect("body", *body, body.height / 2.0))
                .with(Part::path("arrowhead", arrowhead(*body)))
                .with(Part::text("count", ORIGIN, size, text));
            badge.class = if text == "0" { "timer rounds last" } else { "timer rounds" };
            badge.change = Change::Flip;
            badge.since = drawing.timer.last_pass(*bucket);
            shapes.push(badge);
        }
        shapes
    }
}

/// An arrowhead on a badge's outline, which makes that a circular arrow: the number counts turns.
fn arrowhead(body: Rect) -> String {
    let half = 0.17 * body.height;
    let [upper, lower] = [-half, half].map(|y| Point::new(-0.6 * half, body.y + y));
    format!("M{upper}L{}L{lower}Z", Point::new(1.4 * half, body.y + 0.2 * half))
}
