//! What the crate refuses, and what a stopped thread is. Agreement with a JVM is tested in
//! `tests/conformance`.

mod limits;
mod mistakes;
mod syntax_errors;
mod threads;

use halfwheel_java::compiler::{Closed, Sources, compile, standard_library};
use halfwheel_java::{Host, Memory, Problem, Program, Reply, Stop, Thread, Value, syntax};

/// Stops the thread at every call, as at `Thread.sleep`.
struct Stopping;

impl Host for Stopping {
    fn call(&mut self, _method: u32, _arguments: &[Value]) -> Option<Reply> {
        None
    }
}

/// Compiles bare members, from their static method `run`.
fn program(source: &str) -> Result<Program, Problem> {
    let sources = Sources {
        library: standard_library(),
        own: syntax::parse(source)?,
        roots: vec![(syntax::BARE_CLASS.to_owned(), "run".to_owned())],
        thrown: &["IllegalStateException"],
    };
    compile(sources, &mut Closed).map_err(|mut problems| problems.remove(0))
}

fn thread(program: &Program) -> Thread {
    Thread::new(program, program.find(syntax::BARE_CLASS, "run").unwrap())
}

/// Runs to the end, and answers every call with `null`.
fn run(source: &str) -> Stop {
    let program = match program(source) {
        Ok(program) => program,
        Err(problem) => return Stop::Refused(problem),
    };
    let (mut thread, mut memory) = (thread(&program), Memory::new(&program));
    let mut stop = thread.resume(&program, &mut memory, &mut Stopping, None);
    while stop == Stop::Waiting {
        stop = thread.resume(&program, &mut memory, &mut Stopping, Some(Reply::Value(Value::Null)));
    }
    stop
}
