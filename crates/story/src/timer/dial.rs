//! A wheel as a dial: bucket numbers on the rim, and one ring of buckets for each level, the finest
//! innermost.

use halfwheel_systems::timers::{MAX_CHIPS, TimerView, WheelType};
use halfwheel_wheel::Place;

use super::chips::{ChipPlacement, RADIUS, label};
use super::polar::{Point, Tenths, sector};
use super::{Size, exact_clock};
use crate::markup::text_width;
use crate::{Localizer, put};

const HUB: f32 = 42.0;
const RIM: f32 = 142.0;
const EDGE: f32 = 167.0;
/// More numbers than this do not fit on the rim, nor more chips around a ring.
const MAX_AROUND: u32 = 32;

fn angle(view: &TimerView, bucket: u32) -> f32 {
    bucket as f32 / view.buckets as f32
}

/// The inner and the outer radius of a level.
fn ring(view: &TimerView, level: usize) -> (f32, f32) {
    let width = (RIM - HUB) / view.load.len() as f32;
    (HUB + width * level as f32, HUB + width * (level + 1) as f32)
}

/// Whether there are too many tasks for chips, so that shading shows where they are.
pub fn is_heat_map(view: &TimerView) -> bool {
    view.held as usize > MAX_CHIPS
}

pub fn fullest_cell(view: &TimerView) -> u32 {
    view.load.iter().flatten().copied().max().unwrap_or(0)
}

pub fn face(view: &TimerView, localizer: &Localizer, size: Size) -> String {
    let mut svg = format!("<circle class=\"rim\" r=\"{}\"/>", Tenths::from(EDGE));
    put!(svg, "<circle class=\"floor\" r=\"{}\"/>", Tenths::from(RIM));
    cells(&mut svg, view);
    grid(&mut svg, view);
    if view.geometry.kind == WheelType::Kafka {
        hands(&mut svg, view, size);
    }
    put!(svg, "<circle class=\"hub\" r=\"{}\"/>", Tenths::from(HUB));
    if size == Size::Full {
        numbers(&mut svg, view);
        hub_text(&mut svg, view, localizer);
    }
    svg
}

fn cells(svg: &mut String, view: &TimerView) {
    let fullest = u64::from(fullest_cell(view));
    for (level, cells) in view.load.iter().enumerate() {
        let (inner, outer) = ring(view, level);
        let width = 1.0 / cells.len() as f32;
        for (cell, &tasks) in cells.iter().enumerate().filter(|(_, tasks)| **tasks > 0) {
            let path =
                sector(inner, outer, (cell as f32 + 0.5) * width - angle(view, 1) / 2.0, width);
            if is_heat_map(view) {
                // The shading is never so strong as to hide the pointer, which has the same colour.
                put!(
                    *svg,
                    "<path class=\"heat\" fill-opacity=\".{}\" d=\"{path}\"/>",
                    10 + 45 * u64::from(tasks) / fullest
                );
            } else {
                put!(*svg, "<path class=\"used\" d=\"{path}\"/>");
            }
        }
    }
}

/// Buckets between two numbers on the rim: one, or else a power of two.
fn stride(view: &TimerView) -> usize {
    let room = if view.buckets <= MAX_AROUND { MAX_AROUND } else { MAX_AROUND / 2 };
    view.buckets.div_ceil(room).next_power_of_two() as usize
}

fn grid(svg: &mut String, view: &TimerView) {
    *svg += "<path class=\"grid\" d=\"";
    for bucket in
        (0..view.buckets).step_by(if view.buckets <= 2 * MAX_AROUND { 1 } else { stride(view) })
    {
        let edge = angle(view, bucket) - angle(view, 1) / 2.0;
        let end = if stride(view) == 1 { EDGE } else { RIM };
        put!(*svg, "M{}L{}", Point::polar(HUB, edge), Point::polar(end, edge));
    }
    *svg += "\"/>";
    for level in 1..view.load.len() {
        put!(*svg, "<circle class=\"grid level\" r=\"{}\"/>", Tenths::from(ring(view, level).0));
    }
}

