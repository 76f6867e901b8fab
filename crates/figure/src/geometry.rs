//! Points and boxes, in CSS pixels.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The point at a distance from the origin, at an angle in turns clockwise from the top.
    pub fn polar(radius: f32, turns: f32) -> Self {
        Self::new(radius * sine(turns), -radius * sine(turns + 0.25))
    }

    pub fn offset(self, x: f32, y: f32) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    pub fn distance(self, other: Self) -> f32 {
        let across = self.x - other.x;
        let down = self.y - other.y;
        (across * across + down * down).sqrt()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", Number(self.x), Number(self.y))
    }
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn around(centre: Point, width: f32, height: f32) -> Self {
        Self::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn inset(self, by: f32) -> Self {
        Self::new(self.x + by, self.y + by, self.width - 2.0 * by, self.height - 2.0 * by)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

/// Prints a number to at most two decimal places. Rust's own printing of floats gives more digits
/// than a picture needs, and adds 10 KB to the page.
#[derive(Clone, Copy)]
pub struct Number(pub f32);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        let sign = if hundredths < 0 { "-" } else { "" };
        let whole = hundredths.abs() / 100;
        match hundredths.abs() % 100 {
            0 => write!(out, "{sign}{whole}"),
            part if part % 10 == 0 => write!(out, "{sign}{whole}.{}", part / 10),
            part => write!(out, "{sign}{whole}.{part:02}"),
        }
    }
}

/// A Taylor series, which unlike `f32::sin` gives the same bytes on every platform.
fn sine(turns: f32) -> f32 {
    let x = (turns - turns.round()) * std::f32::consts::TAU;
    (1..=7).rev().fold(1.0, |sum, term| 1.0 - sum * x * x / (2 * term * (2 * term + 1)) as f32) * x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_is_within_a_fiftieth_of_a_pixel_at_the_rim() {
        for turns in (-100..200).map(|step| step as f32 / 100.0) {
            let error = sine(turns) - (turns * std::f32::consts::TAU).sin();
            assert!(error.abs() * 170.0 < 0.02, "at {turns}");
        }
    }

    #[test]
    fn a_number_prints_no_needless_digits() {
        let printed = [3.0, -0.5, 1.256, -0.001].map(|number| Number(number).to_string());
        assert_eq!(printed, ["3", "-0.5", "1.26", "0"]);
    }
}
