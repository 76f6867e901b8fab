//! Code as a constant list of named steps. A running routine is only a position and some locals, so
//! it can be cloned, and a fault can name any of its steps.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::agenda::Slot;
use super::fault::InjectedFault;
use super::{Data, Scope, State, Unkeyed};
use crate::cast::{EntityId, NodeId};
use crate::time::Millis;
use crate::trace::FaultPointId;

pub struct Routine {
    /// The routine's unique name. Its code listing, if it has one, goes by this name.
    pub name: &'static str,
    pub steps: &'static [Step],
}

impl Routine {
    pub fn fault_points(&self) -> impl Iterator<Item = &'static str> {
        self.steps.iter().filter(|step| step.is_fault_point).map(|step| step.name)
    }

    pub(super) fn position(&self, step: &str) -> usize {
        self.steps
            .iter()
            .position(|known| known.name == step)
            .expect("a routine jumps only to its own steps")
    }
}

impl Hash for Routine {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

/// A step makes at most one durable write or send, so that no crash window is hidden inside it.
/// When it is over the next one follows, unless it has chosen otherwise.
pub struct Step {
    pub name: &'static str,
    pub(super) is_fault_point: bool,
    /// Whether the step goes by the name of its routine's [`CallSite`].
    is_call_site: bool,
    pub(super) act: fn(&mut Scope),
    pub(super) then: fn(&mut Scope),
    pub(super) catch: Option<&'static str>,
}

impl Step {
    /// A step that faults can name. Give it a name that no message has, or `after` could not name
    /// that message.
    pub const fn new(name: &'static str, act: fn(&mut Scope)) -> Self {
        Self { name, is_fault_point: true, is_call_site: false, act, then: |_| {}, catch: None }
    }

    /// A step with no effect of its own to fail, such as a wait, a decision or a one-way send.
    pub const fn plain(name: &'static str, act: fn(&mut Scope)) -> Self {
        Self { is_fault_point: false, ..Self::new(name, act) }
    }

    /// A step that makes every call of an interpreted program. It has the name, and is the fault
    /// point, that [`Scope::set_call_site`] last gave.
    pub const fn at_call_site(name: &'static str, act: fn(&mut Scope)) -> Self {
        Self { is_call_site: true, ..Self::plain(name, act) }
    }

    /// Sets the function that reads the reply and chooses what follows. A crash `after` the step
    /// comes later, so the function may not send or write.
    pub const fn then(self, then: fn(&mut Scope)) -> Self {
        Self { then, ..self }
    }

    /// Sets the step to go on at if this step, or a routine that it runs, throws. Otherwise the
    /// whole routine throws.
    pub const fn catch(self, step: &'static str) -> Self {
        Self { catch: Some(step), ..self }
    }
}

/// What a step is called, and whether a fault can name it.
#[derive(Clone, Copy, Default)]
pub struct CallSite {
    pub name: &'static str,
    /// Further names by which a fault finds it.
    pub aliases: &'static [&'static str],
    pub is_fault_point: bool,
}

/// An exception that a step throws, named by a text key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exception(pub &'static str);

impl Exception {
    pub const FAULT: Self = Self("exception.fault");
    pub const TIMEOUT: Self = Self("exception.timeout");
    pub const REFUSED: Self = Self("exception.refused");
    pub const DISCONNECTED: Self = Self("exception.disconnected");
}

/// The local variables of a routine: at most one of each type.
#[derive(Clone, Default, Hash)]
pub struct Locals(Vec<Data>);

impl Locals {
    pub fn of(value: impl State) -> Self {
        Self::default().and(value)
    }

    pub fn and<T: State>(mut self, value: T) -> Self {
        self.set(value);
        self
    }

    pub fn set<T: State>(&mut self, value: T) {
        match self.0.iter_mut().find(|local| local.get::<T>().is_some()) {
            Some(local) => *local = Data::new(value),
            None => self.0.push(Data::new(value)),
        }
    }

    pub fn find<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(Data::get)
    }

    /// Removes a local. It is still shared if a clone of the world has it.
    pub fn take<T: State>(&mut self) -> Option<Arc<T>> {
        let index = self.0.iter().rposition(|local| local.get::<T>().is_some())?;
        self.0.remove(index).into_inner()
    }

    /// Puts back what [`Self::take`] removed.
    pub fn restore<T: State>(&mut self, value: Arc<T>) {
        self.0.push(value.into());
    }

    /// A local that must have been set.
    pub fn var<T: Any + Clone>(&self) -> T {
        self.find::<T>().expect("the local was set").clone()
    }
}

/// Identifies one run of a routine. It is made from the time, not from a counter, so that it says
/// nothing of the past and equal worlds get equal keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActivationId {
    pub node: NodeId,
    pub(super) started: Millis,
    pub(super) rank: u32,
}

impl ActivationId {
    pub fn started(self) -> Millis {
        self.started
    }
}

/// One wait of one routine. A late or repeated reply names a wait that is over, and is not taken
/// for a later one's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct WaitId {
    pub activation: ActivationId,
    pub number: u32,
}

#[derive(Clone, Hash)]
pub(super) struct Frame {
    pub routine: &'static Routine,
    pub position: usize,
    /// Crashes and pauses that are applied once the current step has taken effect.
    pub pending_faults: Vec<InjectedFault>,
}

impl Frame {
    pub fn at_start(routine: &'static Routine) -> Self {
        Self { routine, position: 0, pending_faults: Vec::new() }
    }

    pub fn step(&self) -> &'static Step {
        &self.routine.steps[self.position]
    }
}

#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub(super) enum Stage {
    #[default]
    Starting,
    /// The step is about to act, or to throw instead. A routine rests here while a fault slows it.
    Acting {
        throws: bool,
    },
    Waiting,
}

#[derive(Clone, Copy, Default, Hash)]
pub(super) enum Next {
    /// Nothing has been chosen: a new routine starts its first step, and a step that ends is
    /// followed by the next.
    #[default]
    Enter,
    Following,
    Goto(&'static str),
    Run(&'static Routine),
    Return,
    Throw(Exception),
}

#[derive(Clone, Default, Hash)]
pub(super) struct Activation {
    pub stack: Vec<Frame>,
    pub entity: Option<EntityId>,
    pub locals: Locals,
    pub stage: Stage,
    pub next: Next,
    pub waits: u32,
    pub caught: Option<Exception>,
    /// The store whose answer the routine is waiting for.
    pub calling: Option<NodeId>,
    /// The node whose restart ends the routine's wait.
    pub reconnecting: Option<NodeId>,
    /// The store where the routine has a transaction open.
    pub session: Option<NodeId>,
    /// Whether the session's connection broke between two calls, so the next must fail.
    pub session_broken: bool,
    pub wake_up: Unkeyed<Option<Slot>>,
    pub fault_point: Unkeyed<Option<FaultPointId>>,
    /// This and `line` follow from the program's state, which is among the locals.
    pub call_site: Unkeyed<CallSite>,
    pub line: Unkeyed<u32>,
}

impl Activation {
    pub fn site_of(&self, step: &Step) -> CallSite {
        if step.is_call_site {
            return *self.call_site;
        }
        CallSite { name: step.name, aliases: &[], is_fault_point: step.is_fault_point }
    }
}

/// How a routine ended.
pub struct Finished {
    pub routine: &'static Routine,
    pub entity: Option<EntityId>,
    pub locals: Locals,
    pub exception: Option<Exception>,
}

impl Finished {
    pub fn is(&self, routine: &Routine) -> bool {
        self.routine.name == routine.name
    }
}
