//! Points and arcs on a dial. Angles are in turns, clockwise from the top.

use std::fmt;

/// A length printed to one decimal place. Rust's own printing of floats would add 10 KB to the
/// page.
#[derive(Clone, Copy, PartialEq)]
pub struct Tenths(i32);

impl From<f32> for Tenths {
    fn from(length: f32) -> Self {
        Self((length * 10.0).round() as i32)
    }
}

impl fmt::Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}.{}",
            if self.0 < 0 { "-" } else { "" },
            self.0.abs() / 10,
            self.0.abs() % 10
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: Tenths,
    pub y: Tenths,
}

impl Point {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn polar(radius: f32, angle: f32) -> Self {
        Self::new(radius * sine(angle), -radius * sine(angle + 0.25))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.x, self.y)
    }
}

/// A Taylor series, which unlike `f32::sin` gives the same bytes on every platform.
fn sine(turns: f32) -> f32 {
    let x = (turns - turns.round()) * std::f32::consts::TAU;
    (1..=7).rev().fold(1.0, |sum, term| 1.0 - sum * x * x / (2 * term * (2 * term + 1)) as f32) * x
}

/// The path of a slice of a ring. Each edge is two arcs, so that a slice may be the whole ring.
pub fn sector(inner: f32, outer: f32, middle: f32, width: f32) -> String {
    let from = middle - width / 2.0;
    let to = middle + width / 2.0;
    let mut path = format!("M{}", Point::polar(outer, from));
    for (radius, sweep, end) in [(outer, 1, to), (inner, 0, from)] {
        let size = Tenths::from(radius);
        let half_way = Point::polar(radius, middle);
        let end = Point::polar(radius, end);
        path += &format!("A{size} {size} 0 0 {sweep} {half_way}A{size} {size} 0 0 {sweep} {end}");
        path += &if sweep == 1 { format!("L{}", Point::polar(inner, to)) } else { "Z".into() };
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_is_within_a_fiftieth_of_a_pixel_at_the_rim() {
        for turns in (-100..200).map(|step| step as f32 / 100.0) {
            assert!(
                (sine(turns) - (turns * std::f32::consts::TAU).sin()).abs() * 170.0 < 0.02,
                "at {turns}"
            );
        }
    }
}
