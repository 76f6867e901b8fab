//! Source text to a syntax tree. Only `parse` knows the parser library.

mod generate;
mod literal;
mod parse;
mod scan;
mod tree;
mod visit;

pub use generate::capitalized;
use parse::Lines;
pub use tree::*;
pub use visit::Node;

use crate::{Line, Problem, Reason, limits};

/// The class that holds fields and methods that were written outside any.
pub const BARE_CLASS: &str = "$Code";

/// Reads a reader's code: classes, with or without `package` and `import` lines, or bare members.
pub fn parse(source: &str) -> Result<Vec<Class>, Problem> {
    if source.len() > limits::SOURCE_BYTES {
        return Err(Reason::TooLong.at(1));
    }
    let mut classes = parse::classes(source, Lines::From(1), false)?;
    classes.iter_mut().for_each(generate::apply_lombok);
    Ok(classes)
}

/// Reads code that a program wrote, all of which counts as being on `line`.
///
/// # Panics
/// If it is not valid, which is a fault of that program.
pub fn parse_generated(source: &str, line: Line) -> Vec<Class> {
    parse_trusted(source, Lines::All(line))
}

/// The same for a file whose lines are numbered from `first`.
pub fn parse_file(source: &str, first: Line) -> Vec<Class> {
    parse_trusted(source, Lines::From(first))
}

fn parse_trusted(source: &str, lines: Lines) -> Vec<Class> {
    parse::classes(source, lines, true)
        .unwrap_or_else(|problem| panic!("generated code is valid: {problem:?} in {source}"))
}

/// The same for the members of a class.
pub fn parse_members(source: &str, line: Line) -> Class {
    parse_generated(&format!("class Members {{ {source} }}"), line).remove(0)
}
