//! The Java in the Code pane. Beside another variant, it is the first side's.
//!
//! A line has one number in the whole program: the reader's count from 1, and each built-in file
//! has a range of its own far beyond them.

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::pane::Listing;
use crate::{Rich, Step};

/// The value of `start` that the Code page opens with.
pub const FIRST_EXAMPLE: &str = "java-redis-key-first";

/// Asks for the reader's code in a document, which need not be one that can run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadSource {
    pub document: Document,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// `None` if the text around the code is not TOML.
    pub code: Option<String>,
    pub mistakes: Vec<Mistake>,
    /// The calls that the code does not define.
    pub calls: Vec<Call>,
    /// What a call can be read as, under the name of each bean.
    pub readings: Vec<(String, Vec<Reading>)>,
    /// The example that the code is, and whether it is the fixed half.
    pub example: Option<(Example, bool)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub line: u32,
    pub cause: Rich,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    /// The value of one of [`Source::readings`].
    pub reading: String,
    /// Whether the reading is the compiler's proposal, and not the reader's choice.
    pub is_proposed: bool,
    /// Whether `[calls]` has the reading. Until it does, the code cannot run.
    pub is_written: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// As in `[calls]`.
    pub value: String,
    pub label: String,
}

/// Asks for the document's text with a change to its code. The result need not be able to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteSource {
    pub document: Document,
    pub change: SourceChange,
    /// Makes the built-in consumer idempotent, so that a producer is not blamed for its duplicates.
    pub has_safe_consumer: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SourceChange {
    Replace(String),
    /// Appends the built-in file of this name.
    TakeOver(String),
    Read {
        call: String,
        reading: String,
    },
}

/// Asks for the files of a document's run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Files {
    pub document: Document,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The reader's code as it ran. Line numbers below [`File::first_line`] are about this text.
    pub own: String,
    pub built_in: Vec<File>,
    /// The lines with a call at which a fault can be injected.
    pub breakable: Vec<u32>,
    /// The lines that a fault of the scenario names.
    pub faulted: Vec<u32>,
    /// The limit that the code hit while it ran.
    pub refusal: Option<Mistake>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    /// The name of the service that runs it.
    pub service: String,
    pub text: String,
    pub first_line: u32,
}

impl File {
    /// Turns a line of the program into a line of this file, counted from 1.
    pub fn own_number(&self, line: u32) -> Option<u32> {
        let offset = line.checked_sub(self.first_line)?;
        ((offset as usize) < self.text.lines().count()).then_some(offset + 1)
    }
}

/// Asks for the code that runs at a step, or that ran last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locate {
    pub document: Document,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Position {
    Running {
        line: u32,
        /// The order and the variables, in a few words.
        note: String,
    },
    /// No code runs at the step, and this line is the nearest that did.
    Near(u32),
    /// Code that is not run as Java, such as a timer's or a coordinator's.
    Listing(Listing),
}

/// Asks what can be done to the call on a line, as of a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineFaults {
    pub document: Document,
    pub step: Step,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Examples;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub title: String,
    pub flaw: Rich,
    pub fix: Rich,
    /// The values of `start` that open the flawed code and the fixed.
    pub starts: [String; 2],
}
