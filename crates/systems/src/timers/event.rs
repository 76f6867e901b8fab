//! What a wheel reports.

use halfwheel_wheel::Placement;

use super::{Geometry, WheelType};

/// Each event is about the task that it concerns. Times are true times, in milliseconds.
#[derive(Clone, Copy)]
pub enum Event {
    /// The task has no bucket yet, or never will.
    Added {
        kind: WheelType,
        delay: i64,
    },
    /// The task has entered a bucket. `buckets` is the number that a level really has.
    Placed {
        geometry: Geometry,
        buckets: u32,
        placement: Placement,
        delay: i64,
        is_new: bool,
    },
    /// The pointer has passed the task's bucket, which leaves `rounds`. With `skips`, the next pass
    /// to be reported is the last.
    Passed {
        bucket: u32,
        rounds: u64,
        skips: bool,
    },
    Fired {
        geometry: Geometry,
        due: i64,
        late_by: i64,
    },
    Cancelled {
        kind: WheelType,
        is_in_time: bool,
    },
}
