//! The edits that add faults.

use halfwheel_shop::Run;
use halfwheel_shop::language::{self, Problem};
use halfwheel_shop::settings::shop::ORDERS;
use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::FaultEffect;
use halfwheel_sim::scenario::fault::{AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, NODE};
use halfwheel_sim::scenario::{Entry, Value};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::FaultPointId;
use halfwheel_view::Step;

use super::{Edited, SeekTarget, duration};
use crate::Session;
use crate::session::Side;
use crate::story::points;

/// Each way to write a fault is tried in a run of its own, unless the run has more events than this.
const MAX_EVENTS_TRIED: usize = 50_000;

impl Session {
    /// Injects a fault at a message or a step. A `length` of `None` makes it permanent.
    pub fn inject_at(
        &self,
        side: &Side,
        fault_point: FaultPointId,
        kind: FaultKind,
        length: Option<Millis>,
    ) -> Edited {
        let point = side.run.fault_points.get(fault_point as usize);
        let at = point.ok_or_else(|| Problem::new("problem.stale-edit"))?.at;
        let defaults = FaultEffect::new(kind);
        let by =
            length.filter(|_| kind != FaultKind::Duplicate).map_or(defaults.by, |by| by as i64);
        let entry = side.run.fault_at(fault_point, FaultEffect { by, lasts: length, ..defaults });
        self.add(&FAULTS, entry, SeekTarget::NewFault(at))
    }

    /// Injects a fault on one node, or a partition between two, as soon after a step as a scenario
    /// can say. `now` is later than the step if the clock has run on. For a clock, `length` is the
    /// jump.
    pub fn inject_on_nodes(
        &self,
        side: usize,
        kind: FaultKind,
        nodes: &[NodeId],
        length: Option<i64>,
        (step, now): (Step, Millis),
    ) -> Edited {
        let beat = self.beat_index(side, step);
        let side = &self.sides[side];
        let next = timed(&side.run, kind, nodes, length, now + 1);
        let mut ways = Vec::new();
        if now == side.story.beats[beat].at && side.run.events.len() <= MAX_EVENTS_TRIED {
            ways.extend(triggered(side, beat, kind, nodes, length));
            ways.extend([next.clone(), timed(&side.run, kind, nodes, length, now)]);
        }
        self.add(
            &FAULTS,
            soonest_after(side, beat, ways).unwrap_or(next),
            SeekTarget::NewFault(now),
        )
    }

    /// Takes the orders and the faults of a failure that a search found in this scenario.
    pub fn play_failure(&self, failure: &str) -> Edited {
        let failure = language::read(failure)?;
        let mut scenario = self.written.clone();
        for list in [&ORDERS, &FAULTS] {
            *scenario.entries_mut(list) = failure.entries(list).into();
        }
        self.rewrite(&scenario, SeekTarget::OwnCode)
    }
}

fn timed(run: &Run, kind: FaultKind, nodes: &[NodeId], length: Option<i64>, at: Millis) -> Entry {
    let name = |node: &NodeId| Value::Text(run.cast().name(*node));
    let mut entry = Entry::default().with(&KIND, kind.into()).with(&AT, duration(at));
    match nodes {
        [node] => entry.set(&NODE.spec, name(node)),
        _ => entry.set(&BETWEEN.spec, Value::List(nodes.iter().map(name).collect())),
    }
    if let Some(length) = length {
        let key = if kind == FaultKind::Clock { &BY.spec } else { &FOR.spec };
        entry.set(key, Value::Duration(length));
    }
    entry
}

/// The faults that stop a node `after` the beat's step or message. Only these can come between two
/// things that happen in one millisecond.
fn triggered(
    side: &Side,
    beat: usize,
    kind: FaultKind,
    nodes: &[NodeId],
    length: Option<i64>,
) -> Vec<Entry> {
    let run = &side.run;
    let effect = FaultEffect { lasts: length.map(i64::unsigned_abs), ..FaultEffect::new(kind) };
    let event = side.story.beats[beat].event(run).filter(|_| effect.stops_a_node());
    let (Some(event), [node]) = (event, nodes) else { return Vec::new() };
    let points = [
        points::handled_point(event, run),
        points::step_point(event),
        points::waiting_point(event, run),
    ];
    let recorded =
        points.into_iter().flatten().filter(|id| (*id as usize) < run.fault_points.len());
    let name = Value::Text(run.cast().name(*node));
    recorded.map(|id| run.fault_at(id, effect).with(&NODE, name.clone())).collect()
}

/// The first of these faults that lets a beat happen, and the fewest other beats after it.
fn soonest_after(side: &Side, beat: usize, faults: Vec<Entry>) -> Option<Entry> {
    let mut soonest: Option<(usize, Entry)> = None;
    for fault in faults {
        let Some(lands) = landing(side, beat, &fault) else { continue };
        if lands == beat + 1 {
            return Some(fault);
        }
        if soonest.as_ref().is_none_or(|(known, _)| lands < *known) {
            soonest = Some((lands, fault));
        }
    }
    soonest.map(|(_, fault)| fault)
}

/// The beat at which a fault would be told, if the story up to `beat` stays as it is.
fn landing(side: &Side, beat: usize, fault: &Entry) -> Option<usize> {
    let mut scenario = side.run.scenario().clone();
    let index = scenario.entries(&FAULTS).len();
    scenario.entries_mut(&FAULTS).push(fault.clone());
    let trial = Side::new(side.variant, Run::new(&scenario).into(), side.focus.clone());
    let lands = trial.story.step_of(trial.fault_event(index)?);
    let shown = |side: &Side| {
        let beat = side.story.beats.get(beat)?;
        let event = beat.event(&side.run)?;
        Some((event.at, event.key, event.entity, points::is_lost(event)))
    };
    (lands > beat && shown(&trial) == shown(side)).then_some(lands)
}
