//! Answers a running thread's `native` calls, and keeps the first that needs a step.

use halfwheel_java::{Host, Line, Memory, Reply, Thread, Value};
use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{CallSite, Scope};
use halfwheel_spring::Mistake;

use super::runtime::Binding;
use super::thread_state::ThreadState;
use super::{Call, Native, Runtime, Start};

/// A thread's variables at one moment.
pub struct Inspection {
    pub node: NodeId,
    pub order: Option<EntityId>,
    pub line: Line,
    pub variables: Vec<(String, String)>,
}

/// A call that is waiting for its step.
#[derive(Clone, Hash)]
pub(super) struct PendingCall {
    pub method: u32,
    pub arguments: Vec<Value>,
}

pub(super) struct ShopHost<'a, 's, 'c> {
    pub scope: &'a mut Scope<'s, 'c>,
    pub state: &'a mut ThreadState,
    pub runtime: &'a Runtime,
    pub stopped_at: Option<Result<PendingCall, Mistake>>,
}

impl ShopHost<'_, '_, '_> {
    pub fn inspect(&mut self, thread: &Thread, memory: &Memory) {
        let (node, order) = (self.scope.me, self.scope.entity_if_any());
        let program = &self.runtime.code().program;
        self.scope.inspect(|| Inspection {
            node,
            order,
            line: thread.line(program),
            variables: thread.variables(program, memory),
        });
    }
}

impl Host for ShopHost<'_, '_, '_> {
    fn calling(&mut self, thread: &Thread, memory: &Memory) {
        self.scope.set_line(thread.line(&self.runtime.code().program));
        self.inspect(thread, memory);
    }

    fn call(&mut self, method: u32, arguments: &[Value]) -> Option<Reply> {
        let line = self.scope.line();
        let mut call =
            Call { scope: self.scope, state: self.state, runtime: self.runtime, arguments, line };
        let binding = self.runtime.linked.bindings[method as usize];
        if let Some(value) = binding.pure(&call.context(), arguments) {
            return Some(Reply::Value(value));
        }
        let Binding::Native(native) = binding else { unreachable!("a setting is pure") };
        let site = match (native.start)(&mut call) {
            Start::Reply(reply) => return Some(reply),
            Start::Refuse(mistake) => {
                self.stopped_at = Some(Err(mistake.at(line)));
                return None;
            }
            Start::Call(aliases) if !call.is_built_in() && line > 0 => {
                CallSite { name: self.runtime.line_name(line), aliases, is_fault_point: true }
            }
            Start::Call(_) => match call.mark().step {
                Some(name) => CallSite { name, aliases: &[], is_fault_point: true },
                None => unnamed(native),
            },
            Start::Wait => unnamed(native),
        };
        self.scope.set_call_site(site);
        self.stopped_at = Some(Ok(PendingCall { method, arguments: arguments.into() }));
        None
    }

    fn leaving(&mut self, thread: &Thread, memory: &Memory) {
        let line = thread.line(&self.runtime.code().program);
        if line != std::mem::take(&mut *self.state.ended_at) && line > 0 {
            *self.state.left_at = line;
            self.inspect(thread, memory);
        }
    }
}

fn unnamed(native: &Native) -> CallSite {
    let name = native.name.split_once('.').map_or(native.name, |(_, method)| method);
    CallSite { name, ..CallSite::default() }
}
