//! The kernel's own state: everything in a world but the insides of its nodes.

use std::hash::Hash;
use std::sync::Arc;

use super::agenda::{Agenda, Pending, Slot};
use super::fault::{FaultProgress, FaultTrigger};
use super::periodic::Periodic;
use super::routine::Activation;
use super::state::Shared;
use super::{ActivationId, Checker, Data, EventDescriber, MAX_EVENTS, Program, Unkeyed};
use crate::cast::{Cast, EntityId, MAX_ROLES, NodeId, Role};
use crate::collections::Map;
use crate::key::KeyWriter;
use crate::promise::Breach;
use crate::scenario::Scenario;
use crate::time::Millis;
use crate::trace::NodeStatus;
use crate::view::{MAX_SHOWN, RunningRoutine};

/// The times that hold for a whole run.
#[derive(Clone, Copy)]
pub struct Timing {
    /// How long a message takes from one node to another.
    pub latency: Millis,
    /// The instant at which the run stops, even with work left.
    pub until: Option<Millis>,
    /// How long the run goes on without progress before it is taken as settled.
    pub settle: Millis,
    /// Whether to run every periodic job at every tick, which must change nothing but the cost.
    pub every_tick: bool,
}

/// What never changes during a run.
pub(super) struct RunPlan {
    pub scenario: Scenario,
    /// The roles whose nodes read their settings from a scenario of their own.
    pub role_scenarios: Vec<(Role, Scenario)>,
    pub cast: Cast,
    /// Where each role's instances start in the cast, and then its length.
    pub role_starts: [usize; MAX_ROLES + 1],
    /// The scripted inputs, in order of time.
    pub scripts: Vec<Script>,
    pub triggers: Vec<FaultTrigger>,
    pub timing: Timing,
    pub describe: EventDescriber,
    pub program: Option<Arc<dyn Program>>,
}

impl RunPlan {
    pub fn scenario_of(&self, role: Role) -> &Scenario {
        let own = self.role_scenarios.iter().find(|(known, _)| *known == role);
        own.map_or(&self.scenario, |(_, scenario)| scenario)
    }

    /// Like [`Cast::position`], but without a search: every turn asks this a dozen times.
    pub fn position(&self, node: NodeId) -> Option<usize> {
        let index = self.role_starts[node.role.position()] + node.instance as usize;
        if index < self.role_starts[node.role.position() + 1] { Some(index) } else { None }
    }
}

pub(super) struct Script {
    pub at: Millis,
    pub node: NodeId,
    pub entity: Option<EntityId>,
    pub data: Data,
}

