//! What a step of a routine can do.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::agenda::{Phase, Task};
use super::envelope::Transport;
use super::routine::{Activation, Next};
use super::{ActivationId, Ctx, Data, Envelope, Exception, Locals, Node, Routine, State};
use crate::cast::{EntityId, NodeId};
use crate::time::Millis;
use crate::trace::EventBuilder;

/// The context of a running step. It dereferences to its node's [`Ctx`].
pub struct Scope<'s, 'c> {
    pub(super) ctx: &'s mut Ctx<'c>,
    pub(super) node: &'s mut dyn Node,
    pub(super) activation: &'s mut Activation,
    pub(super) reply: Option<Data>,
    /// Whether the step is throwing an exception that the record already has.
    pub(super) is_rethrowing: bool,
    pub id: ActivationId,
}

impl<'c> Scope<'_, 'c> {
    /// The entity that this routine is about.
    pub fn entity(&self) -> EntityId {
        self.activation.entity.expect("the routine is about an entity")
    }

    pub fn entity_if_any(&self) -> Option<EntityId> {
        self.activation.entity
    }

    /// Sets the entity that the routine is about from now on, for one that works through many.
    pub fn set_entity(&mut self, entity: Option<EntityId>) {
        self.activation.entity = entity;
        self.ctx.entity = entity;
    }

    /// The node's own state.
    pub fn node<T: Any>(&mut self) -> &mut T {
        self.split().0
    }

    /// The node's own state, and the context that its methods need.
    pub fn split<T: Any>(&mut self) -> (&mut T, &mut Ctx<'c>) {
        let mut node = &mut *self.node;
        while !(node as &dyn Any).is::<T>() {
            node = node.inner().expect("the routine runs on its own kind of node");
        }
        ((node as &mut dyn Any).downcast_mut().expect("its type was checked"), self.ctx)
    }

    pub fn locals(&self) -> &Locals {
        &self.activation.locals
    }

    pub fn locals_mut(&mut self) -> &mut Locals {
        &mut self.activation.locals
    }

    pub fn var<T: Any + Clone>(&self) -> T {
        self.locals().var()
    }

    pub fn set(&mut self, local: impl State) {
        self.activation.locals.set(local);
    }

    /// In [`super::Step::then`]: what the call returned.
    pub fn reply<T: Any + Clone>(&self) -> T {
        self.reply
            .as_ref()
            .and_then(Data::get::<T>)
            .expect("the reply has the expected type")
            .clone()
    }

    /// The exception that a [`super::Step::catch`] last caught.
    pub fn caught(&self) -> Option<Exception> {
        self.activation.caught
    }

    /// Sends a request, and waits for its reply or throws [`Exception::TIMEOUT`].
    pub fn call(&mut self, request: Envelope, timeout: Option<Millis>) -> EventBuilder<'_> {
        self.place_call(request, timeout, false)
    }

    /// A call that ends the session, as a commit does.
    pub fn last_call(&mut self, request: Envelope) -> EventBuilder<'_> {
        self.place_call(request, None, true)
    }

    fn place_call(
        &mut self,
        mut request: Envelope,
        timeout: Option<Millis>,
        is_last: bool,
    ) -> EventBuilder<'_> {
        if request.transport == Transport::Connection {
            if self.activation.session_broken && self.activation.session == Some(request.to) {
                self.release_session();
                self.throw(Exception::DISCONNECTED);
                self.ctx.last_sent = None;
                return EventBuilder(None);
            }
            self.activation.calling = Some(request.to);
            if is_last && self.activation.session == Some(request.to) {
                self.release_session();
            }
        }
        request.asks = Some(self.begin_wait(timeout, Some(Exception::TIMEOUT)));
        self.ctx.send(request)
    }

    /// A call by a client that keeps trying to connect while the receiver is down. The attempts are
    /// not simulated: the call throws [`Exception::DISCONNECTED`] as soon as one would succeed.
    pub fn call_reconnecting(&mut self, request: Envelope, timeout: Millis) -> EventBuilder<'_> {
        self.activation.reconnecting = Some(request.to);
        self.call(request, Some(timeout))
    }

    /// Waits until this node is back, or its role has a new primary, and then throws
    /// [`Exception::DISCONNECTED`] as [`Self::call_reconnecting`] does.
    pub fn wait_to_reconnect(&mut self, node: NodeId, timeout: Millis) {
        self.activation.reconnecting = Some(node);
        self.wait(Some(timeout));
    }

    pub fn sleep(&mut self, duration: Millis) {
        self.begin_wait(Some(duration), None);
    }

    /// Waits for the node to call [`Ctx::wake`] with this routine's `id`, or throws
    /// [`Exception::TIMEOUT`].
    pub fn wait(&mut self, timeout: Option<Millis>) {
        self.begin_wait(timeout, Some(Exception::TIMEOUT));
    }

    /// Keeps the connection to a store open between calls. If the routine ends without releasing
    /// it, or it breaks, the store gets [`super::Input::Hangup`].
    pub fn hold_session(&mut self, store: NodeId) {
        self.activation.session = Some(store);
    }

    pub fn release_session(&mut self) {
        self.activation.session = None;
        self.activation.session_broken = false;
    }

    /// Closes the session's connection, if there is one, and says whether there was.
    pub fn hang_up(&mut self) -> bool {
        let Some(store) = self.activation.session else { return false };
        self.ctx.schedule(
            self.ctx.machine.plan.timing.latency,
            Phase::Message,
            store,
            Task::Hangup(self.id),
        );
        self.release_session();
        true
    }

    pub fn goto(&mut self, step: &'static str) {
        self.activation.next = Next::Goto(step);
    }

    /// Runs another routine with the same locals. This step takes effect when that one returns.
    pub fn run(&mut self, routine: &'static Routine) {
        self.activation.next = Next::Run(routine);
    }

    /// Returns from the routine.
    pub fn finish(&mut self) {
        self.activation.next = Next::Return;
    }

    /// Like [`Self::throw`], but adds no event to the one that told of the exception.
    pub fn rethrow(&mut self, exception: Exception) {
        self.is_rethrowing = true;
        self.throw(exception);
    }

    /// Fails the step, so no crash `after` it is applied.
    pub fn throw(&mut self, exception: Exception) {
        self.activation.next = Next::Throw(exception);
    }
}

impl<'c> Deref for Scope<'_, 'c> {
    type Target = Ctx<'c>;

    fn deref(&self) -> &Ctx<'c> {
        self.ctx
    }
}

impl DerefMut for Scope<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.ctx
    }
}
