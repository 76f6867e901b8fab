//! What a search needs of a world: to see what comes next, to add a fault to a clone, and to tell equal worlds.

use std::hash::Hash;

use super::agenda::{Pending, Phase, Slot, Task};
use super::fault::Strike;
use super::message::Link;
use super::{Blow, KeyWriter, Unkeyed, World};
use crate::cast::{NodeId, Role};
use crate::time::Millis;
use crate::trace::{OpeningId, Status};

/// A turn that a running node is about to take.
#[derive(Clone, Copy, PartialEq)]
pub struct Visit {
    pub node: NodeId,
    /// The sender, if it is a message that a partition could stop.
    pub from: Option<NodeId>,
    pub errand: Errand,
}

/// What a turn is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    /// A message, a timer or an input.
    Work,
    /// A call to a store.
    Call,
    /// A heartbeat, a pull or the like.
    Housekeeping,
    /// A store has answered, and the node's own routine goes on.
    Answer,
}

impl World {
    /// The turns that are booked for the next instant, in order, with `None` for those that give no
    /// running node any work: faults, flushes and the outside world's.
    pub fn visits(&self) -> impl Iterator<Item = Option<Visit>> {
        let machine = &self.machine;
        let at = self.next_at();
        let booked = machine.agenda.iter().take_while(move |(slot, _)| Some(slot.at) == at);
        let booked = booked.map(|(slot, pending)| {
            let visit = Visit { node: slot.node, from: None, errand: Errand::Work };
            match &pending.task {
                _ if pending.background || slot.phase == Phase::Fault => None,
                Task::Deliver(sent) if sent.link != Link::Feed => {
                    let errand = match sent.link {
                        Link::Connection if sent.answers.is_some() => Errand::Answer,
                        Link::Connection => Errand::Call,
                        Link::Housekeeping => Errand::Housekeeping,
                        _ => Errand::Work,
                    };
                    Some(Visit { from: Some(sent.from), errand, ..visit })
                }
                _ => Some(visit),
            }
        });
        let scripts = machine.plan.scripts[machine.next_script..].iter();
        let scripted = scripts.take_while(move |script| Some(script.at) == at);
        let scripted = scripted.map(|script| Some(Visit { node: script.node, from: None, errand: Errand::Work }));
        let is_running = |node: NodeId| node.role != Role::Outside && machine.host(node).status() == Status::Up;
        booked.chain(scripted).map(move |visit| visit.filter(|visit| is_running(visit.node)))
    }

    /// The number that the next opening will get.
    pub fn next_opening(&self) -> OpeningId {
        self.machine.faults.openings
    }

    /// Makes `blow` strike at an opening still to come, exactly as the [`super::fault_entry`] for it would.
    pub fn inject(&mut self, opening: OpeningId, blow: Blow) {
        self.machine.faults.injected.push((opening, blow));
    }

    /// Whether a timed fault is to strike this node at this instant.
    pub fn is_struck_at(&self, at: Millis, node: NodeId) -> bool {
        let mut until_then = self.machine.agenda.iter().take_while(|(slot, _)| slot.at <= at);
        until_then.any(|(slot, pending)| (slot.at, slot.node) == (at, node) && matches!(pending.task, Task::Strike(_)))
    }

    /// Makes `blow` strike at a later instant, exactly as a `[[fault]]` with `at` would, provided
    /// that no other [strikes then](Self::is_struck_at).
    pub fn inject_at(&mut self, at: Millis, victim: NodeId, other: Option<NodeId>, blow: Blow) {
        let strike = Task::Strike(Strike { blow, victim, other, index: Unkeyed(None) });
        // A written fault is booked first of all, so it comes before a restart at the same instant.
        let slot = Slot { at, phase: Phase::Fault, node: victim, sequence: 0 };
        self.machine.agenda.put(slot, Pending::new(strike, None, None));
        self.machine.expect_until(at);
    }

    /// When the run is taken as settled unless something comes of it first. This is not in the key.
    pub fn settles_at(&self) -> Millis {
        self.machine.horizon + self.machine.plan.settle
    }

    /// Worlds with equal keys take the same turns from here on. It leaves out causes, sequence numbers
    /// and statistics, and has the time of the next turn for that of the last.
    pub fn key(&mut self) -> u128 {
        let writer = &mut KeyWriter::default();
        self.nodes.iter_mut().for_each(|node| node.key().hash(writer));
        self.machine.judge.key().hash(writer);
        let reached = self.machine.reached;
        self.machine.add_to_key(self.next_slot().map_or(reached, |next| next.max(reached)), writer);
        writer.take_key()
    }
}
