//! Collects the nodes and inputs of a scenario, and makes a world of them.

use std::sync::Arc;

use super::agenda::{Agenda, Pending, Phase, Slot, Task};
use super::fault::{Fault, FaultProgress, Strike};
use super::machine::{Host, Machine, Plan, Script};
use super::state::{Shared, copy_of};
use super::{Blow, Data, Judge, Node, State, Unkeyed, World};
use crate::cast::{Cast, Member, NodeId, OrderId, Role};
use crate::scenario::Scenario;
use crate::scenario::common::{LATENCY, SETTLE, UNTIL};
use crate::scenario::fault::{FAULTS, FaultKind};
use crate::time::Millis;

pub struct Blueprint {
    pub cast: Cast,
    nodes: Vec<Shared<dyn Node>>,
    late: Vec<(NodeId, Millis)>,
    stops: Vec<(Millis, Strike)>,
    scripts: Vec<Script>,
    judge: Shared<dyn Judge>,
}

impl Blueprint {
    pub fn new<J: Judge + Clone>(judge: J) -> Self {
        let judge = Shared::<dyn Judge>::new(Arc::new(judge), |judge| copy_of::<J>(judge));
        Self {
            cast: Cast::default(),
            nodes: Vec::new(),
            late: Vec::new(),
            stops: Vec::new(),
            scripts: Vec::new(),
            judge,
        }
    }

    /// Adds the next instance of a role. Use what it returns to rename it, or to say which product it models.
    pub fn add<N: Node + Clone>(&mut self, role: Role, node: N) -> &mut Member {
        self.add_shared(role, Shared::new(Arc::new(node), |node| copy_of::<N>(node)))
    }

    fn add_shared(&mut self, role: Role, node: Shared<dyn Node>) -> &mut Member {
        let id = role.instance(self.cast.instances(role).count() as u8);
        let place = self.cast.nodes.partition_point(|member| member.id < id);
        self.nodes.insert(place, node);
        self.cast.nodes.insert(place, Member { id, name: id.usual_name(), system: "" });
        &mut self.cast.nodes[place]
    }

    /// Keeps a node down until `at`.
    pub fn start_late(&mut self, node: NodeId, at: Millis) {
        self.late.push((node, at));
    }

    /// Stops a node's process on purpose, for a while or for good.
    pub fn stop(&mut self, node: NodeId, at: Millis, lasts: Option<Millis>) {
        let blow = Blow { lasts, ..Blow::new(FaultKind::Crash) };
        self.stops.push((at, Strike { blow, victim: node, other: None, index: Unkeyed(None) }));
    }

    /// Gives a node [`super::Input::Script`] at `at`. Inputs for one node and instant keep their order.
    pub fn script(&mut self, at: Millis, node: NodeId, order: Option<OrderId>, data: impl State) {
        self.scripts.push(Script { at, node, order, data: Data::new(data) });
    }

    pub fn build(self, scenario: &Scenario, every_tick: bool) -> World {
        let Self { cast, nodes, late, stops, mut scripts, judge } = self;
        scripts.sort_by_key(|script| (script.at, script.node));
        let mut horizon = scripts.last().map_or(0, |script| script.at);
        let mut agenda = Agenda::default();
        let mut hosts = vec![Host::default(); nodes.len()];
        let mut book = |at: Millis, node, task| {
            horizon = horizon.max(at);
            agenda.add(at, Phase::Fault, node, Pending::new(task, None, None));
        };
        for (member, host) in cast.nodes.iter().zip(&mut hosts) {
            if let Some(&(node, at)) = late.iter().find(|(node, _)| *node == member.id) {
                (host.crashes, *host.is_off_on_purpose) = (1, true);
                book(at, node, Task::Restart);
            }
        }
        stops.into_iter().for_each(|(at, strike)| book(at, strike.victim, Task::Strike(strike)));
        let entries = scenario.entries(&FAULTS);
        let mut traps = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            match Fault::compile(scenario, entry, index as u32, &cast) {
                Some(Fault::Timed(at, strike)) => book(at, strike.victim, Task::Strike(strike)),
                Some(Fault::Trap(trap)) => traps.push(trap),
                None => {}
            }
        }
        for (member, _) in cast.nodes.iter().zip(&hosts).filter(|(_, host)| host.crashes == 0) {
            agenda.add(0, Phase::Boot, member.id, Pending::new(Task::Start, None, None));
        }

        let faults = FaultProgress::new(entries.len(), traps.len());
        let (latency, until, settle) = (scenario.get(&LATENCY), scenario.get(&UNTIL), scenario.get(&SETTLE));
        let role_starts = std::array::from_fn(|role| cast.nodes.partition_point(|node| (node.id.role as usize) < role));
        let plan =
            Plan { scenario: scenario.clone(), cast, role_starts, scripts, traps, latency, until, settle, every_tick };
        let machine = Machine {
            plan: Arc::new(plan),
            reached: Slot { at: 0, phase: Phase::Boot, node: Role::ALL[0].first(), sequence: 0 },
            turns: 0,
            events: 0,
            agenda,
            next_script: 0,
            hosts,
            periodics: Vec::new(),
            partitions: Vec::new(),
            faults,
            judge,
            breaches: Vec::new(),
            horizon,
            attempts: Arc::default(),
            touched: 0,
        };
        World { nodes, machine }
    }
}
