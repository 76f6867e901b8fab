//! The Java in the Code pane: the reader's text, changes to it, and what runs in it.

mod lines;
mod program;
mod read;
mod readings;
mod write;

pub use program::{line_faults, locate, program};
pub use read::read;
pub use write::write;
