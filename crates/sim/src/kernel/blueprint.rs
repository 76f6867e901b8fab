//! Collects the nodes and inputs of a scenario, and makes a world of them.

use std::sync::Arc;

use super::agenda::{Agenda, Pending, Phase, Slot, Task};
use super::fault::{CompiledFault, FaultProgress, InjectedFault};
use super::machine::{Host, Machine, RunPlan, Script};
use super::state::{Shared, copy_of};
use super::{
    Checker, Data, EventDescriber, FaultEffect, Node, Program, State, Timing, Unkeyed, World,
};
use crate::cast::{Cast, EntityId, Member, NodeId, Role};
use crate::scenario::Scenario;
use crate::scenario::fault::{FAULTS, FaultKind};
use crate::time::Millis;

pub struct Blueprint {
    pub cast: Cast,
    pub describe: EventDescriber,
    /// The program that the nodes interpret, which they find with [`super::Ctx::program`].
    pub program: Option<Arc<dyn Program>>,
    nodes: Vec<Shared<dyn Node>>,
    role_scenarios: Vec<(Role, Scenario)>,
    late_starts: Vec<(NodeId, Millis)>,
    stops: Vec<(Millis, InjectedFault)>,
    scripts: Vec<Script>,
    checker: Shared<dyn Checker>,
}

impl Blueprint {
    pub fn new<C: Checker + Clone>(checker: C) -> Self {
        let checker =
            Shared::<dyn Checker>::new(Arc::new(checker), |checker| copy_of::<C>(checker));
        Self {
            cast: Cast::default(),
            describe: |_, _, _| {},
            program: None,
            nodes: Vec::new(),
            role_scenarios: Vec::new(),
            late_starts: Vec::new(),
            stops: Vec::new(),
            scripts: Vec::new(),
            checker,
        }
    }

    /// Adds the next instance of a role. Use what it returns to rename it, or to say which product
    /// it models.
    pub fn add<N: Node + Clone>(&mut self, role: Role, node: N) -> &mut Member {
        self.add_shared(role, Shared::new(Arc::new(node), |node| copy_of::<N>(node)))
    }

    fn add_shared(&mut self, role: Role, node: Shared<dyn Node>) -> &mut Member {
        let id = role.instance(self.cast.instances(role).count() as u8);
        let index = self.cast.nodes.partition_point(|member| member.id < id);
        self.nodes.insert(index, node);
        let name = self.cast.default_name(id);
        self.cast.nodes.insert(index, Member { id, name, system: "", alias: None, failover: None });
        &mut self.cast.nodes[index]
    }

    /// Has a role's nodes read their settings from this scenario, so that several roles can run the
    /// same code with different settings.
    pub fn configure(&mut self, role: Role, scenario: Scenario) {
        self.role_scenarios.push((role, scenario));
    }

    /// Keeps a node down until `at`.
    pub fn start_late(&mut self, node: NodeId, at: Millis) {
        self.late_starts.push((node, at));
    }

    /// Stops a node's process on purpose, for a while or for good.
    pub fn stop(&mut self, node: NodeId, at: Millis, lasts: Option<Millis>) {
        let effect = FaultEffect { lasts, ..FaultEffect::new(FaultKind::Crash) };
        self.stops
            .push((at, InjectedFault { effect, target: node, other: None, index: Unkeyed(None) }));
    }

    /// Gives a node [`super::Input::Script`] at `at`. Inputs for one node and instant keep their
    /// order.
    pub fn script(&mut self, at: Millis, node: NodeId, entity: Option<EntityId>, data: impl State) {
        self.scripts.push(Script { at, node, entity, data: Data::new(data) });
    }

    /// Builds the world at time 0. The faults come from the scenario, which nodes can also read
    /// their settings from.
    pub fn build(self, scenario: &Scenario, timing: Timing) -> World {
        let Self {
            cast,
            describe,
            program,
            nodes,
            role_scenarios,
            late_starts,
            stops,
            mut scripts,
            checker,
        } = self;
        scripts.sort_by_key(|script| (script.at, script.node));
        let mut horizon = scripts.last().map_or(0, |script| script.at);
        let mut agenda = Agenda::default();
        let mut hosts = vec![Host::default(); nodes.len()];
        let mut book = |at: Millis, node, task| {
            horizon = horizon.max(at);
            agenda.add(at, Phase::Fault, node, Pending::new(task, None, None));
        };
        for (member, host) in cast.nodes.iter().zip(&mut hosts) {
            if let Some(&(node, at)) = late_starts.iter().find(|(node, _)| *node == member.id) {
                host.crashes = 1;
                *host.is_off_on_purpose = true;
                book(at, node, Task::Restart);
            }
        }
        for (at, fault) in stops {
            book(at, fault.target, Task::Fault(fault));
        }
        let entries = scenario.entries(&FAULTS);
        let mut triggers = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            match CompiledFault::compile(scenario, entry, index as u32, &cast) {
                Some(CompiledFault::Timed(at, fault)) => book(at, fault.target, Task::Fault(fault)),
                Some(CompiledFault::Triggered(trigger)) => triggers.push(trigger),
                None => {}
            }
        }
        for (member, _) in cast.nodes.iter().zip(&hosts).filter(|(_, host)| host.crashes == 0) {
            agenda.add(0, Phase::Boot, member.id, Pending::new(Task::Start, None, None));
        }

        let faults = FaultProgress::new(entries.len(), triggers.len());

        let role_starts = std::array::from_fn(|role| {
            cast.nodes.partition_point(|node| node.id.role.position() < role)
        });
        let plan = RunPlan {
            scenario: scenario.clone(),
            role_scenarios,
            cast,
            role_starts,
            scripts,
            triggers,
            timing,
            describe,
            program,
        };
        let machine = Machine {
            plan: Arc::new(plan),
            reached: Slot { at: 0, phase: Phase::Boot, node: Role::at(0).first(), sequence: 0 },
            turns: 0,
            events: 0,
            agenda,
            next_script: 0,
            hosts,
            periodics: Vec::new(),
            partitions: Vec::new(),
            faults,
            checker,
            breaches: Vec::new(),
            horizon,
            attempts: Arc::default(),
            touched: 0,
            refusal: None,
        };
        World { nodes, machine }
    }
}
