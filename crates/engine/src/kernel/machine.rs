//! The kernel's own state: everything in a world but the insides of its nodes.

use std::hash::Hash;
use std::sync::Arc;

use super::agenda::{Agenda, Pending, Slot};
use super::fault::{FaultProgress, Trap};
use super::periodic::Periodic;
use super::routine::Activation;
use super::state::Shared;
use super::{ActivationId, Data, Judge, KeyWriter, MOST_EVENTS, Unkeyed};
use crate::cast::{Cast, NodeId, OrderId, Role};
use crate::collections::Map;
use crate::promise::Breach;
use crate::scenario::Scenario;
use crate::time::Millis;
use crate::trace::Status;

/// What never changes during a run.
pub(super) struct Plan {
    pub scenario: Scenario,
    pub cast: Cast,
    /// Where each role's instances start in the cast, and then its length.
    pub role_starts: [usize; Role::ALL.len() + 1],
    /// In order of time.
    pub scripts: Vec<Script>,
    pub traps: Vec<Trap>,
    pub latency: Millis,
    pub until: Option<Millis>,
    pub settle: Millis,
    /// Runs every periodic job at every tick, which must change nothing but the cost.
    pub every_tick: bool,
}

impl Plan {
    /// As [`Cast::position`], without a search: every turn asks this a dozen times.
    pub fn position(&self, node: NodeId) -> Option<usize> {
        let index = self.role_starts[node.role as usize] + node.instance as usize;
        if index < self.role_starts[node.role as usize + 1] { Some(index) } else { None }
    }
}

pub(super) struct Script {
    pub at: Millis,
    pub node: NodeId,
    pub order: Option<OrderId>,
    pub data: Data,
}

/// The order that a wait is for, who waits, and the wait's name.
type WaitKey = (Option<OrderId>, Role, &'static str);

/// What the kernel keeps about one node.
#[derive(Clone, Default, Hash)]
pub(super) struct Host {
    /// Outages overlap, so each is counted and the node is back when none is left.
    pub crashes: u16,
    pub pauses: u16,
    /// No fault has stopped it, so its start is no recovery for the story to tell.
    pub is_off_on_purpose: Unkeyed<bool>,
    pub clock_ahead: i64,
    /// A bit for each role.
    pub watches: u32,
    /// What came while it was paused.
    pub backlog: Vec<Pending>,
    /// One is taken out of its place while it runs.
    pub activations: Map<ActivationId, Option<Arc<Activation>>>,
    /// The last routine started, even if it has ended: one with the same id would be handed its late replies. Keys are
    /// compared only between instants, where this no longer matters.
    pub last_started: Unkeyed<Option<ActivationId>>,
    pub alarms: Unkeyed<Vec<(&'static str, Slot)>>,
    /// Messages on their way here that may change it.
    pub inbound: Unkeyed<u32>,
}

impl Host {
    pub fn status(&self) -> Status {
        match (self.crashes, self.pauses) {
            (0, 0) => Status::Up,
            (0, _) => Status::Paused,
            _ => Status::Down,
        }
    }
}

pub(super) fn role_bit(role: Role) -> u32 {
    1 << role as u32
}

#[derive(Clone)]
pub(super) struct Machine {
    pub plan: Arc<Plan>,
    /// The latest slot that has had its turn.
    pub reached: Slot,
    pub turns: u32,
    /// Recorded or not.
    pub events: u32,
    pub agenda: Agenda,
    pub next_script: usize,
    pub hosts: Vec<Host>,
    pub periodics: Vec<Periodic>,
    pub partitions: Vec<(NodeId, NodeId)>,
    pub faults: FaultProgress,
    pub judge: Shared<dyn Judge>,
    pub breaches: Vec<Breach>,
    /// The last input, fault, deadline or change to an order: `settle` counts from here.
    pub horizon: Millis,
    /// For [`super::Ctx::expect_attempt`]: the highest attempt of each wait since the last input or fault.
    pub attempts: Arc<Map<WaitKey, u32>>,
    /// The roles whose watchers must be asked again for work; empty between turns.
    pub touched: u32,
}

impl Machine {
    pub fn now(&self) -> Millis {
        self.reached.at
    }

    /// Both are counted, since a turn may have no event, and a turn that walks a queue may have millions.
    pub fn is_spent(&self) -> bool {
        self.turns.max(self.events) >= MOST_EVENTS
    }

    pub fn index(&self, node: NodeId) -> usize {
        self.plan.position(node).expect("the node is in the cast")
    }

    pub fn host(&self, node: NodeId) -> &Host {
        &self.hosts[self.index(node)]
    }

    pub fn host_mut(&mut self, node: NodeId) -> &mut Host {
        let index = self.index(node);
        &mut self.hosts[index]
    }

    pub fn cut_off(&self, one: NodeId, other: NodeId) -> bool {
        self.partitions.iter().any(|&pair| pair == (one, other) || pair == (other, one))
    }

    pub fn expect_until(&mut self, instant: Millis) {
        self.horizon = self.horizon.max(instant);
    }

    /// An input or a fault may start a retry afresh. There are only so many of them, so the run still settles.
    pub fn forget_attempts(&mut self) {
        if !self.attempts.is_empty() {
            self.attempts = Arc::default();
        }
    }

    /// As it will be once it has `reached` its next turn. The judge has a key of its own. The horizon
    /// is left out: it only places the cut-off of a run that never ends.
    pub fn add_to_key(&self, reached: Slot, key: &mut KeyWriter) {
        (reached.at, &self.agenda, self.next_script, &self.hosts, &self.partitions, &self.faults).hash(key);
        (self.periodics.len(), self.breaches.len()).hash(key);
        self.periodics.iter().for_each(|periodic| periodic.add_to_key(reached, key));
        self.breaches.iter().for_each(|breach| (breach.promise, breach.order).hash(key));
    }
}
