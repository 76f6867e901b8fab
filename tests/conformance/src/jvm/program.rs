//! The programs, and what they do on our machine.

use halfwheel_java::compiler::{Closed, Sources, compile, standard_library};
use halfwheel_java::{Host, Memory, Problem, Reply, Stop, Thread, Value, syntax};
use serde::{Deserialize, Serialize};

use super::generate;

/// Each `public static void` method of these classes is a program.
const WRITTEN: [(&str, &str); 3] = [
    ("Language", include_str!("../../programs/Language.java")),
    ("Library", include_str!("../../programs/Library.java")),
    ("Idioms", include_str!("../../programs/Idioms.java")),
];
const SEEDS: u64 = 240;

#[derive(Clone)]
pub struct Program {
    pub class: String,
    pub method: String,
    /// Of the whole class.
    pub source: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub printed: String,
    /// The simple name of the exception that ended the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threw: Option<String>,
}

impl Program {
    pub fn all() -> Vec<Self> {
        let generated = (0..SEEDS).map(|seed| {
            let method = format!("public static void run() {{\n{}\n}}", generate::body(seed));
            (
                format!("Seed{seed}"),
                format!("import java.util.*;\npublic class Seed{seed} {{\n{method}\n}}"),
            )
        });
        let written = WRITTEN.map(|(class, source)| (class.to_owned(), source.to_owned()));
        let mut programs = Vec::new();
        for (class, source) in written.into_iter().chain(generated) {
            let methods = source.split("public static void ").skip(1);
            programs.extend(methods.filter_map(|rest| rest.split_once('(')).map(|(method, _)| {
                Self { class: class.clone(), method: method.to_owned(), source: source.clone() }
            }));
        }
        programs
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.class, self.method)
    }

    pub(super) fn fingerprint(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(self.source.as_bytes()))
    }

    pub fn run(&self) -> Result<Outcome, Vec<Problem>> {
        let sources = Sources {
            library: standard_library(),
            own: syntax::parse(&self.source).map_err(|problem| vec![problem])?,
            roots: vec![(self.class.clone(), self.method.clone())],
            thrown: &[],
        };
        let program = compile(sources, &mut Closed)?;
        let root = program.find(&self.class, &self.method).expect("it was a root");
        let mut console = Console { calls: &program.host_calls, printed: String::new() };
        let memory = &mut Memory::new(&program);
        let threw = match Thread::new(&program, root).resume(&program, memory, &mut console, None) {
            Stop::Returned(_) => None,
            Stop::Threw { class, .. } => Some(class),
            Stop::Waiting => Some("(it waits for a clock or a thread)".to_owned()),
            Stop::Refused(problem) => return Err(vec![problem]),
        };
        Ok(Outcome { printed: console.printed, threw })
    }
}

/// The host of a program that has one thread and no clock.
struct Console<'a> {
    calls: &'a [String],
    printed: String,
}

impl Host for Console<'_> {
    fn call(&mut self, method: u32, arguments: &[Value]) -> Option<Reply> {
        match &*self.calls[method as usize] {
            "$Host.print" => self.printed += arguments[0].as_str()?,
            "$Host.thread" => return Some(Reply::Value(1_i64.into())),
            "$Host.numberFor" | "$Host.unpark" => {}
            _ => return None,
        }
        Some(Reply::Value(Value::Null))
    }
}
