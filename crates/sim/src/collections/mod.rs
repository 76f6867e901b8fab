//! Containers for simulated state. They iterate in a fixed order, and each use adds little to the
//! WebAssembly download.

mod lists;
mod log;
mod map;

pub use lists::{ListHead, Lists};
pub use log::Log;
pub use map::Map;
