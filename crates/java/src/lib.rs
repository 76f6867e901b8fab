//! Java source, compiled to a compact [`Program`] and run on a machine that can stop at any call.
//!
//! A stopped [`Thread`] is plain data that can be cloned and hashed, which is all that rewind and
//! search need. The crate knows no system: a `native` method is a call to the [`Host`].
//!
//! Types are checked as the program runs, because pasted code names classes that it does not
//! declare. The compiler works out static types where it can, for the places where Java's meaning
//! depends on them.

pub mod compiler;
mod dispatch;
pub mod machine;
mod number;
mod problem;
pub mod program;
pub mod syntax;

pub use machine::{Host, Memory, Reply, Stop, Thread, Value};
pub use number::Primitive;
pub use problem::{Line, Problem, Reason, limits};
pub use program::Program;
