//! Runs a workload with no added fault, and lists where a first fault can strike.

use std::sync::Arc;

use super::Bounds;
use super::interleaving::Interleaving;
use super::moves::{Move, Place, Scout};
use super::repeats::RepeatFilter;
use super::sweep::{Fork, Places};
use super::workload::Workload;
use crate::cast::{NodeId, Role};
use crate::collections::Map;
use crate::kernel::{Blow, Recorder, TurnLabel};
use crate::scenario::common::LATENCY;
use crate::scenario::fault::FaultKind;
use crate::time::{LONGEST, Millis};

/// A node, or with a second node the link between the two.
type Target = (NodeId, Option<NodeId>);

/// A fault that begins a walk.
pub(super) struct FirstFault {
    pub fork: Arc<Fork>,
    pub fault: Move,
    /// The turns before it that count towards [`Bounds::events`].
    pub turns: u32,
}

pub(super) struct Survey {
    /// Earliest first.
    pub first_faults: Vec<FirstFault>,
    /// The run went on after the last turn that gets faults.
    pub is_cut: bool,
    /// The node that each of `first_faults` strikes.
    victims: Vec<NodeId>,
    forks: Vec<Arc<Fork>>,
    /// When each target has a turn, or a message crosses it.
    busy: Map<Target, Map<Millis, ()>>,
}

impl Survey {
    pub fn of(workload: &Workload, bounds: &Bounds, blows: &[Blow]) -> Self {
        let (first_faults, victims, forks, busy) = Default::default();
        let mut survey = Self { first_faults, is_cut: true, victims, forks, busy };
        let mut run = Fork { world: workload.root.clone(), so_far: Interleaving::default() };
        let latency = run.world.scenario().get(&LATENCY);
        let mut repeats = RepeatFilter::for_first_fault();
        let mut scout = Scout::new();
        let mut moves = Vec::new();
        let mut turns = 0;
        while turns < bounds.events && survey.is_cut {
            let fork = (!repeats.is_repeat(&run.world)).then(|| Arc::new(run.clone()));
            let turn = run.world.next_turn();
            if let Some(turn) = &turn {
                run.so_far.add(turn);
            }
            let Some(fork) = fork else {
                survey.is_cut = run.world.step(&mut Recorder::default()).is_none();
                continue;
            };
            survey.is_cut = scout.step(&mut run.world, blows, None, &mut moves).is_none();
            for fault in moves.drain(..) {
                survey.victims.push(match fault.place {
                    Place::Opening(opening) => scout.node_at(opening),
                    Place::Instant(_, node, _) => node,
                });
                survey.first_faults.push(FirstFault { fork: fork.clone(), fault, turns });
            }
            if let Some(turn) = turn.filter(|_| survey.is_cut) {
                survey.note(&turn, latency);
            }
            survey.forks.push(fork);
            turns += 1;
        }
        survey
    }

    fn note(&mut self, turn: &TurnLabel, latency: Millis) {
        if turn.node.role == Role::Outside {
            return;
        }
        self.busy.get_or_default((turn.node, None)).insert(turn.at, ());
        if let Some(peer) = turn.peer.filter(|peer| peer.role != Role::Outside) {
            let link = self.busy.get_or_default((turn.node.min(peer), Some(turn.node.max(peer))));
            link.insert(turn.at.saturating_sub(latency), ());
            link.insert(turn.at, ());
        }
    }

    /// Every place for a fault that has a length, in groups whose runs are much alike: those of one kind on one node,
    /// link, message or step.
    pub fn groups(&self, bounds: &Bounds) -> Vec<Places> {
        let mut groups: Map<(FaultKind, Target, u32), Places> = Map::default();
        for (first, victim) in self.first_faults.iter().zip(&self.victims) {
            let Move { place: place @ Place::Opening(opening), blow, .. } = first.fault else { continue };
            if blow.has_length() {
                let apart = if blow.stops_a_node() { 0 } else { opening };
                let group = groups.get_or_default((blow.kind, (*victim, None), apart));
                if group.last().is_none_or(|(_, last)| last.place != place) {
                    group.push((first.fork.clone(), first.fault));
                }
            }
        }
        for &(target, ref instants) in self.busy.iter() {
            for blow in bounds.kinds.iter().copied().map(Blow::new) {
                let strikes_node = blow.stops_a_node() || blow.kind == FaultKind::Clock;
                if if target.1.is_some() { blow.kind == FaultKind::Partition } else { strikes_node } {
                    let faults = onsets(instants, bounds.longest()).into_iter();
                    let faults = faults.filter_map(|at| self.timed(blow, target, at));
                    groups.get_or_default((blow.kind, target, 0)).extend(faults);
                }
            }
        }
        groups.values_mut().map(std::mem::take).filter(|group| !group.is_empty()).collect()
    }

    fn timed(&self, blow: Blow, (node, other): Target, at: Millis) -> Option<(Arc<Fork>, Move)> {
        let before = self.forks.partition_point(|fork| fork.world.now() < at).saturating_sub(1);
        let fork = self.forks.get(before).filter(|fork| at <= LONGEST && !fork.world.is_struck_at(at, node))?;
        Some((fork.clone(), Move { place: Place::Instant(at, node, other), blow, turn: fork.world.turns() }))
    }
}

/// The instants at which an outage can begin to different effect. Between two turns of its target nothing changes there,
/// so it begins just before or just after each. In a long wait it also begins early enough to end shortly before the
/// next turn.
fn onsets(busy: &Map<Millis, ()>, longest: Millis) -> Vec<Millis> {
    let mut onsets = vec![0];
    for &(at, ()) in busy.iter() {
        if onsets.last().is_some_and(|last| last + longest < at) {
            onsets.push(at - longest * 2 / 3);
        }
        onsets.extend([at, at + 1]);
    }
    onsets.dedup();
    onsets
}
