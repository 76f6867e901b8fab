//! The faults that a search can add around one turn, and how they are written into a scenario.

use crate::cast::{Cast, NodeId, Role};
use crate::kernel::{
    Ending, FaultEffect, FaultPoint, NextTurn, PointKind, Recorder, TurnKind, World, fault_entry,
};
use crate::scenario::fault::{AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, NODE};
use crate::scenario::{Entry, Scenario, Value};
use crate::time::{MAX_DURATION, Millis};
use crate::trace::FaultPointId;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FaultSite {
    FaultPoint(FaultPointId),
    /// An instant, the target node and, for a partition, its far side.
    Instant(Millis, NodeId, Option<NodeId>),
}

/// One added fault.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AddedFault {
    pub site: FaultSite,
    pub effect: FaultEffect,
    /// How many turns the run had taken when the fault was added.
    pub turn: u32,
}

impl AddedFault {
    pub fn inject(self, world: &mut World) {
        match self.site {
            FaultSite::FaultPoint(fault_point) => world.inject(fault_point, self.effect),
            FaultSite::Instant(at, node, other) => world.inject_at(at, node, other, self.effect),
        }
    }

    pub fn lasting(self, length: i64) -> Self {
        Self { effect: self.effect.lasting(length), ..self }
    }

    /// Whether the turn that the fault was added to is still to be taken.
    pub fn is_due(self, world: &World) -> bool {
        self.turn == world.turns()
    }

    /// Whether `next` may be added to the same turn, so that each combination is tried in one order
    /// only. At one fault point, only a delay or a slow step can be followed by another fault.
    fn allows(self, next: Self) -> bool {
        let is_delay =
            |effect: FaultEffect| matches!(effect.kind, FaultKind::Delay | FaultKind::Slow);
        match (self.site, next.site) {
            (FaultSite::FaultPoint(one), FaultSite::FaultPoint(other)) if one == other => {
                is_delay(self.effect)
                    && !is_delay(next.effect)
                    && next.effect.kind != FaultKind::Drop
            }
            (FaultSite::FaultPoint(one), FaultSite::FaultPoint(other)) => one < other,
            _ => false,
        }
    }

    fn entry(self, fault_points: &[FaultPoint], cast: &Cast) -> Entry {
        let (at, node, other) = match self.site {
            FaultSite::FaultPoint(fault_point) => {
                return fault_entry(&fault_points[..=fault_point as usize], self.effect, cast);
            }
            FaultSite::Instant(at, node, other) => (at, node, other),
        };
        let name = |node| Value::Text(cast.name(node));
        let entry = Entry::default().with(&KIND, self.effect.kind.into());
        let entry = match other {
            Some(other) => entry.with(&BETWEEN, Value::List(vec![name(node), name(other)])),
            None => entry.with(&NODE, name(node)),
        };
        let entry = entry.with(&AT, Value::Duration(at as i64));
        match self.effect.lasts {
            Some(lasts) => entry.with(&FOR, Value::Duration(lasts as i64)),
            None => entry.with(&BY, Value::Duration(self.effect.by)),
        }
    }
}

/// The scenario of `root` with these faults written into it.
pub(super) fn scenario_with(root: &World, faults: &[AddedFault]) -> Scenario {
    let mut world = root.clone();
    let mut recorder = Recorder::fault_points_only();
    for added in faults {
        while world.turns() < added.turn {
            world.step(&mut recorder);
        }
        added.inject(&mut world);
    }
    world.step(&mut recorder);
    let mut scenario = root.scenario().clone();
    let fault_points = recorder.fault_points.unwrap_or_default();
    scenario
        .entries_mut(&FAULTS)
        .extend(faults.iter().map(|added| added.entry(&fault_points, root.cast())));
    scenario
}

