//! The way that a shape takes from one place to another.

use crate::geometry::Point;

/// How far from a corner a path starts to turn, in pixels.
const CORNER: f32 = 16.0;

pub struct Path {
    /// Each point with its distance along the path.
    points: Vec<(f32, Point)>,
}

impl Path {
    /// A path through points, with its corners cut.
    pub fn through(corners: &[Point]) -> Self {
        let mut points = vec![corners[0]];
        for turn in corners.windows(3) {
            points.extend([toward(turn[1], turn[0]), toward(turn[1], turn[2])]);
        }
        points.push(corners[corners.len() - 1]);
        let mut travelled = 0.0;
        let mut last = corners[0];
        let measure = |point: Point| {
            travelled += std::mem::replace(&mut last, point).distance(point);
            (travelled, point)
        };
        Self { points: points.into_iter().map(measure).collect() }
    }

    pub fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    /// The point at a share of the length.
    pub fn at(&self, share: f32) -> Point {
        let around = super::around(&self.points, share * self.length());
        let (from, to, part) = around.expect("a path has points");
        from.offset((to.x - from.x) * part, (to.y - from.y) * part)
    }
}

fn toward(corner: Point, other: Point) -> Point {
    let part = (CORNER / corner.distance(other).max(1.0)).min(0.5);
    corner.offset((other.x - corner.x) * part, (other.y - corner.y) * part)
}

/// Starts and ends gently.
pub fn ease(part: f32) -> f32 {
    part * part * (3.0 - 2.0 * part)
}
