//! Names a turn by what it is about and not by its time, so that turns can be matched between two
//! runs, and a turn that comes round again can be recognised.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::World;
use super::agenda::{Phase, Task};
use super::envelope::Transport;
use super::routine::WaitId;
use crate::cast::{EntityId, NodeId};
use crate::key::KeyWriter;
use crate::time::Millis;

#[derive(Clone, Copy)]
pub struct TurnLabel {
    /// A hash of the node, the entity, the kind of input and the step that waits for it.
    pub digest: u64,
    pub at: Millis,
    pub node: NodeId,
    pub entity: Option<EntityId>,
    /// The sender of a message that a partition could stop, or the far side of a partition that
    /// ends.
    pub peer: Option<NodeId>,
    /// Whether a fault begins or ends, or the scenario gives an input.
    pub is_external: bool,
    /// Whether the turn is a flush or the like, which matters only to a later fault.
    pub is_background: bool,
}

impl World {
    /// The turn that [`World::step`] takes next.
    pub fn next_turn_label(&self) -> Option<TurnLabel> {
        let slot = self.next_slot()?;
        let mut label = TurnLabel {
            digest: 0,
            at: slot.at,
            node: slot.node,
            entity: None,
            peer: None,
            is_external: matches!(slot.phase, Phase::Fault | Phase::Script),
            is_background: false,
        };
        let key = &mut KeyWriter::default();
        if slot.phase == Phase::Script {
            label.entity = self.machine.plan.scripts[self.machine.next_script].entity;
        } else {
            let (_, pending) = self.machine.agenda.iter().next()?;
            label.entity = pending.entity;
            label.is_background = pending.background;
            label.peer = self.hash_task(&pending.task, key);
        }
        (label.node, label.entity).hash(key);
        Some(TurnLabel { digest: key.finish(), ..label })
    }

    /// Hashes what the task is about into `key`, and returns the task's peer.
    fn hash_task(&self, task: &Task, key: &mut KeyWriter) -> Option<NodeId> {
        discriminant(task).hash(key);
        match task {
            Task::Deliver(envelope) | Task::Handle(envelope) | Task::Lost(envelope) => {
                let step = envelope.answers.and_then(|call| self.waiting_step(call));
                (envelope.name, envelope.from, step).hash(key);
                let is_crossing =
                    matches!(task, Task::Deliver(_)) && envelope.transport != Transport::Feed;
                return Some(envelope.from).filter(|from| is_crossing && *from != envelope.to);
            }
            Task::Resume(call, exception) => (self.waiting_step(*call), exception).hash(key),
            Task::Tick(job) | Task::Alarm(job) => job.hash(key),
            Task::Peer(peer, change) => (peer, change).hash(key),
            Task::Heal(other) => return Some(*other),
            _ => {}
        }
        None
    }

    fn waiting_step(&self, call: WaitId) -> Option<(&'static str, u32)> {
        let activation =
            self.machine.host(call.activation.node).activations.get(&call.activation)?.as_ref()?;
        let step = activation.site_of(activation.stack.last()?.step()).name;
        Some((step, *activation.line)).filter(|_| activation.waits == call.number)
    }
}
