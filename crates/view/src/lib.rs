//! The plain data that passes between the page and its worker. Text in it is already in the
//! reader's language, and none of it is markup.

pub mod address;
pub mod annotation;
pub mod bench;
pub mod compare;
pub mod course;
pub mod document;
pub mod edit;
pub mod export;
pub mod form;
pub mod frame;
pub mod head;
pub mod homework;
pub mod opening;
pub mod outline;
pub mod pane;
pub mod playlist;
pub mod problem;
pub mod protocol;
pub mod race;
pub mod renaming;
pub mod rich;
pub mod search;
pub mod sheet;
pub mod source;
pub mod state;
pub mod timer;

mod lang;

pub use lang::Lang;
pub use rich::{Entity, Rich};

/// An instant of simulated time, or a length of it.
pub type Millis = u64;

/// A position in a story, counted from 0. Addresses and the diagram count from 1.
pub type Step = u32;

/// An index into [`outline::Side::machines`].
pub type MachineId = u32;

/// An index into a run's events.
pub type EventId = u32;
