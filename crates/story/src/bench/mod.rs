//! The workbench of the Timers page: the same tasks on two structures, under one clock.
//!
//! It is a timers scenario with a variant for each side, so whatever is done by hand can be opened
//! in the playground.

mod change;
mod document;
mod table;

pub use change::change;
pub use document::start;
pub use table::show;
