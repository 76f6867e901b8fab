//! The routine that runs one Java thread to its end.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use halfwheel_java::program::FunctionId;
use halfwheel_java::{Line, Memory, Reply, Stop, Thread, Value};
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Ctx, Exception, Locals, Routine, Scope, Step, Unkeyed};
use halfwheel_sim::key::KeyWriter;
use halfwheel_sim::trace::Arg;
use halfwheel_spring::{EntryKind, Mistake, MistakeKind, built_in};

use super::host::{PendingCall, ShopHost};
use super::runtime::Binding;
use super::thread_state::ThreadState;
use super::{Call, Native, Runtime};

/// An exception that the code has made itself.
const THROWN: Exception = Exception("exception.java");
/// A listener's status that asks for another delivery.
const RETRY_STATUS: Exception = Exception("exception.retry-status");

/// A local for as long as the thread runs.
#[derive(Clone, Hash)]
struct Running {
    thread: Thread,
    state: ThreadState,
    call: Option<PendingCall>,
    reply: Option<Reply>,
    /// The order that the routine was about, since the code may turn to others.
    order: Option<EntityId>,
}

/// How a thread has ended. It is a local until [`take_outcome`].
#[derive(Clone, Hash)]
pub struct Outcome {
    /// Null if it threw.
    pub value: Value,
    /// Whether it has committed a cancellation.
    pub has_cancelled: bool,
    /// Whether it left a batch of rows unfinished.
    pub has_rows: bool,
    pub has_worked: Unkeyed<bool>,
    pub line: Unkeyed<Line>,
}

/// The fields of a process's beans. It is there only once they differ from how they begin, so that
/// a process without state costs a search nothing.
pub(super) struct ProcessMemory {
    pub memory: Memory,
    key: u128,
}

impl Hash for ProcessMemory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.key);
    }
}

fn runtime(ctx: &Ctx) -> Arc<Runtime> {
    ctx.program().expect("a shop has its code")
}

/// Makes the step run an entry point. The step throws if the code does.
pub fn enter(scope: &mut Scope, kind: &EntryKind) {
    let function = runtime(scope).entry(kind, scope.me.role, scope.scenario()).function;
    let first_step: Option<&[&str]> = match kind {
        EntryKind::CheckLocal => Some(&["check"]),
        EntryKind::Consume(_) => Some(&["dedupe"]),
        _ => None,
    };
    let reads_replica = *kind == EntryKind::CheckLocal;
    begin(scope, function, ThreadState { first_step, reads_replica, ..ThreadState::default() });
}

pub(super) fn begin(scope: &mut Scope, function: FunctionId, state: ThreadState) {
    let running = new_thread(scope, function, state);
    scope.set(running);
    scope.run(&THREAD);
}

fn new_thread(scope: &Scope, function: FunctionId, state: ThreadState) -> Running {
    let thread = Thread::new(&runtime(scope).code().program, function);
    Running { thread, state, call: None, reply: None, order: scope.entity_if_any() }
}

pub fn take_outcome(scope: &mut Scope) -> Outcome {
    Arc::unwrap_or_clone(scope.locals_mut().take().expect("a thread has just ended"))
}

/// Starts the thread that the code has queued, for its parent's order.
pub fn spawn(call: &mut Call, mut locals: Locals) {
    *call.state.has_worked = true;
    let origin = Unkeyed(Some(call.state.origin.unwrap_or(call.scope.id)));
    let state = ThreadState {
        origin,
        first_step: call.state.first_step,
        waits: call.state.waits,
        ..ThreadState::default()
    };
    locals.set(new_thread(call.scope, call.runtime.code().task, state));
    call.scope.start(&THREAD, locals);
}

pub fn wake_parked(ctx: &mut Ctx) {
    let is_parked = |running: &Running| running.state.is_parked;
    let parked = ctx.other_routines().filter(|(_, locals)| locals.find().is_some_and(is_parked));
    for id in parked.map(|(id, _)| id).collect::<Vec<_>>() {
        ctx.wake_once(id);
    }
}

static THREAD: Routine = Routine {
    name: "java",
    steps: &[
        Step::plain("run", run),
        Step::at_call_site("call", |scope| with_call(scope, |native, call| (native.act)(call)))
            .then(|scope| {
                scope.goto("run");
                answer(scope, |native, call| (native.then)(call));
            })
            .catch("catch"),
        Step::plain("catch", |scope| {
            scope.goto("run");
            let exception = scope.caught().expect("only a failure leads here");
            answer(scope, |native, call| {
                let class = (native.failed)(call, exception);
                call.throw(class, exception)
            });
        }),
    ],
};

/// The thread is out of the locals meanwhile, so that it can change without being copied.
fn with_running<T>(
    scope: &mut Scope,
    work: impl FnOnce(&mut Scope, &mut Running, &Runtime) -> T,
) -> T {
    let mut running = scope.locals_mut().take().expect("a thread is running");
    let result = work(scope, Arc::make_mut(&mut running), &runtime(scope));
    scope.locals_mut().restore(running);
    result
}

