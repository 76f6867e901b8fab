//! The queue of scheduled tasks, ordered by time, phase, node and sequence number.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::fault::InjectedFault;
use super::routine::WaitId;
use super::{ActivationId, Data, Envelope, Exception, PeerChange, Unkeyed};
use crate::cast::{EntityId, NodeId};
use crate::time::Millis;
use crate::trace::EventNumber;

/// The order of tasks within one instant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Phase {
    /// The nodes start. This phase occurs only at time 0.
    Boot,
    Fault,
    Periodic,
    Message,
    Script,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub at: Millis,
    pub phase: Phase,
    pub node: NodeId,
    pub sequence: u32,
}

/// Lower sequence numbers belong to a node's periodic jobs, whose order must not depend on when
/// they were woken.
const FIRST_SEQUENCE: u32 = 256;

#[derive(Clone, Hash)]
pub(super) enum Task {
    Fault(InjectedFault),
    Restart,
    Unpause,
    Heal(NodeId),
    Start,
    /// A message in flight.
    Deliver(Envelope),
    /// A message that has arrived and waits for a paused node.
    Handle(Envelope),
    Lost(Envelope),
    Timer(Data),
    Tick(&'static str),
    Alarm(&'static str),
    Script(Data),
    /// Ends a routine's sleep or, with an exception, its call.
    Resume(WaitId, Option<Exception>),
    /// Runs a routine that was ready when its node was paused.
    Continue(WaitId, Option<Data>),
    Hangup(ActivationId),
    Peer(NodeId, PeerChange),
    ClockJumped(i64),
}

impl Task {
    /// Whether the task is kept in the node's memory, and so is lost in a crash.
    pub fn dies_with_node(&self) -> bool {
        !matches!(
            self,
            Self::Fault(_) | Self::Restart | Self::Heal(_) | Self::Deliver(_) | Self::Script(_)
        )
    }
}

#[derive(Clone, Hash)]
pub(super) struct Pending {
    pub task: Task,
    pub entity: Option<EntityId>,
    /// A background task happens if the run lasts that long, but does not keep the run going.
    pub background: bool,
    pub cause: Unkeyed<Option<EventNumber>>,
}

impl Pending {
    pub fn new(task: Task, entity: Option<EntityId>, cause: Option<EventNumber>) -> Self {
        Self { task, entity, background: false, cause: Unkeyed(cause) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Agenda {
    // The tasks are behind pointers, so that the tree stays small and clones of a world share them.
    pending: BTreeMap<Slot, Arc<Pending>>,
    added: u32,
    foreground: u32,
}

impl Agenda {
    pub fn add(&mut self, at: Millis, phase: Phase, node: NodeId, pending: Pending) -> Slot {
        let slot = Slot { at, phase, node, sequence: FIRST_SEQUENCE + self.added };
        self.added += 1;
        self.put(slot, pending);
        slot
    }

    pub fn put(&mut self, slot: Slot, pending: Pending) {
        self.foreground += u32::from(!pending.background);
        self.pending.insert(slot, pending.into());
    }

    pub fn remove(&mut self, slot: Slot) -> Option<Pending> {
        let pending = self.pending.remove(&slot)?;
        self.foreground -= u32::from(!pending.background);
        Some(Arc::unwrap_or_clone(pending))
    }

    /// Removes and returns the tasks that `unwanted` picks.
    pub fn extract(&mut self, unwanted: &dyn Fn(Slot, &Task) -> bool) -> Vec<Pending> {
        let picked = self.pending.iter().filter(|(slot, pending)| unwanted(**slot, &pending.task));
        let slots: Vec<Slot> = picked.map(|(slot, _)| *slot).collect();
        slots.into_iter().filter_map(|slot| self.remove(slot)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Pending)> {
        self.pending.iter().map(|(slot, pending)| (*slot, &**pending))
    }

    pub fn first(&self) -> Option<Slot> {
        self.pending.keys().next().copied()
    }

    pub fn has_work(&self) -> bool {
        self.foreground > 0
    }
}

impl Hash for Agenda {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.pending.len().hash(hasher);
        for (slot, pending) in &self.pending {
            (slot.at, slot.phase, slot.node, pending).hash(hasher);
        }
    }
}
