//! What a search needs of a world: to see what comes next, to add a fault to a clone, and to
//! recognise equal worlds.

use std::hash::Hash;

use super::agenda::{Pending, Phase, Slot, Task};
use super::envelope::Transport;
use super::fault::InjectedFault;
use super::{FaultEffect, Unkeyed, World};
use crate::cast::{NodeId, Role};
use crate::key::KeyWriter;
use crate::time::Millis;
use crate::trace::{FaultPointId, NodeStatus};

/// A turn that a running node is about to take.
#[derive(Clone, Copy, PartialEq)]
pub struct NextTurn {
    pub node: NodeId,
    /// The sender, if the turn delivers a message that a partition could stop.
    pub from: Option<NodeId>,
    pub turn_kind: TurnKind,
}

/// What a turn is about.
#[derive(Clone, Copy, PartialEq)]
pub enum TurnKind {
    /// A message, a timer or an input.
    Work,
    /// A call to a store.
    Call,
    /// A heartbeat, a poll or the like.
    Housekeeping,
    /// A store has answered, and the node's own routine goes on.
    Answer,
}

impl World {
    /// The turns that are booked for the next instant, in order, with `None` for those that give no
    /// running node any work: faults, flushes and the outside world's.
    pub fn next_turns(&self) -> impl Iterator<Item = Option<NextTurn>> {
        let machine = &self.machine;
        let at = self.next_at();
        let booked = machine.agenda.iter().take_while(move |(slot, _)| Some(slot.at) == at);
        let booked = booked.map(|(slot, pending)| {
            let upcoming = NextTurn { node: slot.node, from: None, turn_kind: TurnKind::Work };
            match &pending.task {
                _ if pending.background || slot.phase == Phase::Fault => None,
                Task::Deliver(sent) if sent.transport != Transport::Feed => {
                    let turn_kind = match sent.transport {
                        Transport::Connection if sent.answers.is_some() => TurnKind::Answer,
                        Transport::Connection => TurnKind::Call,
                        Transport::Housekeeping => TurnKind::Housekeeping,
                        _ => TurnKind::Work,
                    };
                    Some(NextTurn { from: Some(sent.from), turn_kind, ..upcoming })
                }
                _ => Some(upcoming),
            }
        });
        let scripts = machine.plan.scripts[machine.next_script..].iter();
        let scripted = scripts.take_while(move |script| Some(script.at) == at);
        let scripted = scripted.map(|script| {
            Some(NextTurn { node: script.node, from: None, turn_kind: TurnKind::Work })
        });
        let is_running = |node: NodeId| {
            node.role != Role::OUTSIDE && machine.host(node).status() == NodeStatus::Up
        };
        booked
            .chain(scripted)
            .map(move |upcoming| upcoming.filter(|upcoming| is_running(upcoming.node)))
    }

    /// The number that the next fault point will get.
    pub fn next_fault_point(&self) -> FaultPointId {
        self.machine.faults.fault_points
    }

    /// Injects `effect` at a fault point still to come, exactly as the [`super::fault_entry`] for
    /// it would.
    pub fn inject(&mut self, fault_point: FaultPointId, effect: FaultEffect) {
        self.machine.faults.injected.push((fault_point, effect));
    }

    /// Whether a timed fault is scheduled for this node at this instant.
    pub fn has_fault_at(&self, at: Millis, node: NodeId) -> bool {
        let mut until_then = self.machine.agenda.iter().take_while(|(slot, _)| slot.at <= at);
        until_then.any(|(slot, pending)| {
            (slot.at, slot.node) == (at, node) && matches!(pending.task, Task::Fault(_))
        })
    }

    /// Injects `effect` at a later instant, exactly as a `[[fault]]` with `at` would, provided that
    /// the target has no other fault then; see [`Self::has_fault_at`].
    pub fn inject_at(
        &mut self,
        at: Millis,
        target: NodeId,
        other: Option<NodeId>,
        effect: FaultEffect,
    ) {
        let fault = Task::Fault(InjectedFault { effect, target, other, index: Unkeyed(None) });
        // A written fault is booked first of all, so it comes before a restart at the same instant.
        let slot = Slot { at, phase: Phase::Fault, node: target, sequence: 0 };
        self.machine.agenda.put(slot, Pending::new(fault, None, None));
        self.machine.expect_until(at);
    }

    /// When the run is taken as settled unless something comes of it first. This is not in the key.
    pub fn settles_at(&self) -> Millis {
        self.machine.horizon + self.machine.plan.timing.settle
    }

    /// A hash of the world's state. Worlds with equal keys take the same turns from here on. The
    /// key leaves out causes, sequence numbers and statistics, and has the time of the next turn
    /// for that of the last.
    pub fn key(&mut self) -> u128 {
        let writer = &mut KeyWriter::default();
        for node in &mut self.nodes {
            node.key().hash(writer);
        }
        self.machine.checker.key().hash(writer);
        let reached = self.machine.reached;
        let next = self.next_slot().map_or(reached, |next| next.max(reached));
        self.machine.add_to_key(next, writer);
        writer.take_key()
    }
}
