//! A timing wheel or a heap that a node keeps in its memory.

mod event;
mod geometry;
mod panels;
mod passes;
mod wheel;

pub use event::Event;
pub use geometry::{Geometry, Threads, WheelType};
pub use panels::{Chip, MAX_CHIPS, TaskLine, TaskStatus, TimerView};
pub use wheel::{Wheel, entity_of};
