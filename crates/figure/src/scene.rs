//! A picture as keyed shapes. A shape keeps its key from one step to the next, which is how
//! [`crate::motion`] knows what has moved.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use halfwheel_text::Words;
use halfwheel_text::width::{is_wide, text_width};
use halfwheel_view::{MachineId, Millis, Step};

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

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Rect {
        class: &'static str,
        rect: Rect,
        radius: f32,
    },
    Path {
        class: &'static str,
        path: String,
    },
    /// A circle around the origin, stroked from the top with one dash as long as itself.
    Ring {
        class: &'static str,
        radius: f32,
    },
    /// One line, whose middle is at the height of `at`.
    Text {
        class: &'static str,
        at: Point,
        size: f32,
        anchor: Anchor,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timed {
    /// A wheel's pointer, which rests on a bucket and steps as the tick comes. One that `sweeps`
    /// crosses the bucket whose tick is running out, as Netty's does.
    Pointer { origin: Millis, tick: Millis, buckets: u32, sweeps: bool, track: PointerTrack },
    /// A ring of this length that drains until `ends_at`, and again in each `span` after.
    Drain { ends_at: Millis, span: Millis, length: f32 },
    /// The time left of such a wait, as the text of the shape's one part.
    Readout { ends_at: Millis, span: Millis },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointerTrack {
    /// The pointer turns about its origin.
    Dial,
    /// The pointer slides from bucket 0 at `left`, by `pitch` for each bucket.
    Row { left: f32, pitch: f32 },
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

impl Part {
    pub fn rect(class: &'static str, rect: Rect, radius: f32) -> Self {
        Self::Rect { class, rect, radius }
    }

    pub fn circle(class: &'static str, centre: Point, radius: f32) -> Self {
        Self::rect(class, Rect::around(centre, 2.0 * radius, 2.0 * radius), radius)
    }

    pub fn path(class: &'static str, path: String) -> Self {
        Self::Path { class, path }
    }

    /// Text that is centred on a point.
    pub fn text(class: &'static str, at: Point, size: f32, text: impl Into<String>) -> Self {
        Self::Text { class, at, size, anchor: Anchor::Middle, text: text.into() }
    }

    pub fn anchored(mut self, to: Anchor) -> Self {
        if let Self::Text { anchor, .. } = &mut self {
            *anchor = to;
        }
        self
    }

    /// The part as an SVG element: its tag, its attributes and its text. The page and the exports
    /// both build from this.
    pub fn element(&self) -> (&'static str, Vec<(&'static str, String)>, &str) {
        let number = |number: f32| Number(number).to_string();
        match self {
            Self::Rect { class, rect, radius } => {
                let attributes = vec![
                    ("class", (*class).into()),
                    ("x", number(rect.x)),
                    ("y", number(rect.y)),
                    ("width", number(rect.width.max(0.0))),
                    ("height", number(rect.height.max(0.0))),
                    ("rx", number(*radius)),
                ];
                ("rect", attributes, "")
            }
            Self::Path { class, path } => {
                ("path", vec![("class", (*class).into()), ("d", path.clone())], "")
            }
            Self::Ring { class, radius } => {
                let r = Number(*radius);
                let attributes = vec![
                    ("class", (*class).into()),
                    ("d", format!("M0-{r}A{r} {r} 0 0 1 0 {r}A{r} {r} 0 0 1 0-{r}")),
                    ("stroke-dasharray", number(radius * std::f32::consts::TAU)),
                ];
                ("path", attributes, "")
            }
            Self::Text { class, at, size, anchor, text } => {
                // Few programs other than browsers know `dominant-baseline`, so the text is
                // centred by its `y`.
                let attributes = vec![
                    ("class", (*class).into()),
                    ("x", number(at.x)),
                    ("y", number(at.y + size * 0.35)),
                    ("font-size", number(*size)),
                    ("text-anchor", ["start", "middle", "end"][*anchor as usize].into()),
                ];
                ("text", attributes, text)
            }
        }
    }
}

impl Timed {
    /// The pose of a shape at a simulated time.
    pub fn pose(self, pose: Pose, at: Millis) -> Pose {
        match self {
            Self::Pointer { origin, tick, buckets, sweeps, track } => {
                let elapsed = at.saturating_sub(origin);
                let part = (elapsed % tick) as f32 / tick as f32;
                let step = (part * 3.0 - 2.0).max(0.0);
                let onward = if sweeps { part - 1.0 } else { step * step * (3.0 - 2.0 * step) };
                let place = (elapsed / tick % u64::from(buckets)) as f32 + onward;
                match track {
                    PointerTrack::Dial => Pose { angle: place * 360.0 / buckets as f32, ..pose },
                    PointerTrack::Row { left, pitch } => {
                        let place = (place + 0.5).rem_euclid(buckets as f32) - 0.5;
                        Pose { x: left + place * pitch, ..pose }
                    }
                }
            }
            Self::Drain { ends_at, span, length } => {
                let left = time_left(ends_at, span, at) as f32 / span.max(1) as f32;
                Pose { dash: length * (1.0 - left.min(1.0)), ..pose }
            }
            Self::Readout { .. } => pose,
        }
    }
}

/// How much of a wait is left at an instant. With a `span` of 0 it does not come round again.
pub fn time_left(ends_at: Millis, span: Millis, now: Millis) -> Millis {
    match ends_at.checked_sub(now) {
        None if span > 0 => span - 1 - (now - ends_at - 1) % span,
        left => left.unwrap_or(0),
    }
}

/// The time left of a wait, in one unit so that it stays short. More than a tenth of a second counts
/// as a whole one.
pub fn readout(ends_at: Millis, span: Millis, now: Millis, words: &Words) -> String {
    let seconds = (time_left(ends_at, span, now) + 900) / 1_000;
    let (count, unit) = match seconds {
        ..=120 => (seconds, "unit.s"),
        121..=7_200 => (seconds.div_ceil(60), "unit.min"),
        _ => (seconds.div_ceil(3_600), "unit.h"),
    };
    format!("{count} {}", words.get(unit))
}

/// The class that gives an order its colour, as `--order`.
pub fn order_class(order: Option<u32>) -> &'static str {
    const CLASSES: [&str; 8] = ["o0", "o1", "o2", "o3", "o4", "o5", "o6", "o7"];
    order.map_or("ox", |order| CLASSES[order as usize % CLASSES.len()])
}

/// Estimates the width of a line of text.
pub fn width_of(text: &str, size: f32) -> f32 {
    text_width(text, 100) as f32 * size / 100.0
}

/// The width of bold text in the widest of the systems' fonts. Chinese is no wider in bold.
pub fn bold_width_of(text: &str, size: f32) -> f32 {
    let latin: String = text.chars().filter(|c| !is_wide(*c)).collect();
    width_of(text, size) + 0.15 * width_of(&latin, size)
}

/// Cuts bold text with an ellipsis if it is wider than `room`.
pub fn fit_bold(text: &str, size: f32, room: f32) -> String {
    fit(text, size, room * width_of(text, size) / bold_width_of(text, size).max(1.0))
}

/// Breaks text in two if it is wider than `room`: at a space, between the words of a real name, or
/// between Chinese characters. What still does not fit is cut.
pub fn fit_in_two(text: &str, size: f32, room: f32) -> Vec<String> {
    let pairs = text.char_indices().skip(1).zip(text.chars());
    let breaks = pairs.filter(|&((_, next), last)| {
        matches!(last, ' ' | '_') || is_wide(next) || (last.is_lowercase() && next.is_uppercase())
    });
    let fits = |end: &usize| width_of(text[..*end].trim_end(), size) <= room;
    match breaks.map(|((index, _), _)| index).take_while(fits).last() {
        Some(end) if !fits(&text.len()) => {
            vec![text[..end].trim_end().into(), fit(&text[end..], size, room)]
        }
        _ => vec![fit(text, size, room)],
    }
}

/// Cuts text with an ellipsis if it is wider than `room`.
pub fn fit(text: &str, size: f32, room: f32) -> String {
    halfwheel_text::width::clip(text, 100, (room * 100.0 / size).ceil() as i32)
}
