//! Chooses which buckets show their number, where there is no room for all.

use halfwheel_view::timer::{Place, Timer};

use super::drawing::{Drawing, is_clear, text_box};
use crate::geometry::{Point, Rect};
use crate::scene::Shape;

/// The least round number of buckets that is `least` or more. One that divides the wheel evenly is
/// preferred.
pub fn stride(buckets: u32, least: f32) -> u32 {
    let least = (least.ceil() as u32).max(1);
    let is_round = |stride: &u32| stride.is_multiple_of(5) || buckets.is_power_of_two();
    let mut divisors = (least..=2 * least + 1).filter(|stride| buckets.is_multiple_of(*stride));
    match least {
        1 | 2 => least,
        _ => divisors.find(is_round).unwrap_or(least.next_multiple_of(5)),
    }
}

/// The buckets of one level, or of any, that hold a task.
fn occupied(timer: &Timer, on_level: Option<u32>) -> Vec<u32> {
    let buckets = timer.tasks.iter().filter_map(|task| match task.place {
        Place::Bucket { level, bucket, .. } if on_level.is_none_or(|only| only == level) => {
            Some(bucket)
        }
        _ => None,
    });
    buckets.collect()
}

pub struct BucketNumbers<'a> {
    /// The level that the numbers belong to, unless all share them.
    pub level: Option<u32>,
    pub stride: u32,
    pub size: f32,
    /// Gives the middle of a bucket's number from the number's width.
    pub position: &'a dyn Fn(u32, f32) -> Point,
}

impl BucketNumbers<'_> {
    /// Numbers the buckets that hold a task.
    pub fn of_occupied(&self, drawing: &Drawing, taken: &mut Vec<Rect>) -> Vec<Shape> {
        self.shapes(drawing, occupied(drawing.timer, self.level), "number occupied", taken)
    }

    /// Numbers every `stride`th bucket that is clear of `taken`.
    pub fn regular(&self, drawing: &Drawing, taken: &mut Vec<Rect>) -> Vec<Shape> {
        let buckets = (0..drawing.timer.buckets).step_by(self.stride as usize);
        self.shapes(drawing, buckets.collect(), "number", taken)
    }

    fn shapes(
        &self,
        drawing: &Drawing,
        buckets: Vec<u32>,
        class: &'static str,
        taken: &mut Vec<Rect>,
    ) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for bucket in buckets {
            let text = bucket.to_string();
            let width = text_box(&text, Point::default(), self.size).width;
            let at = (self.position)(bucket, width);
            let room = text_box(&text, at, self.size);
            // Two numbers that touch would read as one.
            if is_clear(Rect::around(at, width + 0.3 * self.size, room.height), taken) {
                taken.push(room);
                let name = format!("number/{}/{bucket}", self.level.unwrap_or(0));
                shapes.push(drawing.label(&name, class, at, self.size, &text));
            }
        }
        shapes
    }
}
