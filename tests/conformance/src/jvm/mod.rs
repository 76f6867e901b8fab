//! Compares the Java machine with a JVM, on small programs that print and may throw.

mod generate;
mod program;
mod recording;

pub use program::{Outcome, Program};
pub use recording::Recording;

/// What the command calls this comparison.
pub const NAME: &str = "jvm";
