//! Why code is refused, when it is compiled or as it runs.

use serde::{Deserialize, Serialize};

/// A line of the reader's source, counted from 1. Library code is on line 0.
pub type Line = u32;

pub mod limits {
    pub const SOURCE_BYTES: usize = 64 * 1024;
    /// Of brackets, and of calls to the reader's own methods.
    pub const DEPTH: usize = 64;
    /// Of the reader's own code, between two stops of a thread.
    pub const INSTRUCTIONS: u32 = 100_000;
    pub const HEAP_BYTES: usize = 1024 * 1024;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub line: Line,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Reason {
    TooLong,
    TooDeep,
    /// Punctuation from a Chinese keyboard or a word processor, and the ASCII that it stands for.
    FullWidth {
        found: char,
        meant: char,
    },
    StrayCharacter(char),
    /// A bracket, quote or comment that is opened and never closed.
    Unclosed(String),
    /// A closing bracket that closes nothing.
    Unopened(char),
    Missing(char),
    /// The parser cannot go on at this token.
    Unexpected(String),
    BadLiteral(String),
    /// Valid Java that this crate does not run, by its keyword or a sample of it.
    Unsupported(String),
    UnknownName(String),
    /// A call that neither the code nor a library defines, as `receiver.method`.
    UnknownCall(String),
    /// The method or constructor exists, but not with this many arguments.
    WrongArguments(String),
    Duplicate(String),
    NoResultType(String),
    MissingReturn(String),
    /// A `break`, `continue` or `yield` with nothing to leave.
    NothingToLeave,
    /// A value of this class met an operation that `javac` would have refused for it.
    WrongType(String),
    CallsTooDeep,
    TooManyInstructions,
    HeapTooLarge,
}

impl Reason {
    pub fn at(self, line: Line) -> Problem {
        Problem { line, reason: self }
    }
}
