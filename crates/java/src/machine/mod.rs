//! Runs a [`crate::Program`].

mod call;
mod describe;
mod execute;
mod heap;
mod intrinsics;
mod value;

pub use heap::Memory;
pub(crate) use intrinsics::intrinsic_named;
pub use value::{Reference, Value};

use crate::program::{Address, Body, Code, FunctionId, Program};
use crate::{Line, Problem, Reason};

/// The exceptions that the machine throws itself, which every program must therefore have.
pub(crate) const THROWN: [&str; 5] = [
    "NullPointerException",
    "ArithmeticException",
    "ArrayIndexOutOfBoundsException",
    "NegativeArraySizeException",
    "StringIndexOutOfBoundsException",
];

/// The only way out of a program.
pub trait Host {
    /// Answers the `native` method with this index in [`Program::host_calls`]. `None` stops the
    /// thread until [`Thread::resume`] brings the answer.
    fn call(&mut self, method: u32, arguments: &[Value]) -> Option<Reply>;

    /// Told before each [`Self::call`].
    fn calling(&mut self, _thread: &Thread, _memory: &Memory) {}

    /// Told when the reader's code is about to return, or any code to throw.
    fn leaving(&mut self, _thread: &Thread, _memory: &Memory) {}
}

#[derive(Clone, Debug, Hash)]
pub enum Reply {
    Value(Value),
    Array(Vec<Value>),
    /// An exception of a class that the compiler was given as a root, and its message.
    Throw(&'static str, Value),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The host has yet to answer a call.
    Waiting,
    Returned(Value),
    Threw {
        class: String,
        message: Option<String>,
    },
    Refused(Problem),
}

#[derive(Clone, Copy, Hash)]
struct Frame {
    function: FunctionId,
    next: Address,
    /// Where its variables begin on the stack.
    base: u32,
}

/// An open `try`.
#[derive(Clone, Copy, Hash)]
struct Handler {
    frames: u32,
    stack: u32,
    target: Address,
}

/// One call into a program, with the objects that only it can reach.
#[derive(Clone, Hash)]
pub struct Thread {
    frames: Vec<Frame>,
    /// Below every frame are the library's table of thread-local variables, and a slot for the one
    /// that is read most.
    stack: Vec<Value>,
    handlers: Vec<Handler>,
    objects: heap::LocalObjects,
}

/// Why an instruction cannot complete.
enum Trap {
    /// The machine throws an exception of this class.
    Raise(&'static str, Value),
    Throw(Value),
    Refuse(Box<Reason>),
    Wait,
}

impl From<Reason> for Trap {
    fn from(reason: Reason) -> Self {
        Self::Refuse(Box::new(reason))
    }
}

const NULL_POINTER: Trap = Trap::Raise("NullPointerException", Value::Null);

/// A thread while it runs.
struct Machine<'a> {
    program: &'a Program,
    memory: &'a mut Memory,
    thread: &'a mut Thread,
    /// Bytes since the thread's objects were last collected.
    allocated: usize,
    /// How many more of a library's instructions may run before the thread next stops.
    fuel: u32,
}

fn code_of(program: &Program, function: FunctionId) -> &Code {
    match &program.function(function).body {
        Body::Code(code) => code,
        _ => unreachable!("a native method has no frame"),
    }
}

impl Thread {
    /// A thread at the start of a static method. It has no parameters.
    pub fn new(program: &Program, function: FunctionId) -> Self {
        let mut stack = Vec::with_capacity(32);
        stack.resize(2 + code_of(program, function).slots as usize, Value::Null);
        let mut frames = Vec::with_capacity(8);
        frames.push(Frame { function, next: 0, base: 2 });
        Self { frames, stack, handlers: Vec::new(), objects: Default::default() }
    }

    /// Runs a new thread, or with a `reply` one that is [`Stop::Waiting`].
    pub fn resume(
        &mut self,
        program: &Program,
        memory: &mut Memory,
        host: &mut dyn Host,
        reply: Option<Reply>,
    ) -> Stop {
        Machine { program, memory, thread: self, allocated: 0, fuel: execute::FUEL }
            .run(host, reply)
    }

    /// The frames of the reader's code, innermost first, each with its line.
    fn own_frames<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = (Frame, Line)> {
        self.frames.iter().rev().filter_map(|frame| {
            let lines = &code_of(program, frame.function).lines;
            let line = *lines.get(frame.next.saturating_sub(1) as usize)?;
            (line > 0).then_some((*frame, line))
        })
    }

    /// The line of the reader's code that the thread is in, or 0.
    pub fn line(&self, program: &Program) -> Line {
        self.own_frames(program).next().map_or(0, |(_, line)| line)
    }
}