fn numbers(svg: &mut String, view: &TimerView) {
    let size = match view.buckets {
        ..=24 => 13,
        25..=1_000 => 11,
        _ => 8,
    };
    // The last number is left out if it would crowd the 0.
    for bucket in (0..view.buckets - stride(view) as u32 / 2).step_by(stride(view)) {
        label(
            svg,
            "number",
            Point::polar((RIM + EDGE) / 2.0, angle(view, bucket)),
            size,
            &bucket.to_string(),
        );
    }
}

/// Each of Kafka's levels sees the one clock in its own ticks, as the hands of a watch do.
fn hands(svg: &mut String, view: &TimerView, size: Size) {
    let mut tick = view.pointer;
    for level in 0..view.load.len() {
        let (inner, outer) = ring(view, level);
        let at = angle(view, (tick % u64::from(view.buckets)) as u32);
        put!(*svg, "<path class=\"hand\" d=\"{}\"/>", sector(inner, outer, at, angle(view, 1)));
        if size == Size::Full && outer - inner >= 12.0 {
            label(
                svg,
                "level-name",
                Point::polar((inner + outer) / 2.0, at),
                10,
                &format!("L{level}"),
            );
        }
        tick /= u64::from(view.buckets);
    }
}

fn hub_text(svg: &mut String, view: &TimerView, localizer: &Localizer) {
    let tick = view.geometry.tick;
    let (name, value) = match view.geometry.kind {
        WheelType::Kafka => {
            ("timer.hub-clock", exact_clock((view.origin + view.pointer * tick) as i64))
        }
        _ => ("timer.hub-turn", localizer.words.duration((tick * u64::from(view.buckets)) as i64)),
    };
    label(svg, "hub-name", Point::new(0.0, -12.0), 11, &localizer.words.get(name));
    label(
        svg,
        "hub-value",
        Point::new(0.0, 7.0),
        (66 * 100 / text_width(&value, 100)).min(18),
        &value,
    );
}

/// A beam as wide as a bucket. Netty's has its needle on the leading edge, since it runs a bucket
/// as it leaves it.
pub fn pointer(view: &TimerView) -> String {
    let width = angle(view, 1);
    let needle = if view.geometry.kind == WheelType::Netty { width / 2.0 } else { 0.0 };
    let [left, right] = [-0.02, 0.02].map(|side| Point::polar(HUB, needle + side));
    let tip = Point::polar(RIM, needle);
    let middle = Point::polar(HUB + 0.4, needle);
    format!(
        "<path class=\"beam\" d=\"{}\"/><path class=\"window\" d=\"{}\"/><path class=\"needle\" d=\"M{left}L{tip}L{right}L{middle}Z\"/>",
        sector(HUB, EDGE, 0.0, width),
        sector(RIM, EDGE, 0.0, width),
    )
}

/// The tasks of a bucket line up from its outer edge, for as long as there is room.
pub fn spots(view: &TimerView, size: Size) -> Vec<ChipPlacement> {
    let (mut spots, mut slices): (Vec<ChipPlacement>, Vec<(u32, u32)>) = Default::default();
    let (around, least, most) = match size {
        Size::Full => (MAX_AROUND, 0.7, 1.1),
        Size::Small => (MAX_AROUND / 3, 2.0, 2.8),
    };
    for chip in view.chips.iter().filter(|_| !is_heat_map(view)) {
        let Place::Bucket { level, bucket, rounds } = chip.place else { continue };
        let (inner, outer) = ring(view, level as usize);
        let scale = ((outer - inner) / (2.0 * RADIUS)).clamp(least, most);
        let pitch = 2.0 * RADIUS * scale + 4.0;
        let room = (((outer - inner) / pitch) as usize).max(1);
        let slice = (level, bucket * view.buckets.min(around) / view.buckets);
        let ahead = slices.iter().filter(|&&other| other == slice).count();
        if let Some(last) =
            slices.iter().rposition(|&other| other == slice).filter(|_| ahead == room)
        {
            spots[last].hides += 1;
            continue;
        }
        let radius = if room == 1 {
            (inner + outer) / 2.0
        } else {
            outer - 2.0 - pitch * (ahead as f32 + 0.5)
        };
        let spot =
            ChipPlacement::new(chip.entity, Point::polar(radius, angle(view, bucket)), scale);
        spots.push(ChipPlacement { rounds: view.geometry.has_rounds().then_some(rounds), ..spot });
        slices.push(slice);
    }
    spots
}
