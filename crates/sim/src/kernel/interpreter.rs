//! What a routine needs in order to interpret a program: the program, the memory that its threads
//! share, and lines by which faults and the story know where it is.

use std::any::Any;
use std::sync::Arc;

use super::machine::Machine;
use super::{ActivationId, CallSite, Ctx, Data, Locals, Peek, Scope, State, World};
use crate::cast::{NodeId, Role};
use crate::time::Millis;

/// A program can have periodic jobs on any kind of node, which never hears of them.
pub trait Program: Any + Send + Sync {
    /// Called after a node's own [`super::Input::Start`].
    fn start(&self, ctx: &mut Ctx);

    fn has_job(&self, name: &str, role: Role) -> bool;

    fn run_job(&self, name: &'static str, ctx: &mut Ctx);

    /// As [`super::Node::next_work_at`].
    fn next_work_at(&self, name: &'static str, peek: &Peek) -> Option<Millis>;
}

impl Machine {
    /// The program, if this job is one of its own.
    pub(super) fn owner_of_job(&self, name: &str, role: Role) -> Option<&Arc<dyn Program>> {
        self.plan.program.as_ref().filter(|program| program.has_job(name, role))
    }

    fn routines(&self, node: NodeId) -> impl Iterator<Item = (ActivationId, &Locals)> {
        let activations = self.host(node).activations.iter();
        activations.filter_map(|(id, activation)| Some((*id, &activation.as_ref()?.locals)))
    }
}

impl Ctx<'_> {
    /// [`super::Blueprint::program`], if it is a `T`.
    pub fn program<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        (self.machine.plan.program.clone()? as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// What the node's routines share, whatever kind of node it is. A crash takes it.
    pub fn process_memory<T: Any>(&self) -> Option<&T> {
        self.machine.host(self.me).memory.as_ref()?.get()
    }

    pub fn set_process_memory(&mut self, memory: impl State) {
        self.machine.host_mut(self.me).memory = Some(Data::new(memory));
    }

    /// The node's routines that are waiting or about to start.
    pub fn other_routines(&self) -> impl Iterator<Item = (ActivationId, &Locals)> {
        self.machine.routines(self.me)
    }

    /// Hands something that is costly to describe to a recorder that has asked for it.
    pub fn inspect<T: Any + Send + Sync>(&mut self, describe: impl FnOnce() -> T) {
        if let Some(inspections) = &mut self.recorder.inspections {
            inspections.push(Box::new(describe()));
        }
    }
}

impl Scope<'_, '_> {
    /// Names the next [`super::Step::at_call_site`].
    pub fn set_call_site(&mut self, site: CallSite) {
        *self.activation.call_site = site;
    }

    pub fn line(&self) -> u32 {
        *self.activation.line
    }

    /// Sets the line that the routine's events are on from now on. 0 is none.
    pub fn set_line(&mut self, line: u32) {
        *self.activation.line = line;
        self.current_step();
    }

    /// Ends the run after this turn, with no verdict. The routine goes no further.
    pub fn refuse(&mut self, reason: impl State) {
        self.ctx.machine.refusal.get_or_insert(Data::new(reason));
        self.wait(None);
    }
}

impl<'a> Peek<'a> {
    pub fn program<T: Any>(&self) -> Option<&'a T> {
        (self.world.machine.plan.program.as_deref()? as &dyn Any).downcast_ref()
    }

    /// See [`Ctx::process_memory`].
    pub fn process_memory<T: Any>(&self) -> Option<&'a T> {
        self.world.machine.host(self.me).memory.as_ref()?.get()
    }

    pub fn routines(&self) -> impl Iterator<Item = (ActivationId, &'a Locals)> {
        self.world.machine.routines(self.me)
    }
}

impl World {
    /// What [`Scope::refuse`] was given, if it is a `T`.
    pub fn refusal<T: Any>(&self) -> Option<&T> {
        self.machine.refusal.as_ref()?.get()
    }
}
