//! Seeded random scenarios, and what must be true of every run. Nothing that is shipped depends on
//! this crate.
//!
//! Keys and values are drawn from the engine's table of settings, and faults from the places where
//! a run is open to them, so a new setting, message or step is covered as soon as it exists.

mod designs;
mod edit;
mod examine;
mod faults;
mod generate;
mod rng;
mod shrink;
mod sweep;

pub use designs::design;
pub use examine::{Defect, Depth, Examination, examine};
pub use faults::FaultMix;
pub use generate::{endless_retries, faulted, pairings, scenario, varied};
pub use rng::Rng;
pub use shrink::shrink;
pub use sweep::{SearchMiss, SweepResult, sweep};
