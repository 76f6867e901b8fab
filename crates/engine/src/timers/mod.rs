//! Timing wheels in a run: the [`Wheel`] that any node can keep, and `kind = "timers"`, which shows one alone.

mod narration;
mod node;
mod report;
pub mod settings;
mod view;
mod wheel;

pub(crate) use node::blueprint;
pub use report::{TaskPlacement, TaskReport};
pub use settings::{Geometry, WheelType};
pub use view::{Chip, Fortune, MOST_CHIPS, TaskLine, TimerView};
pub use wheel::Wheel;
