//! A heap as a tree, with the earliest deadline on top.

use halfwheel_systems::timers::{Chip, TimerView};
use halfwheel_wheel::Place;

use super::chips::{ChipPlacement, label};
use super::polar::Point;
use super::{SIDE, Size};
use crate::words::clock;
use crate::{Localizer, put};

/// Each node shown, with its index in the heap's array.
fn nodes(view: &TimerView, size: Size) -> impl Iterator<Item = (u32, bool, &Chip)> {
    view.chips.iter().filter_map(move |chip| match chip.place {
        Place::Heap { index, cancelled } if index < room(view, size) => {
            Some((index, cancelled, chip))
        }
        _ => None,
    })
}

/// The nodes of the rows drawn. There are always three rows, so that a small heap does not jump
/// about as it grows.
fn room(view: &TimerView, size: Size) -> u32 {
    if size == Size::Small {
        7
    } else {
        (view.chips.len() as u32 + 1).next_power_of_two().max(8) - 1
    }
}

fn position(view: &TimerView, size: Size, index: u32, below: f32) -> Point {
    let row = (index + 1).ilog2();
    let rows = (room(view, size) + 1).ilog2();
    let across = ((index + 1 - (1 << row)) as f32 + 0.5) / (1 << row) as f32;
    Point::new(
        (across - 0.5) * (SIDE - 4) as f32,
        -120.0 + 230.0 * row as f32 / (rows - 1) as f32 + below,
    )
}

fn scale(index: u32, size: Size) -> f32 {
    match index {
        _ if size == Size::Small => 2.8,
        ..7 => 1.4,
        7..15 => 1.1,
        _ => 0.8,
    }
}

pub fn face(view: &TimerView, localizer: &Localizer, size: Size) -> String {
    let at = |index, below| position(view, size, index, below);
    let mut svg = String::new();
    let filled = nodes(view, size).count() as u32;
    for index in 1..room(view, size) {
        let class = if index < filled { "branch" } else { "branch vacant" };
        put!(
            svg,
            "<path class=\"{class}\" d=\"M{}L{}\"/>",
            at((index - 1) / 2, 0.0),
            at(index, 0.0)
        );
    }
    for Point { x, y } in (filled..room(view, size)).map(|index| at(index, 0.0)) {
        put!(svg, "<circle class=\"vacant\" cx=\"{x}\" cy=\"{y}\" r=\"6\"/>");
    }
    if size == Size::Full {
        label(&mut svg, "hub-name", at(0, -32.0), 11, &localizer.words.get("timer.heap-top"));
        for (index, _, chip) in nodes(view, size).filter(|(index, ..)| *index < 15) {
            let (below, size) = if index < 7 { (28.0, 12) } else { (23.0, 9) };
            label(&mut svg, "deadline", at(index, below), size, &clock(chip.deadline));
        }
        if view.held > filled {
            let more = localizer
                .words
                .fill("timer.heap-more", &[("count", &(view.held - filled).to_string())]);
            label(&mut svg, "hub-name", Point::new(0.0, 148.0), 12, &more);
        }
    }
    svg
}

pub fn spots(view: &TimerView, size: Size) -> Vec<ChipPlacement> {
    let spot = |(index, cancelled, chip): (u32, bool, &Chip)| ChipPlacement {
        cancelled,
        ..ChipPlacement::new(chip.entity, position(view, size, index, 0.0), scale(index, size))
    };
    nodes(view, size).map(spot).collect()
}
