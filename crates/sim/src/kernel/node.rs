//! What the kernel asks of a simulated process.

use super::{ActivationId, Ctx, Data, Envelope, Finished, Peek, State};
use crate::action::Action;
use crate::cast::NodeId;
use crate::time::Millis;
use crate::view::NodeView;

/// A cloneable, hashable state machine. It learns of other nodes only through its inputs.
pub trait Node: State {
    fn handle(&mut self, input: Input, ctx: &mut Ctx);

    /// Forgets what `loss` takes. The kernel drops the node's timers, jobs and routines itself.
    fn crash(&mut self, loss: Loss);

    /// Called when one of the node's routines has returned or thrown.
    fn finished(&mut self, _finished: &Finished, _ctx: &mut Ctx) {}

    /// The earliest time at which a periodic job would find something to do, if nothing else
    /// changed; any past time means at once. Until then the job is parked and costs nothing. It is
    /// asked after every change to this node or to the one that the job watches, so it must be
    /// quick.
    fn next_work_at(&self, _job: &'static str, _peek: &Peek) -> Option<Millis> {
        None
    }

    /// Adds the node's panels and gauges to its view.
    fn show(&self, _view: &mut NodeView, _peek: &Peek) {}

    /// A node that this one wraps, whose routines need their own state from [`super::Scope::node`].
    fn inner(&mut self) -> Option<&mut dyn Node> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// The node starts: at time 0, and after each restart.
    Start,
    /// A message has arrived. It may be a reply for which no routine is waiting any more.
    Message(&'a Envelope),
    /// A timer set with [`Ctx::after`] has expired.
    Timer(&'a Data),
    /// A job set with [`Ctx::every`] or [`Ctx::alarm`] is due.
    Job(&'static str),
    /// An input given with [`super::Blueprint::script`] is due.
    Script(&'a Data),
    /// A message that the node sent was lost; see [`Envelope::noticed_if_lost`].
    Lost(&'a Envelope),
    /// The connection that this routine held or was using has closed.
    Hangup(ActivationId),
    /// Something has happened to a peer whose role the node has asked to [`Ctx::watch`].
    Peer(NodeId, PeerChange),
    /// The node's wall clock has jumped by this many milliseconds.
    ClockJumped(i64),
    /// The process is about to be stopped on purpose, and may send its last messages. A node passes
    /// this to the clients that it holds.
    Shutdown,
}

impl<'a> Input<'a> {
    /// The operator's action in this input, if it is one and has this name.
    pub fn action(self, name: &str) -> Option<&'a Action> {
        let Self::Script(data) = self else { return None };
        data.get::<Action>().filter(|action| action.name == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PeerChange {
    /// The peer crashed, and its connections closed.
    Closed,
    /// The peer was paused, was cut off or lost power. Nothing shows this but the heartbeats that stop
    /// coming, so a watcher may only use it to work out when its own timeout expires.
    Silent,
}

/// What a crash erases. Each level erases what the one before it does, and more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Memory,
    /// Memory, and what was written but not flushed.
    Power,
    Disk,
}
