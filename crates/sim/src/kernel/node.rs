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

    /// One of its routines has returned or thrown.
    fn finished(&mut self, _finished: &Finished, _ctx: &mut Ctx) {}

    /// The earliest time at which a periodic job would find something to do, if nothing else
    /// changed; any past time means at once. Until then the job is parked and costs nothing. It is
    /// asked after every change to this node or to the one that the job watches, so it must be
    /// quick.
    fn next_work_at(&self, _job: &'static str, _peek: &Peek) -> Option<Millis> {
        None
    }

    /// Adds its panels and gauges.
    fn show(&self, _view: &mut NodeView, _peek: &Peek) {}

    /// A node that it wraps, whose routines need their own state from [`super::Scope::node`].
    fn inner(&mut self) -> Option<&mut dyn Node> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// At 0, and after each restart.
    Start,
    /// Also a reply for which no routine is waiting any more.
    Message(&'a Envelope),
    /// From [`Ctx::after`].
    Timer(&'a Data),
    /// From [`Ctx::every`] or [`Ctx::alarm`].
    Job(&'static str),
    /// From [`super::Blueprint::script`].
    Script(&'a Data),
    /// A message of its own was lost; see [`Envelope::noticed_if_lost`].
    Lost(&'a Envelope),
    /// The connection that this routine held or was using has closed.
    Hangup(ActivationId),
    /// News of a node whose role it has asked to [`Ctx::watch`].
    Peer(NodeId, PeerChange),
    /// Its wall clock was set, by this much.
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
    /// It crashed, and its connections closed.
    Closed,
    /// It was paused or cut off. Nothing shows this but the heartbeats that stop coming, so a
    /// watcher may only use it to work out when its own timeout expires.
    Silent,
}

/// Each takes what the one before it does, and more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Memory,
    /// Also what was written but not flushed.
    Power,
    Disk,
}
