//! Draws a timing wheel or a heap. The classes are styled by `style/timer.css`.

mod caption;
mod chips;
mod dial;
mod plot;
mod polar;
pub mod race;
mod track;
mod tree;

pub use caption::caption;
use halfwheel_sim::time::{HOUR, Millis};
use halfwheel_sim::view::{Moment, Panel};
use halfwheel_systems::timers::{TimerView, WheelType};
pub use plot::plots;
pub use track::track;

use crate::markup::escape;
use crate::words::clock;
use crate::{Localizer, put};

/// Every drawing is a square of this side, with its centre at the origin.
pub const SIDE: i32 = 340;
const VIEW_BOX: &str = "viewBox=\"-170 -170 340 340\"";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Full,
    /// The size for about 110 px, with few numbers and large chips.
    Small,
}

/// Three layers of escaped SVG, back to front.
pub struct Drawing {
    face: String,
    /// The pointer, drawn at bucket 0. It is empty when nothing turns.
    pointer: String,
    tasks: String,
    class: &'static str,
    description: String,
}

/// Tasks that were elsewhere in `before` glide to their places, so pass it only where motion is
/// wanted.
pub fn draw(
    view: &TimerView,
    before: Option<&TimerView>,
    localizer: &Localizer,
    size: Size,
) -> Drawing {
    let spots = |view: &TimerView| match view.geometry.kind {
        WheelType::Heap => tree::spots(view, size),
        _ => dial::spots(view, size),
    };
    let face = match view.geometry.kind {
        WheelType::Heap => tree::face(view, localizer, size),
        _ => dial::face(view, localizer, size),
    };
    Drawing {
        face,
        pointer: if view.geometry.has_rounds() { dial::pointer(view) } else { String::new() },
        tasks: chips::draw(&spots(view), &before.map(spots).unwrap_or_default(), localizer),
        class: match (size, view.geometry.has_rounds() && !view.turning) {
            (Size::Full, false) => "timer",
            (Size::Full, true) => "timer stopped",
            (Size::Small, false) => "timer small",
            (Size::Small, true) => "timer small stopped",
        },
        description: escape(&caption::summary(view, localizer)),
    }
}

impl Drawing {
    /// HTML for a page, which turns the `svg.pointer` in it by [`pointer_angle`] and leaves the
    /// rest still.
    pub fn layers(&self) -> String {
        let mut html = format!(
            "<div class=\"{}\" role=\"img\" aria-label=\"{}\">",
            self.class, self.description
        );
        for (class, layer) in
            [("face", &self.face), ("pointer", &self.pointer), ("tasks", &self.tasks)]
        {
            if !layer.is_empty() {
                put!(html, "<svg class=\"{class}\" {VIEW_BOX} aria-hidden=\"true\">{layer}</svg>");
            }
        }
        html + "</div>"
    }

    /// One `<svg>` of [`SIDE`] by [`SIDE`] for a file. `attributes` go on the pointer's group, so
    /// that an animation can name it.
    pub fn svg(&self, angle: f32, attributes: &str) -> String {
        let Self { face, pointer, tasks, class, description } = self;
        format!(
            "<svg class=\"{class}\" width=\"{SIDE}\" height=\"{SIDE}\" {VIEW_BOX} role=\"img\" aria-label=\"{description}\">\
             {face}<g{attributes} transform=\"rotate({})\">{pointer}</g>{tasks}</svg>",
            polar::Tenths::from(angle)
        )
    }
}

/// An instant to the millisecond where it has any, since a tick may be that short.
pub(crate) fn exact_clock(millis: i64) -> String {
    let time = millis.unsigned_abs();
    match (time < HOUR, time % 100, time % 1_000) {
        (true, 0, _) | (false, _, 0) => clock(millis),
        (true, rest, _) => format!("{}{rest:02}", clock(millis)),
        (false, _, rest) => format!("{}.{rest:03}", clock(millis)),
    }
}

/// Returns the pointer's angle in degrees clockwise from bucket 0, at any instant from the view's
/// own until the timer's next event.
///
/// The textbook pointer rests on a bucket and steps as the tick comes. Netty's sweeps across the
/// bucket whose tick is running out, and runs it on reaching the far edge.
pub fn pointer_angle(view: &TimerView, at: Millis) -> f32 {
    let elapsed = at.saturating_sub(view.origin);
    let length = view.geometry.tick;
    let (tick, part) = match view.turning {
        true => (elapsed / length, (elapsed % length) as f32 / length as f32),
        false => (view.pointer, 0.0),
    };
    let onward = if view.geometry.kind == WheelType::Netty {
        part - 1.0
    } else {
        let step = (part * 3.0 - 2.0).max(0.0);
        step * step * (3.0 - 2.0 * step)
    };
    ((tick % u64::from(view.buckets)) as f32 + onward) * 360.0 / view.buckets as f32
}

/// The first wheel or heap in the world.
pub fn timer_in(moment: &Moment) -> Option<(&Panel, &TimerView)> {
    moment
        .nodes
        .iter()
        .flat_map(|node| &node.panels)
        .find_map(|panel| Some((panel, TimerView::of(&panel.body)?)))
}
