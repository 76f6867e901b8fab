//! A picture as keyed shapes. A shape keeps its key from one step to the next, which is how
//! [`crate::motion`] knows what has moved.

mod fit;
mod part;
mod timed;

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use halfwheel_view::{MachineId, Millis, Step};

pub use self::fit::{bold_width_of, fit, fit_bold, fit_in_two, width_of};
pub use self::part::{Anchor, Part};
pub use self::timed::{PointerTrack, Timed, readout, time_left};
use crate::geometry::{Number, Point, Rect};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// The simulated time that the scene shows.
    pub at: Millis,
    pub shapes: Vec<Shape>,
    /// The places that can be pressed, in the order of the keyboard's focus.
    pub hotspots: Vec<Hotspot>,
}

/// Parts that move as one. Their coordinates count from the shape's pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub key: String,
    pub layer: Layer,
    pub class: &'static str,
    /// The id of the order whose colour the shape has.
    pub entity: Option<u32>,
    pub pose: Pose,
    pub parts: Vec<Part>,
    pub entrance: Entrance,
    pub exit: Exit,
    pub change: Change,
    /// The share of a movement, from 0 to 1, in which the shape does what it does. `None` is the
    /// usual share.
    pub timing: Option<Range<f32>>,
    /// How the shape follows the clock while time passes.
    pub timed: Option<Timed>,
    /// The simulated time since which the shape has been as it is. A change inside a gap is played
    /// as the clock passes it.
    pub since: Option<Millis>,
}

/// The layers of a scene, from the back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Backdrop,
    Lifelines,
    Rows,
    Machines,
    /// The face of a wheel.
    Dials,
    Stores,
    #[default]
    Labels,
    Pointers,
    Items,
    Badges,
    Travellers,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub x: f32,
    pub y: f32,
    /// The rotation, in degrees clockwise.
    pub angle: f32,
    pub scale_x: f32,
    pub scale_y: f32,
    pub opacity: f32,
    /// The `stroke-dashoffset`, by which a [`Part::Ring`] drains.
    pub dash: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Entrance {
    #[default]
    Fade,
    /// The shape grows from its origin.
    Pop,
    /// The shape stretches sideways from its origin, as an arrow does.
    Extend,
    /// The shape travels through these points to its place.
    From(Vec<Point>),
    /// The shape is at each point after that share of its time, and slows down at each.
    Legs(Vec<(f32, Point)>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    #[default]
    Fade,
    /// The shape drops out of its place, as what is lost does.
    Fall,
    /// The shape travels through these points, and fades at the last.
    To(Vec<Point>),
}

/// How a shape takes on a new look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Change {
    #[default]
    Fade,
    /// The old look turns over to show the new, as a counter does.
    Flip,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub rect: Rect,
    /// Names the place for a screen reader.
    pub label: String,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Step(Step),
    /// The machines that share one head.
    Machines(Vec<MachineId>),
}

impl Default for Pose {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, angle: 0.0, scale_x: 1.0, scale_y: 1.0, opacity: 1.0, dash: 0.0 }
    }
}

impl Pose {
    pub fn at(self, Point { x, y }: Point) -> Self {
        Self { x, y, ..self }
    }

    pub fn point(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The value of an SVG `transform` attribute.
    pub fn transform(self) -> String {
        let mut transform = format!("translate({})", self.point());
        if self.angle != 0.0 {
            let _ = write!(transform, " rotate({})", Number(self.angle));
        }
        if (self.scale_x, self.scale_y) != (1.0, 1.0) {
            let _ = write!(transform, " scale({})", Point::new(self.scale_x, self.scale_y));
        }
        transform
    }
}

impl Shape {
    pub fn new(key: impl Into<String>, layer: Layer, at: Point) -> Self {
        Self { key: key.into(), layer, pose: Pose::default().at(at), ..Self::default() }
    }

    pub fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// The classes of the shape's group. The second gives it an order's colour, as `--order`.
    pub fn classes(&self) -> String {
        format!("{} {}", self.class, order_class(self.entity)).trim_start().into()
    }

    /// Identifies the shape's key and look, wherever it stands.
    pub fn id(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.key, self.class, self.entity).hash(&mut hasher);
        for part in &self.parts {
            let (class, numbers, text) = match part {
                Part::Rect { class, rect, radius } => {
                    (class, [rect.x, rect.y, rect.width, rect.height, *radius], "")
                }
                Part::Path { class, path } => (class, [0.0; 5], path.as_str()),
                Part::Ring { class, radius } => (class, [*radius; 5], ""),
                Part::Text { class, at, size, anchor, text } => {
                    (class, [at.x, at.y, *size, f32::from(*anchor as u8), 0.0], text.as_str())
                }
            };
            (class, numbers.map(f32::to_bits), text).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// The class that gives an order its colour, as `--order`.
pub fn order_class(order: Option<u32>) -> &'static str {
    const CLASSES: [&str; 8] = ["o0", "o1", "o2", "o3", "o4", "o5", "o6", "o7"];
    order.map_or("ox", |order| CLASSES[order as usize % CLASSES.len()])
}
