//! Shapes that follow the simulated clock: pointers and countdowns.

use halfwheel_text::Words;
use halfwheel_view::Millis;

use super::Pose;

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
