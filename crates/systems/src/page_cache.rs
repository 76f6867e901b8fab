//! What the operating system does with writes that a server leaves to it.

use halfwheel_sim::time::{Millis, SECOND};

/// Linux writes dirty pages back after about this long. A loss of power takes what it has not.
pub(crate) const WRITEBACK: Millis = 30 * SECOND;
