//! The checker: an observer that decides whether promises are kept. It never affects what a node
//! does.

use std::any::Any;

use super::{Peek, State};
use crate::cast::{EntityId, Role};
use crate::promise::{Breach, Finding, Promise};
use crate::time::Millis;

pub trait Checker: State {
    /// The promises that this scenario makes.
    fn promises(&self) -> Vec<Promise>;

    /// Whether the run so far has had anything that could break this promise.
    fn has_tested(&self, _promise: Promise) -> bool {
        true
    }

    /// Whether [`Self::observe`] has a use for this event. Clones of a world share their checker
    /// until it observes something, so passing over the rest keeps a search fast.
    fn listens_to(&self, event: &dyn Any) -> bool;

    /// Takes in an event that a node has reported.
    fn observe(&mut self, event: &dyn Any, ctx: &mut CheckerCtx);

    /// Lists what is waiting or parked now. What still waits when the run finishes is broken.
    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>);
}

/// What a checker knows of an event, and what it can do about it.
pub struct CheckerCtx {
    pub now: Millis,
    /// The entity that the event is about.
    pub entity: Option<EntityId>,
    pub(super) breaches: Vec<Breach>,
    pub(super) progress: bool,
}

impl CheckerCtx {
    /// Reports a broken promise. Only the first breach of a promise for an entity counts.
    pub fn breach(&mut self, promise: Promise, entity: Option<EntityId>) {
        self.breach_by(None, promise, entity);
    }

    /// Like [`Self::breach`], for a promise that each of several services makes.
    pub fn breach_by(&mut self, service: Option<Role>, promise: Promise, entity: Option<EntityId>) {
        self.breaches.push(Breach { promise, entity, service, at: self.now });
    }

    /// Reports that an entity has changed, so that `settle` counts from now.
    pub fn progress(&mut self) {
        self.progress = true;
    }
}
