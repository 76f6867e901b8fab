//! The simulation kernel: time, messages, routines and faults. It knows no protocol.
//!
//! A system is one or more [`Node`]s and the [`Routine`]s they run. It gets every kind of fault,
//! rewind and search without writing any.

mod agenda;
mod blueprint;
mod branching;
mod checker;
mod connection;
mod context;
mod envelope;
mod events;
mod fault;
mod interpreter;
mod machine;
mod network;
mod node;
mod outage;
mod peek;
mod periodic;
mod recorder;
mod repeat_counter;
mod routine;
mod runner;
mod scope;
mod state;
mod turn;
mod turn_label;
mod world;

pub use blueprint::Blueprint;
pub use branching::{NextTurn, TurnKind};
pub use checker::{Checker, CheckerCtx};
pub use context::Ctx;
pub use envelope::{Caller, Entities, Envelope};
pub use events::{EventDescriber, KernelEvent};
pub use fault::{FaultEffect, FaultPoint, PointKind, fault_entry};
pub use interpreter::Program;
pub use machine::Timing;
pub use node::{Input, Loss, Node, PeerChange};
pub use peek::Peek;
pub use periodic::Job;
pub use recorder::{KEPT_WHEN_CUT, Recorder};
pub use routine::{ActivationId, CallSite, Exception, Finished, Locals, Routine, Step};
pub use scope::Scope;
pub use state::{Data, State, Unkeyed};
pub use turn_label::TurnLabel;
pub use world::{Ending, MAX_EVENTS, World};
