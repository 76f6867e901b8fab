//! Random faults, each aimed at the run that the earlier ones have made, so that most of them take
//! effect.

use std::panic::{AssertUnwindSafe, catch_unwind};

use halfwheel_sim::cast::{Cast, Role};
use halfwheel_sim::kernel::{FaultEffect, FaultPoint, Recorder, fault_entry};
use halfwheel_sim::scenario::fault::{AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, NODE, NTH};
use halfwheel_sim::scenario::{Entry, Scenario, Shape, Value};

use crate::edit::try_edit;
use crate::rng::Rng;

const MAX_FAULTS: usize = 5;
/// Faults are aimed at this much of a run.
const TURNS_SURVEYED: u32 = 600;

#[derive(Clone, Copy, PartialEq)]
pub enum FaultMix {
    Any,
    /// Each fault ends, and none takes anything from a disk. A sound design survives these.
    Transient,
}

pub(crate) fn add(mut scenario: Scenario, mix: FaultMix, rng: &mut Rng) -> Scenario {
    for _ in 0..rng.below(MAX_FAULTS + 1) {
        // A scenario that panics has already found a defect, and needs no more faults.
        let Ok((fault_points, cast)) = catch_unwind(AssertUnwindSafe(|| survey(&scenario))) else {
            break;
        };
        let fault = fault(&fault_points, &cast, mix, rng);
        try_edit(&mut scenario, |scenario| scenario.entries_mut(&FAULTS).push(fault));
    }
    scenario
}

fn survey(scenario: &Scenario) -> (Vec<FaultPoint>, Cast) {
    let mut world = halfwheel_shop::world(scenario);
    let mut recorder = Recorder::fault_points_only();
    while world.turns() < TURNS_SURVEYED && world.step(&mut recorder).is_none() {}
    (recorder.fault_points.unwrap_or_default(), world.cast().clone())
}

fn fault(fault_points: &[FaultPoint], cast: &Cast, mix: FaultMix, rng: &mut Rng) -> Entry {
    let takes_data = |kind: &&FaultKind| matches!(kind, FaultKind::PowerLoss | FaultKind::DiskLoss);
    let kinds: Vec<_> =
        FaultKind::ALL.iter().filter(|kind| mix == FaultMix::Any || !takes_data(kind)).collect();
    let kind = **rng.pick(&kinds);
    let lasts = (mix == FaultMix::Transient || !rng.one_in(6)).then(|| rng.duration());
    let effect = FaultEffect { kind, by: rng.duration() as i64, lasts };
    let open: Vec<_> =
        (0..fault_points.len()).filter(|&index| fault_points[index].admits(kind, cast)).collect();
    if open.is_empty() || (effect.stops_a_node() && rng.one_in(2)) {
        let near = if fault_points.is_empty() || rng.one_in(4) {
            rng.duration()
        } else {
            rng.pick(fault_points).at
        };
        return timed(effect, near + rng.pick(&[0, 0, 1, 5, 7, 1_000]), cast, rng);
    }
    let mut fault = fault_entry(&fault_points[..=*rng.pick(&open)], effect, cast);
    let nth = rng.value(Shape::Nth);
    if rng.one_in(4) && (mix == FaultMix::Any || nth != Value::List(Vec::new())) {
        fault.set(&NTH.spec, nth);
    }
    fault
}

/// Makes a fault that begins at an instant. A kind that needs a message or a step comes out
/// invalid, and is dropped by the caller.
fn timed(effect: FaultEffect, at: u64, cast: &Cast, rng: &mut Rng) -> Entry {
    let nodes: Vec<_> =
        cast.nodes.iter().filter(|member| member.id.role != Role::OUTSIDE).collect();
    let mut node = || Value::Text(rng.pick(&nodes).name.clone());
    let mut fault =
        Entry::default().with(&KIND, effect.kind.into()).with(&AT, Value::Duration(at as i64));
    fault = match effect.kind {
        FaultKind::Partition => fault.with(&BETWEEN, Value::List(vec![node(), node()])),
        _ => fault.with(&NODE, node()),
    };
    match (effect.kind, effect.lasts) {
        (FaultKind::Clock, _) => fault.with(&BY, rng.value(BY.spec.shape)),
        (_, Some(lasts)) => fault.with(&FOR, Value::Duration(lasts as i64)),
        (_, None) => fault,
    }
}
