//! What a timer is drawn from, and the shapes that all its forms share.

use halfwheel_text::Words;
use halfwheel_view::Millis;
use halfwheel_view::timer::{Structure, Timer, WheelForm};

use crate::geometry::{Point, Rect};
use crate::scene::{Layer, Part, PointerTrack, Shape, Timed, width_of};

#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    pub timer: &'a Timer,
    /// Starts the key of every shape.
    pub key: &'a str,
    /// The box that the drawing fills, and never leaves.
    pub area: Rect,
    pub form: WheelForm,
    /// The size of the smallest text.
    pub text_size: f32,
    pub words: &'a Words,
    pub at: Millis,
}

pub const ORIGIN: Point = Point::new(0.0, 0.0);

/// The room that a centred line of text takes, with some to spare for bold type.
pub fn text_box(text: &str, at: Point, size: f32) -> Rect {
    Rect::around(at, width_of(text, size) * 1.16, size * 1.2)
}

pub fn is_clear(rect: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.overlaps(rect))
}

impl Drawing<'_> {
    pub(super) fn shape(&self, name: &str, layer: Layer, at: Point) -> Shape {
        Shape { class: "timer", ..Shape::new(format!("{}/{name}", self.key), layer, at) }
    }

    pub(super) fn label(
        &self,
        name: &str,
        class: &'static str,
        at: Point,
        size: f32,
        text: &str,
    ) -> Shape {
        self.shape(name, Layer::Labels, at).with(Part::text(class, ORIGIN, size, text))
    }

    /// The pointer of a wheel with rounds, with no parts yet.
    pub(super) fn pointer(&self, at: Point, track: PointerTrack) -> Shape {
        let Timer { origin, tick, buckets, structure, turning, .. } = *self.timer;
        let sweeps = structure == Structure::Netty;
        let timed = Timed::Pointer { origin, tick, buckets, sweeps, track };
        let mut shape = self.shape("pointer", Layer::Pointers, at);
        shape.pose =
            timed.pose(shape.pose, if turning { self.at } else { self.timer.pointer_time() });
        shape.timed = turning.then_some(timed);
        shape.class = if turning { "timer pointer" } else { "timer pointer stopped" };
        shape
    }

    /// Since when a cell of the load has been as it is, so that it changes as the pointer passes.
    /// Kafka's pointer only jumps, and its cells change with the last jump.
    pub(super) fn cell_since(&self, cell: usize) -> Option<Millis> {
        let timer = self.timer;
        if timer.structure == Structure::Kafka {
            return Some(timer.pointer_time());
        }
        timer.last_pass((cell * timer.buckets as usize / timer.load[0].len()) as u32)
    }

    pub(super) fn line_height(&self) -> f32 {
        (self.text_size * 1.55).ceil()
    }
}
