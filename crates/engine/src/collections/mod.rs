//! Containers for simulated state. They iterate in a fixed order, and each use adds little to the download.

mod log;
mod map;

pub use log::Log;
pub use map::Map;