/// The entity that a wait is for, the role that waits, and the wait's name.
type WaitKey = (Option<EntityId>, Role, &'static str);

/// What the kernel keeps about one node.
#[derive(Clone, Default, Hash)]
pub(super) struct Host {
    /// How many crashes are in force. Outages overlap, so each is counted and the node is back when
    /// none is left.
    pub crashes: u16,
    pub pauses: u16,
    /// When the node's host lost power, if it is off now. Such a host closes and refuses nothing.
    pub powered_off_at: Option<Millis>,
    /// Whether the node is the last of its role to have called [`super::Ctx::become_primary`].
    pub is_primary: bool,
    /// Whether the node was stopped by plan and not by a fault, so that its start is no recovery
    /// for the story to tell.
    pub is_off_on_purpose: Unkeyed<bool>,
    pub clock_ahead: i64,
    /// The roles that the node watches, one bit for each.
    pub watches: u64,
    /// The tasks that came due while the node was paused.
    pub backlog: Vec<Pending>,
    /// The node's routines. The entry of a routine is `None` while it runs.
    pub activations: Map<ActivationId, Option<Arc<Activation>>>,
    /// The last routine started, even if it has ended: one with the same id would be handed its
    /// late replies. Keys are compared only between instants, where this no longer matters.
    pub last_started: Unkeyed<Option<ActivationId>>,
    pub alarms: Unkeyed<Vec<(&'static str, Slot)>>,
    /// How many messages that may change the node are on their way to it.
    pub inbound: Unkeyed<u32>,
    /// See [`super::Ctx::process_memory`].
    pub memory: Option<Data>,
}

impl Host {
    pub fn running_routines(&self) -> Vec<RunningRoutine> {
        let describe = |activation: &Activation| {
            let steps = activation.stack.iter().map(|frame| activation.site_of(frame.step()).name);
            let steps = steps.collect();
            Some(RunningRoutine { entity: activation.entity?, steps })
        };
        let activations = self.activations.iter().filter_map(|(_, running)| running.as_deref());
        activations.filter_map(describe).take(MAX_SHOWN).collect()
    }

    pub fn status(&self) -> NodeStatus {
        match (self.crashes, self.pauses) {
            (0, 0) => NodeStatus::Up,
            (0, _) => NodeStatus::Paused,
            _ => NodeStatus::Down,
        }
    }
}

pub(super) fn role_bit(role: Role) -> u64 {
    1 << role.position()
}

#[derive(Clone)]
pub(super) struct Machine {
    pub plan: Arc<RunPlan>,
    /// The latest slot that has had its turn.
    pub reached: Slot,
    pub turns: u32,
    /// How many events there have been, recorded or not.
    pub events: u32,
    pub agenda: Agenda,
    pub next_script: usize,
    pub hosts: Vec<Host>,
    pub periodics: Vec<Periodic>,
    pub partitions: Vec<(NodeId, NodeId)>,
    pub faults: FaultProgress,
    pub checker: Shared<dyn Checker>,
    pub breaches: Vec<Breach>,
    /// The time of the last input, fault, deadline or change to an entity: `settle` counts from
    /// here.
    pub horizon: Millis,
    /// For [`super::Ctx::expect_attempt`]: the highest attempt of each wait since the last input or
    /// fault.
    pub attempts: Arc<Map<WaitKey, u32>>,
    /// The roles whose watchers must be asked again for work; empty between turns.
    pub touched: u64,
    /// Why the run cannot go on; see [`super::Scope::refuse`].
    pub refusal: Option<Data>,
}

impl Machine {
    pub fn now(&self) -> Millis {
        self.reached.at
    }

    /// Whether the run has reached [`MAX_EVENTS`]. Both turns and events are counted, since a turn
    /// may have no event, and a turn that walks a queue may have millions.
    pub fn is_at_event_limit(&self) -> bool {
        self.turns.max(self.events) >= MAX_EVENTS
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

    /// The primary of this node's role, or the node itself if the role has never had one.
    pub fn primary(&self, node: NodeId) -> NodeId {
        let role = node.role.position();
        let mut instances = self.plan.role_starts[role]..self.plan.role_starts[role + 1];
        let index = instances.find(|index| self.hosts[*index].is_primary);
        index.map_or(node, |index| self.plan.cast.nodes[index].id)
    }

    pub fn is_partitioned(&self, one: NodeId, other: NodeId) -> bool {
        self.partitions.iter().any(|&pair| pair == (one, other) || pair == (other, one))
    }

    pub fn expect_until(&mut self, instant: Millis) {
        self.horizon = self.horizon.max(instant);
    }

    /// Resets the attempt counts, since an input or a fault may start a retry afresh. There are
    /// only so many of those, so the run still settles.
    pub fn forget_attempts(&mut self) {
        if !self.attempts.is_empty() {
            self.attempts = Arc::default();
        }
    }

    /// Hashes the machine as it will be once it has `reached` its next turn. The checker has a key
    /// of its own. The horizon is left out: it only places the cut-off of a run that never ends.
    pub fn add_to_key(&self, reached: Slot, key: &mut KeyWriter) {
        (reached.at, &self.agenda, self.next_script, &self.hosts, &self.partitions, &self.faults)
            .hash(key);
        (self.periodics.len(), self.breaches.len(), self.refusal.is_some()).hash(key);
        for periodic in &self.periodics {
            periodic.add_to_key(reached, key);
        }
        for breach in &self.breaches {
            (breach.promise, breach.entity, breach.service).hash(key);
        }
    }
}
