//! A timing wheel or a heap at one instant.

use serde::{Deserialize, Serialize};

use crate::Millis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    /// The true time from which the timer's ticks count.
    pub origin: Millis,
    pub tick: Millis,
    /// How many buckets a level has.
    pub buckets: u32,
    /// Whether the pointer goes on with time. Kafka's only jumps, and a slow task or a fault stops
    /// the others.
    pub turning: bool,
}

/// How a wheel is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WheelForm {
    #[default]
    Dial,
    /// A row of buckets with linked lists, as textbooks draw it.
    Row,
}
