//! Wheel against heap: the four structures get the same timers, at growing loads.

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::timer::Structure;

pub const LOADS: [u32; 7] = [1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// Every wheel gets Netty's default tick and size.
pub const TICK: Millis = 100;
pub const BUCKETS: u32 = 512;
pub const MAX_DELAY: Millis = 60_000;
/// A browser's clock is coarse, so a lighter load is repeated until this many timers have been
/// timed.
pub const MIN_TIMED: u32 = 100_000;

/// Asks for one structure to be measured at one load.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub structure: Structure,
    pub load: u32,
    pub cancelled_percent: u32,
}

/// How one structure did at one load.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub structure: Structure,
    pub load: u32,
    pub fired: u32,
    pub operations: u64,
    pub nanos_per_timer: u64,
    /// The greatest lateness of any timer.
    pub late: Millis,
    pub early: Millis,
}

/// The measurements of a race, in the order in which they are made.
pub fn schedule(cancelled_percent: u32) -> impl Iterator<Item = Measure> {
    LOADS.into_iter().flat_map(move |load| {
        Structure::ALL.map(|structure| Measure { structure, load, cancelled_percent })
    })
}