/// Takes turns, and lists the faults that could have been added to each.
pub(super) struct FaultEnumerator {
    recorder: Recorder,
    /// A cache of whether a fault's `after` can name each kind of point, since working that out
    /// scans every step.
    stoppable: Vec<((PointKind, Role, &'static str), bool)>,
    /// The number of the last turn's first fault point.
    first_fault_point: FaultPointId,
    /// The node of each of the last turn's fault points.
    nodes: Vec<NodeId>,
}

impl FaultEnumerator {
    pub fn new() -> Self {
        Self {
            recorder: Recorder::fault_points_only(),
            stoppable: Vec::new(),
            first_fault_point: 0,
            nodes: Vec::new(),
        }
    }

    /// Takes a turn, and adds to `candidates`, earliest first, the faults that can be injected into
    /// the world as it was before the turn. `last` is the fault that was added last.
    pub fn step(
        &mut self,
        world: &mut World,
        effects: &[FaultEffect],
        last: Option<AddedFault>,
        candidates: &mut Vec<AddedFault>,
    ) -> Option<Ending> {
        let turn = world.turns();
        let first_fault_point = world.next_fault_point();
        let at = world.next_at().unwrap_or(0);
        let same_turn = last.filter(|last| last.is_due(world));
        let mut add_candidate = |site, effect| {
            let next = AddedFault { site, effect, turn };
            if same_turn.is_none_or(|last| last.allows(next)) && !candidates.contains(&next) {
                candidates.push(next);
            }
        };
        let can_inject =
            |world: &World, at, node| at <= MAX_DURATION && !world.has_fault_at(at, node);

        // An outage that begins while a node is idle does most harm if it begins just before the
        // node is needed.
        if at > world.now() {
            for NextTurn { node, from, turn_kind } in world.next_turns().flatten() {
                let is_needed = matches!(turn_kind, TurnKind::Work | TurnKind::Call);
                for &effect in effects.iter().filter(|_| can_inject(world, at, node)) {
                    match effect.kind {
                        FaultKind::Partition if from.is_some_and(|from| from != node) => {
                            add_candidate(FaultSite::Instant(at, node, from), effect)
                        }
                        kind if is_needed
                            && (kind == FaultKind::Clock || effect.stops_a_node()) =>
                        {
                            add_candidate(FaultSite::Instant(at, node, None), effect)
                        }
                        _ => {}
                    }
                }
            }
        }

        let upcoming = world.next_turns().next().flatten();
        let mut uncovered = upcoming.filter(|upcoming| {
            upcoming.turn_kind != TurnKind::Answer && can_inject(world, at + 1, upcoming.node)
        });
        if let Some(ending) = world.step(&mut self.recorder) {
            candidates.clear();
            return Some(ending);
        }
        let mut fault_points = self.recorder.fault_points.take().unwrap_or_default();
        self.first_fault_point = first_fault_point;
        self.nodes.clear();
        for (fault_point, number) in fault_points.drain(..).zip(first_fault_point..) {
            self.nodes.push(fault_point.node);
            let is_stoppable = self.is_stoppable(&fault_point, world.cast());
            uncovered = uncovered.filter(|_| !is_stoppable);
            for &effect in effects {
                let is_admitted = if effect.stops_a_node() {
                    is_stoppable
                } else {
                    fault_point.admits(effect.kind, world.cast())
                };
                if is_admitted {
                    add_candidate(FaultSite::FaultPoint(number), effect);
                }
            }
        }
        self.recorder.fault_points = Some(fault_points);

        // No `after` can name a store's call or a timer's turn, so the outage begins a millisecond
        // later. What a timer leaves in memory is still there to lose before the node's next turn,
        // but may be flushed by then.
        if let Some(NextTurn { node, turn_kind, .. }) = uncovered {
            let cannot_wait = |effect: &&FaultEffect| {
                turn_kind == TurnKind::Call || effect.kind == FaultKind::PowerLoss
            };
            let outages = effects.iter().filter(|effect| effect.stops_a_node()).filter(cannot_wait);
            for &effect in outages {
                add_candidate(FaultSite::Instant(at + 1, node, None), effect);
            }
        }
        None
    }

    /// The target of a fault at this point, which must be one of the last turn's.
    pub fn node_at(&self, fault_point: FaultPointId) -> NodeId {
        self.nodes[(fault_point - self.first_fault_point) as usize]
    }

    fn is_stoppable(&mut self, fault_point: &FaultPoint, cast: &Cast) -> bool {
        let cache_key = (fault_point.kind, fault_point.node.role, fault_point.name);
        let known =
            self.stoppable.iter().find(|(known, _)| *known == cache_key).map(|(_, answer)| *answer);
        known.unwrap_or_else(|| {
            let answer = fault_point.admits(FaultKind::Crash, cast);
            self.stoppable.push((cache_key, answer));
            answer
        })
    }
}
