//! A task as a chip, in its order's colour.

use halfwheel_sim::cast::EntityId;

use super::polar::{Point, Tenths};
use crate::markup::{clip, escape, order_class, text_width};
use crate::{Localizer, put};

/// A chip is drawn at this radius, and then scaled.
pub const RADIUS: f32 = 12.0;
const LETTER_SIZE: i32 = 13;
const BADGE_SIZE: i32 = 10;

pub struct ChipPlacement {
    pub order: EntityId,
    pub at: Point,
    pub scale: f32,
    /// The task's `remainingRounds`.
    pub rounds: Option<u64>,
    /// How many tasks behind this one found no room.
    pub hides: u32,
    pub cancelled: bool,
}

impl ChipPlacement {
    pub fn new(order: EntityId, at: Point, scale: f32) -> Self {
        Self { order, at, scale, rounds: None, hides: 0, cancelled: false }
    }
}

pub fn draw(spots: &[ChipPlacement], before: &[ChipPlacement], localizer: &Localizer) -> String {
    let mut svg = String::new();
    for spot in spots {
        let earlier = before.iter().find(|earlier| earlier.order == spot.order);
        let cancelled = if spot.cancelled { " cancelled" } else { "" };
        put!(
            svg,
            "<g class=\"task {}{cancelled}\" transform=\"translate({})\">",
            order_class(Some(spot.order)),
            spot.at
        );
        if let Some(from) = earlier.map(|earlier| earlier.at).filter(|&from| from != spot.at) {
            put!(
                svg,
                "<animateTransform attributeName=\"transform\" type=\"translate\" from=\"{from}\" to=\"{}\" dur=\".45s\" \
                 calcMode=\"spline\" keyTimes=\"0;1\" keySplines=\".3 0 .2 1\"/>",
                spot.at
            );
        }
        put!(svg, "<g transform=\"scale({})\">", Tenths::from(spot.scale));
        let label = clip(&localizer.cast.entities.label(spot.order), LETTER_SIZE, 44);
        let size = if text_width(&label, LETTER_SIZE) > 20 { BADGE_SIZE } else { LETTER_SIZE };
        let reach = pill(&mut svg, "letter", (0, 0), RADIUS as i32, &label, size);
        if let Some(rounds) = spot.rounds {
            let fell = earlier.is_some_and(|earlier| earlier.rounds != spot.rounds);
            let class = if fell { "rounds fell" } else { "rounds" };
            let text = rounds.to_string();
            // A long number moves up, clear of the letter.
            pill(
                &mut svg,
                class,
                (reach, if text.len() > 2 { -14 } else { -9 }),
                7,
                &text,
                BADGE_SIZE,
            );
        }
        if spot.hides > 0 {
            pill(&mut svg, "more", (reach - 2, 10), 6, &format!("+{}", spot.hides), BADGE_SIZE - 1);
        }
        svg += "</g></g>";
    }
    svg
}

/// A circle around `text`, stretched if need be. Returns half its width.
fn pill(
    svg: &mut String,
    class: &str,
    (x, y): (i32, i32),
    radius: i32,
    text: &str,
    size: i32,
) -> i32 {
    let half = radius.max(text_width(text, size) / 2 + 2);
    put!(
        *svg,
        "<g class=\"{class}\"><rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"{radius}\"/>\
         <text x=\"{x}\" y=\"{y}\" font-size=\"{size}\">{}</text></g>",
        x - half,
        y - radius,
        2 * half,
        2 * radius,
        escape(text)
    );
    half
}

/// Plain text, centred on a point.
pub fn label(svg: &mut String, class: &str, at: Point, size: i32, text: &str) {
    put!(
        *svg,
        "<text class=\"{class}\" x=\"{}\" y=\"{}\" font-size=\"{size}\">{}</text>",
        at.x,
        at.y,
        escape(text)
    );
}