fn make_call<T>(
    scope: &mut Scope,
    running: &mut Running,
    runtime: &Runtime,
    work: impl FnOnce(&Native, &mut Call) -> T,
) -> T {
    let PendingCall { method, arguments } = running.call.as_ref().expect("the thread is in a call");
    let Binding::Native(native) = runtime.linked.bindings[*method as usize] else {
        unreachable!("a setting needs no step")
    };
    let line = scope.line();
    work(native, &mut Call { scope, state: &mut running.state, runtime, arguments, line })
}

fn with_call(scope: &mut Scope, work: impl FnOnce(&Native, &mut Call)) {
    with_running(scope, |scope, running, runtime| make_call(scope, running, runtime, work));
}

fn answer(scope: &mut Scope, work: impl FnOnce(&Native, &mut Call) -> Reply) {
    with_running(scope, |scope, running, runtime| {
        running.reply = Some(make_call(scope, running, runtime, work))
    });
}

fn run(scope: &mut Scope) {
    match with_running(scope, resume) {
        Ok(Stop::Waiting) => {}
        Ok(Stop::Returned(value)) => end(scope, value),
        Ok(Stop::Threw { class, message }) => throw(scope, &class, message.as_deref()),
        Ok(Stop::Refused(problem)) => scope.refuse(Mistake::from(problem)),
        Err(mistake) => scope.refuse(mistake),
    }
}

fn resume(scope: &mut Scope, running: &mut Running, runtime: &Runtime) -> Result<Stop, Mistake> {
    let program = &runtime.code().program;
    let stored = scope.process_memory::<ProcessMemory>().map(|process| &process.memory);
    let before = stored.or(runtime.linked.memory.as_ref()).cloned();
    let mut host = ShopHost { scope, state: &mut running.state, runtime, stopped_at: None };
    let mut memory = match before.clone() {
        Some(memory) => memory,
        None => make_beans(&mut host)?,
    };
    let reply = running.reply.take();
    if reply.is_some() {
        host.inspect(&running.thread, &memory);
    }
    let stop = running.thread.resume(program, &mut memory, &mut host, reply);
    running.call = host.stopped_at.transpose()?;

    let has_state = scope.process_memory::<ProcessMemory>().is_some();
    let is_changed =
        |memory: &Memory| before.as_ref().is_none_or(|before| !memory.is_clone_of(before));
    let is_last = || !scope.other_routines().any(|(_, locals)| locals.find::<Running>().is_some());
    if stop != Stop::Waiting && (has_state || is_changed(&memory)) && is_last() {
        memory.collect();
    }
    if is_changed(&memory) {
        let mut writer = KeyWriter::default();
        memory.hash(&mut writer);
        scope.set_process_memory(ProcessMemory { memory, key: writer.take_key() });
    }
    Ok(stop)
}

/// A process whose beans read the clock or draw a number makes its own, as its first thread begins.
fn make_beans(host: &mut ShopHost) -> Result<Memory, Mistake> {
    let code = host.runtime.code();
    let mut memory = Memory::new(&code.program);
    match Thread::new(&code.program, code.start).resume(&code.program, &mut memory, host, None) {
        Stop::Returned(_) => Ok(memory),
        Stop::Refused(problem) => Err(problem.into()),
        Stop::Threw { class, .. } => Err(MistakeKind::ThrowsAtStart(class).at(*host.state.left_at)),
        Stop::Waiting => {
            host.stopped_at.take().transpose()?;
            Err(MistakeKind::CallsAtStart.at(host.scope.line()))
        }
    }
}

fn end(scope: &mut Scope, value: Value) {
    let running: Arc<Running> = scope.locals_mut().take().expect("a thread is running");
    let ThreadState { has_cancelled, has_rows, has_worked, left_at, .. } = running.state;
    scope.set(Outcome { value, has_cancelled, has_rows, has_worked, line: left_at });
    if scope.entity_if_any() != running.order {
        scope.set_entity(running.order);
    }
    scope.set_line(0);
    scope.finish();
}

fn throw(scope: &mut Scope, class: &str, message: Option<&str>) {
    let state = &scope.locals().find::<Running>().expect("a thread is running").state;
    let line = *state.left_at;
    let known =
        state.exception.into_iter().chain([RETRY_STATUS]).find(|known| Some(known.0) == message);
    let exception = known.unwrap_or(THROWN);
    if line > 0 && !built_in::has_line(line) {
        scope.set_line(line);
        let key = if exception == RETRY_STATUS { "java.retry-status" } else { "java.threw" };
        scope.tell(key).with("exception", Arg::excerpt(class));
    }
    end(scope, Value::Null);
    scope.rethrow(exception);
}
