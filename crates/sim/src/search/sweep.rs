//! Runs one fault at each length, or one input at each instant, that a [`Sampler`] asks for.

use std::sync::Arc;

use super::added_fault::AddedFault;
use super::branch::BranchResults;
use super::interleaving::Interleaving;
use super::sampler::{KnownInterleavings, Sampler};
use super::workload::Workload;
use super::{Bounds, Depth, Variation, workload};
use crate::collections::Map;
use crate::kernel::{Ending, Recorder, World};
use crate::scenario::fault::FaultKind;
use crate::time::{MAX_DURATION, Millis};

/// A run part of the way through, from which others start.
#[derive(Clone)]
pub(super) struct Fork {
    pub world: World,
    pub so_far: Interleaving,
}

/// Faults of one kind, each with the run that it is added to.
pub(super) type FaultSites = Vec<(Arc<Fork>, AddedFault)>;

enum Subject {
    /// The length of one kind of fault, at each of these sites. They are in reverse order, so the
    /// current one is last.
    Fault { workload: Arc<Workload>, sites: FaultSites, bounds: Bounds },
    /// The instant of an input, with those at which it was accepted and gave something new.
    Input { variation: Arc<dyn Variation>, accepted: Map<Millis, ()> },
}

pub(super) struct Sweep {
    subject: Subject,
    known: KnownInterleavings,
    sampler: Sampler,
    /// The run under way and its value. There is none before the first and after the last.
    run: Option<(Fork, i64)>,
    is_done: bool,
}

fn length_sampler(kind: FaultKind, bounds: &Bounds) -> Sampler {
    let mut listed: Vec<i64> = bounds.durations.iter().map(|length| *length as i64).collect();
    let longest = bounds.any_up_to.map(|length| length as i64);
    if kind == FaultKind::Clock {
        listed.extend(listed.clone().into_iter().map(|length| -length));
        return Sampler::new(&listed, longest.map(|longest| -longest..=longest));
    }
    Sampler::new(&listed, longest.map(|longest| 0..=longest))
}

impl Sweep {
    /// A sweep of a fault's length. The sites must have one kind of fault, and there must be some.
    pub fn of_fault(workload: Arc<Workload>, mut sites: FaultSites, bounds: &Bounds) -> Self {
        let sampler = length_sampler(sites[0].1.effect.kind, bounds);
        sites.reverse();
        Self::new(Subject::Fault { workload, sites, bounds: bounds.clone() }, sampler)
    }

    /// A sweep of an input's instant. `ends` is when the scenario's own run ends.
    pub fn of_input(variation: Arc<dyn Variation>, ends: Millis) -> Self {
        let until = ends.max(variation.last_instant()).min(MAX_DURATION);
        let sampler = Sampler::new(&[0], Some(0..=until as i64));
        Self::new(Subject::Input { variation, accepted: Map::default() }, sampler)
    }

    fn new(subject: Subject, sampler: Sampler) -> Self {
        Self { subject, known: KnownInterleavings::default(), sampler, run: None, is_done: false }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// What a finished sweep of an input leaves for the rounds with faults.
    pub fn workloads(&self) -> Vec<(Arc<Workload>, Depth)> {
        match &self.subject {
            Subject::Input { variation, accepted } => workload::choose(&**variation, accepted),
            Subject::Fault { .. } => Vec::new(),
        }
    }

    pub fn advance(&mut self, mut events: u32, found: &mut BranchResults) -> u32 {
        let recorder = &mut Recorder::default();
        while events > 0 && !self.is_done {
            let Some((Fork { world, so_far }, _)) = &mut self.run else {
                self.run = self.begin();
                self.is_done = self.run.is_none();
                continue;
            };
            events -= 1;
            found.turns_taken += 1;
            if let Some(turn) = world.next_turn_label() {
                so_far.add(&turn);
            }
            if let Some(ending) = world.step(recorder) {
                self.end(ending, found);
            }
        }
        events
    }

    fn begin(&mut self) -> Option<(Fork, i64)> {
        match &mut self.subject {
            Subject::Input { variation, .. } => {
                let at = self.sampler.next(&self.known)?;
                let (world, _) = variation.world_with_input_at(at as Millis);
                Some((Fork { world, so_far: Interleaving::varying(variation.entity()) }, at))
            }
            Subject::Fault { sites, bounds, .. } => loop {
                let (fork, fault) = sites.last()?;
                if let Some(length) = self.sampler.next(&self.known) {
                    let mut run = Fork::clone(fork);
                    fault.lasting(length).inject(&mut run.world);
                    return Some((run, length));
                }
                self.sampler = length_sampler(fault.effect.kind, bounds);
                sites.pop();
            },
        }
    }

    fn end(&mut self, ending: Ending, found: &mut BranchResults) {
        let Some((Fork { world, so_far }, value)) = self.run.take() else { return };
        let summary = found.add_run(&world, ending, &|| match &self.subject {
            Subject::Input { variation, .. } => {
                (Workload::varied(&**variation, value as Millis), Vec::new())
            }
            Subject::Fault { workload, sites, .. } => (
                workload.clone(),
                sites.last().map(|(_, fault)| fault.lasting(value)).into_iter().collect(),
            ),
        });
        found.total.add(summary);
        let is_accepted = match &self.subject {
            Subject::Input { variation, .. } => variation.was_accepted(&world),
            Subject::Fault { .. } => false,
        };
        let outcome = summary.broken.bits() << 1 | u64::from(is_accepted);
        let is_new = self.sampler.record(so_far, outcome, &mut self.known);
        if let Subject::Input { variation, accepted } = &mut self.subject
            && is_accepted
            && (is_new || variation.needs_every_instant())
        {
            accepted.insert(value as Millis, ());
        }
    }
}
