//! Runs a workload with no added fault, and lists where a first fault can be injected.

use std::sync::Arc;

use super::Bounds;
use super::added_fault::{AddedFault, FaultEnumerator, FaultSite};
use super::interleaving::Interleaving;
use super::repeats::RepeatFilter;
use super::sweep::{FaultSites, Fork};
use super::workload::Workload;
use crate::cast::{NodeId, Role};
use crate::collections::Map;
use crate::kernel::{FaultEffect, Recorder, TurnLabel};
use crate::scenario::fault::FaultKind;
use crate::time::{MAX_DURATION, Millis};

/// A node, or with a second node the link between the two.
type Target = (NodeId, Option<NodeId>);

/// A fault that begins a walk.
pub(super) struct FirstFault {
    pub fork: Arc<Fork>,
    pub fault: AddedFault,
    /// The turns before it that count towards [`Bounds::events`].
    pub turns: u32,
}

pub(super) struct Survey {
    /// The faults that can come first, earliest first.
    pub first_faults: Vec<FirstFault>,
    /// Whether the run went on after the last turn that gets faults.
    pub is_cut: bool,
    /// The target of each of `first_faults`.
    targets: Vec<NodeId>,
    forks: Vec<Arc<Fork>>,
    /// When each target has a turn, or a message crosses it.
    busy: Map<Target, Map<Millis, ()>>,
}

impl Survey {
    pub fn of(workload: &Workload, bounds: &Bounds, effects: &[FaultEffect]) -> Self {
        let mut survey = Self {
            first_faults: Vec::new(),
            is_cut: true,
            targets: Vec::new(),
            forks: Vec::new(),
            busy: Map::default(),
        };
        let mut run = Fork { world: workload.root.clone(), so_far: Interleaving::default() };
        let latency = run.world.latency();
        let mut repeats = RepeatFilter::for_first_fault();
        let mut enumerator = FaultEnumerator::new();
        let mut candidates = Vec::new();
        let mut turns = 0;
        while turns < bounds.events && survey.is_cut {
            let is_repeat = repeats.count_turn(&run.world);
            let fork = (!is_repeat).then(|| Arc::new(run.clone()));
            let turn = run.world.next_turn_label();
            if let Some(turn) = &turn {
                run.so_far.add(turn);
            }
            let Some(fork) = fork else {
                survey.is_cut = run.world.step(&mut Recorder::default()).is_none();
                continue;
            };
            survey.is_cut =
                enumerator.step(&mut run.world, effects, None, &mut candidates).is_none();
            for fault in candidates.drain(..) {
                survey.targets.push(match fault.site {
                    FaultSite::FaultPoint(fault_point) => enumerator.node_at(fault_point),
                    FaultSite::Instant(_, node, _) => node,
                });
                survey.first_faults.push(FirstFault { fork: fork.clone(), fault, turns });
            }
            if let Some(turn) = turn.filter(|_| survey.is_cut) {
                survey.mark_busy(&turn, latency);
            }
            survey.forks.push(fork);
            turns += 1;
        }
        survey
    }

    fn mark_busy(&mut self, turn: &TurnLabel, latency: Millis) {
        if turn.node.role == Role::OUTSIDE {
            return;
        }
        self.busy.get_or_default((turn.node, None)).insert(turn.at, ());
        if let Some(peer) = turn.peer.filter(|peer| peer.role != Role::OUTSIDE) {
            let link = self.busy.get_or_default((turn.node.min(peer), Some(turn.node.max(peer))));
            link.insert(turn.at.saturating_sub(latency), ());
            link.insert(turn.at, ());
        }
    }

    /// Every site for a fault that has a length, in groups whose runs are much alike: those of one
    /// kind on one node, link, message or step.
    pub fn groups(&self, bounds: &Bounds) -> Vec<FaultSites> {
        let mut groups: Map<(FaultKind, Target, u32), FaultSites> = Map::default();
        for (first, target) in self.first_faults.iter().zip(&self.targets) {
            let AddedFault { site: site @ FaultSite::FaultPoint(fault_point), effect, .. } =
                first.fault
            else {
                continue;
            };
            if effect.has_length() {
                let group_point = if effect.stops_a_node() { 0 } else { fault_point };
                let group = groups.get_or_default((effect.kind, (*target, None), group_point));
                if group.last().is_none_or(|(_, last)| last.site != site) {
                    group.push((first.fork.clone(), first.fault));
                }
            }
        }
        for &(target, ref instants) in self.busy.iter() {
            for effect in bounds.kinds.iter().copied().map(FaultEffect::new) {
                let targets_node = effect.stops_a_node() || effect.kind == FaultKind::Clock;
                let applies = if target.1.is_some() {
                    effect.kind == FaultKind::Partition
                } else {
                    targets_node
                };
                if applies {
                    let faults = onsets(instants, bounds.longest()).into_iter();
                    let faults = faults.filter_map(|at| self.timed(effect, target, at));
                    groups.get_or_default((effect.kind, target, 0)).extend(faults);
                }
            }
        }
        groups.values_mut().map(std::mem::take).filter(|group| !group.is_empty()).collect()
    }

    fn timed(
        &self,
        effect: FaultEffect,
        (node, other): Target,
        at: Millis,
    ) -> Option<(Arc<Fork>, AddedFault)> {
        let before = self.forks.partition_point(|fork| fork.world.now() < at).saturating_sub(1);
        let fork = self
            .forks
            .get(before)
            .filter(|fork| at <= MAX_DURATION && !fork.world.has_fault_at(at, node))?;
        Some((
            fork.clone(),
            AddedFault {
                site: FaultSite::Instant(at, node, other),
                effect,
                turn: fork.world.turns(),
            },
        ))
    }
}

/// The instants at which an outage can begin to different effect. Between two turns of its target
/// nothing changes there, so it begins just before or just after each. In a long wait it also
/// begins early enough to end shortly before the next turn.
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
