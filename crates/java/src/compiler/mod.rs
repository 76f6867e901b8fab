//! Syntax trees to a [`Program`]. Only what the roots can reach is compiled.

mod assignment;
mod body;
mod call;
mod classes;
mod closure;
mod expression;
mod link;
mod names;
mod statement;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use call::name_of_call;

use crate::program::{ClassId, FIRST_NAMES, Name};
use crate::syntax::{Class, Expression, parse_generated};
use crate::{Line, Problem, Program, Reason};

const LIBRARY: [&str; 13] = [
    include_str!("../../library/Lang.java"),
    include_str!("../../library/Support.java"),
    include_str!("../../library/Numbers.java"),
    include_str!("../../library/Strings.java"),
    include_str!("../../library/Exceptions.java"),
    include_str!("../../library/Functions.java"),
    include_str!("../../library/Collections.java"),
    include_str!("../../library/Maps.java"),
    include_str!("../../library/Streams.java"),
    include_str!("../../library/Concurrent.java"),
    include_str!("../../library/Futures.java"),
    include_str!("../../library/Atomics.java"),
    include_str!("../../library/Time.java"),
];

/// The part of the JDK that programs can use. Its `$Host` class lists what it needs of the host.
pub fn standard_library() -> Vec<Class> {
    thread_local! {
        static PARSED: Vec<Class> =
            LIBRARY.iter().flat_map(|source| parse_generated(source, 0)).collect();
    }
    PARSED.with(Vec::clone)
}

#[derive(Default)]
pub struct Sources {
    /// Classes that cannot see the reader's, which may therefore have the same names.
    pub library: Vec<Class>,
    pub own: Vec<Class>,
    /// The static methods that threads will start at, each as its class and its name.
    pub roots: Vec<(String, String)>,
    /// The classes of the exceptions that the host throws.
    pub thrown: &'static [&'static str],
}

/// Says what the reader's code means where it does not say so itself.
pub trait Environment {
    /// The value of a variable or a constant that is not declared, such as `log` or `Status.PAID`.
    fn value_of(&mut self, _name: &str, _line: Line) -> Option<Expression> {
        None
    }

    /// Whether a class that is not declared may be made with `new` or a builder, as an open record.
    fn is_data_class(&mut self, _name: &str) -> bool {
        false
    }

    /// What to compile in place of a call. A call that is not defined and gets nothing is refused.
    fn replace(&mut self, _call: &Call) -> Option<Expression> {
        None
    }
}

/// The environment of code that declares all that it uses.
pub struct Closed;

impl Environment for Closed {}

/// The variable by which what replaces a call reaches the object that it was made on.
pub const RECEIVER: &str = "$receiver";

pub struct Call<'a> {
    /// The receiver's name and the method's, as in `inventoryService.reduce`.
    pub name: &'a str,
    /// As it was written. It has been evaluated already, and [`RECEIVER`] names its value.
    pub receiver: Option<&'a Expression>,
    /// The simple name of the receiver's static type, or nothing.
    pub class: &'a str,
    pub method: &'a str,
    pub arguments: &'a [Expression],
    /// The simple name of the type that the result is used as, or nothing. If a method is
    /// called on the result, a dot and that method's name.
    pub wanted: &'a str,
    /// Whether there is an object, and not a class or a name that nothing declares.
    pub has_object: bool,
    /// Whether that object may be an open record.
    pub is_open: bool,
    pub is_defined: bool,
    pub line: Line,
}

struct Compiler<'a> {
    environment: &'a mut dyn Environment,
    program: Program,
    names: BTreeMap<String, Name>,
    classes: Vec<classes::ClassInfo>,
    /// Without the lambdas.
    classes_named: BTreeMap<String, Vec<ClassId>>,
    /// The method that is being compiled, and above it the lambdas and anonymous classes in it.
    bodies: Vec<body::Body>,
    /// The names of the methods that some code calls on an object.
    invoked: BTreeSet<String>,
    problems: Vec<Problem>,
    line: Line,
}

/// Gives every problem, in the order of their lines.
pub fn compile(
    sources: Sources,
    environment: &mut dyn Environment,
) -> Result<Program, Vec<Problem>> {
    let mut compiler = Compiler {
        environment,
        program: Program::default(),
        names: BTreeMap::new(),
        classes: Vec::new(),
        classes_named: BTreeMap::new(),
        bodies: Vec::new(),
        invoked: BTreeSet::new(),
        problems: Vec::new(),
        line: 0,
    };
    for name in FIRST_NAMES {
        compiler.intern(name);
    }
    compiler.declare_all(sources.library, sources.own);
    compiler.link(&sources.roots, sources.thrown);
    compiler.problems.sort_by_key(|problem| problem.line);
    if compiler.problems.is_empty() { Ok(compiler.program) } else { Err(compiler.problems) }
}

impl Compiler<'_> {
    fn intern(&mut self, text: &str) -> Name {
        if let Some(name) = self.names.get(text) {
            return *name;
        }
        let name = self.program.strings.len() as Name;
        self.program.strings.push(text.into());
        self.names.insert(text.to_owned(), name);
        name
    }

    fn report(&mut self, reason: Reason) {
        let problem = reason.at(self.line);
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}
