//! The key that asks for a run's costs.

use halfwheel_sim::scenario::{Part, Setting};

use super::shop::is_shop;

/// Whether the story ends with the run's costs and each order's times.
pub static MEASURE: Setting<bool> = Setting::flag("measure").when(is_shop);

pub(super) static PART: Part = Part { settings: &[&MEASURE.spec], ..Part::EMPTY };
