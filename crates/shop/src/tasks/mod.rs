//! `kind = "timers"`: one wheel or heap alone, and the tasks that the scenario adds to it.

mod node;
mod report;

pub(crate) use node::blueprint;
pub(crate) use report::report;
pub use report::{TaskPlacement, TaskReport};
