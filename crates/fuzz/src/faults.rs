//! Random faults, each aimed at the run that the earlier ones have made, so that most of them take
//! effect.

use std::panic::{AssertUnwindSafe, catch_unwind};

use halfwheel_engine::Scenario;
use halfwheel_engine::cast::{Cast, Role};
use halfwheel_engine::kernel::{Blow, Opening, Recorder, fault_entry};
use halfwheel_engine::scenario::fault::{AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, NODE, NTH};
use halfwheel_engine::scenario::{Entry, Shape, Value};

use crate::generate::try_edit;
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
        let Ok((openings, cast)) = catch_unwind(AssertUnwindSafe(|| survey(&scenario))) else {
            break;
        };
        let fault = fault(&openings, &cast, mix, rng);
        try_edit(&mut scenario, |scenario| scenario.entries_mut(&FAULTS).push(fault));
    }
    scenario
}

fn survey(scenario: &Scenario) -> (Vec<Opening>, Cast) {
    let mut world = halfwheel_engine::world(scenario);
    let mut recorder = Recorder::openings_only();
    while world.turns() < TURNS_SURVEYED && world.step(&mut recorder).is_none() {}
    (recorder.openings.unwrap_or_default(), world.cast().clone())
}

fn fault(openings: &[Opening], cast: &Cast, mix: FaultMix, rng: &mut Rng) -> Entry {
    let takes_data = |kind: &&FaultKind| matches!(kind, FaultKind::PowerLoss | FaultKind::DiskLoss);
    let kinds: Vec<_> =
        FaultKind::ALL.iter().filter(|kind| mix == FaultMix::Any || !takes_data(kind)).collect();
    let kind = **rng.pick(&kinds);
    let lasts = (mix == FaultMix::Transient || !rng.one_in(6)).then(|| rng.duration());
    let blow = Blow { kind, by: rng.duration() as i64, lasts };
    let open: Vec<_> = (0..openings.len()).filter(|&index| openings[index].admits(kind)).collect();
    if open.is_empty() || (blow.stops_a_node() && rng.one_in(2)) {
        let near = if openings.is_empty() || rng.one_in(4) {
            rng.duration()
        } else {
            rng.pick(openings).at
        };
        return timed(blow, near + rng.pick(&[0, 0, 1, 5, 7, 1_000]), cast, rng);
    }
    let mut fault = fault_entry(&openings[..=*rng.pick(&open)], blow, cast);
    let nth = rng.value(Shape::Nth);
    if rng.one_in(4) && (mix == FaultMix::Any || nth != Value::List(Vec::new())) {
        fault.set(&NTH.spec, nth);
    }
    fault
}

/// Makes a fault that begins at an instant. A kind that needs a message or a step comes out
/// invalid, and is dropped by the caller.
fn timed(blow: Blow, at: u64, cast: &Cast, rng: &mut Rng) -> Entry {
    let nodes: Vec<_> =
        cast.nodes.iter().filter(|member| member.id.role != Role::Outside).collect();
    let mut node = || Value::Text(rng.pick(&nodes).name.clone());
    let mut fault =
        Entry::default().with(&KIND, blow.kind.into()).with(&AT, Value::Duration(at as i64));
    fault = match blow.kind {
        FaultKind::Partition => fault.with(&BETWEEN, Value::List(vec![node(), node()])),
        _ => fault.with(&NODE, node()),
    };
    match (blow.kind, blow.lasts) {
        (FaultKind::Clock, _) => fault.with(&BY, rng.value(BY.spec.shape)),
        (_, Some(lasts)) => fault.with(&FOR, Value::Duration(lasts as i64)),
        (_, None) => fault,
    }
}
