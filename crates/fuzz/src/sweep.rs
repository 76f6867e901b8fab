//! An oracle for the search. It writes single faults, payments and second orders into a design as a
//! person would, runs each with the plain engine, and requires the search to have broken every
//! promise that any of them breaks.
//!
//! It shares nothing with the search but the engine. Its instants and lengths are random, with a
//! bias towards the times of the design's own events and the gaps between them, where races are.

use halfwheel_shop::settings::search::{ANY_UP_TO, KINDS};
use halfwheel_shop::settings::shop::{ORDER_AT, ORDER_ID, ORDERS, PAY_AT, is_shop};
use halfwheel_shop::{Run, search};
use halfwheel_sim::cast::Role;
use halfwheel_sim::kernel::{FaultEffect, PointKind, Recorder};
use halfwheel_sim::promise::Promise;
use halfwheel_sim::scenario::fault::{
    AFTER, AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, MESSAGE, NODE, NTH, STEP,
};
use halfwheel_sim::scenario::{Entry, Scenario, Value};
use halfwheel_sim::search::Verdict;
use halfwheel_sim::time::Millis;

use crate::edit::is_valid;
use crate::rng::Rng;

/// A run that breaks a promise which the search says holds.
pub struct SearchMiss {
    pub promise: Promise,
    pub scenario: Scenario,
}

#[derive(Default)]
pub struct SweepResult {
    pub misses: Vec<SearchMiss>,
    pub runs: usize,
    /// How many promises some run of the sweep broke, and how many the search left open.
    pub broken: usize,
    pub open: usize,
}

pub fn sweep(design: &Scenario, runs: usize, seed: u64) -> SweepResult {
    let mut search = search::start(design, 1);
    while !search.is_over() && search.progress().events < MAX_EVENTS {
        search.advance(1_000_000);
    }
    let found = search.report();
    let mut events = 0;
    let mut runs_made = 0;
    let rng = &mut Rng::new(seed);
    let mut broken = Vec::new();
    let mut misses = Vec::new();
    let own_run = Run::new(design);
    for batch in 0..runs.div_ceil(BATCH) {
        if events > MAX_EVENTS {
            break;
        }
        // Each batch aims at the run of one set of inputs, which every other batch leaves as they
        // are.
        let base = if batch % 2 == 0 { design.clone() } else { with_inputs(&own_run, rng) };
        let run = Run::new(&base);
        for _ in 0..BATCH {
            let mut scenario = base.clone();
            scenario.entries_mut(&FAULTS).extend(fault(&run, rng));
            if !is_valid(&scenario) {
                continue;
            }
            let mut world = halfwheel_shop::world(&scenario);
            world.run(&mut Recorder::default());
            events += u64::from(world.events());
            runs_made += 1;
            for breach in world.breaches() {
                if !broken.contains(&breach.promise) {
                    broken.push(breach.promise);
                    if found.verdict(breach.promise) == Some(&Verdict::Holds) {
                        misses.push(SearchMiss {
                            promise: breach.promise,
                            scenario: scenario.clone(),
                        });
                    }
                }
            }
        }
    }
    let open = found.promises.iter().filter(|(_, verdict)| *verdict == Verdict::Open).count();
    SweepResult { misses, runs: runs_made, broken: broken.len(), open }
}

const BATCH: usize = 20;
/// This limit on events applies to the search, and again to the runs. A few random designs retry so
/// fast that either would take hours.
const MAX_EVENTS: u64 = 30_000_000;

fn duration(millis: Millis) -> Value {
    Value::Duration(millis as i64)
}

fn event_time(run: &Run, rng: &mut Rng) -> Millis {
    if run.events.is_empty() { 0 } else { rng.pick(&run.events).at }
}

/// Picks a time within a few hops of `time`, or within a piece of work and its hops.
fn near(time: Millis, rng: &mut Rng) -> Millis {
    let reach = *rng.pick(&[0, 1, 6, 12, 80, 200, 1_100]);
    (time + rng.below(2 * reach + 1) as Millis).saturating_sub(reach as Millis)
}

fn instant(run: &Run, rng: &mut Rng) -> Millis {
    let time = event_time(run, rng);
    match rng.below(6) {
        0 => rng.below(time as usize + 1) as Millis,
        1 => time.saturating_sub(rng.below(ANY_UP_TO as usize) as Millis),
        _ => near(time, rng),
    }
}

/// Picks the length of a fault that begins at `from`.
fn length(run: &Run, from: Millis, rng: &mut Rng) -> Millis {
    let length = match rng.below(6) {
        0 => rng.below(ANY_UP_TO as usize + 1) as Millis,
        1 => rng.below(200) as Millis,
        2 => near(rng.duration(), rng),
        3 => near(rng.duration().saturating_sub(from % 1_000), rng),
        _ => near(event_time(run, rng).saturating_sub(from), rng),
    };
    length.min(ANY_UP_TO)
}

fn with_inputs(run: &Run, rng: &mut Rng) -> Scenario {
    let mut scenario = run.scenario().clone();
    if !is_shop(&scenario) {
        return scenario;
    }
    let orders = scenario.entries_mut(&ORDERS);
    if orders.is_empty() {
        orders.push(Entry::default());
    }
    if rng.one_in(2) && orders[0].given(&PAY_AT.spec).is_none() {
        orders[0].set(&PAY_AT.spec, duration(instant(run, rng)));
    } else {
        let order = Entry::default().with(&ORDER_ID, Value::Text("second".into()));
        orders.push(order.with(&ORDER_AT, duration(instant(run, rng))));
    }
    scenario
}

fn fault(run: &Run, rng: &mut Rng) -> Option<Entry> {
    let kind = *rng.pick(&run.scenario().get(&KINDS));
    let effect = FaultEffect::new(kind);
    let nodes: Vec<_> =
        run.cast().nodes.iter().filter(|member| member.id.role != Role::OUTSIDE).collect();
    let node = |rng: &mut Rng| Value::Text(rng.pick(&nodes).name.clone());
    let mut fault = Entry::default().with(&KIND, kind.into());
    let begins = if kind == FaultKind::Partition
        || kind == FaultKind::Clock
        || (effect.stops_a_node() && rng.one_in(2))
    {
        let at = instant(run, rng);
        fault.set(&AT.spec, duration(at));
        match kind {
            FaultKind::Partition => {
                fault.set(&BETWEEN.spec, Value::List(vec![node(rng), node(rng)]))
            }
            _ => fault.set(&NODE.spec, node(rng)),
        }
        at
    } else {
        let (key, point) = match kind {
            FaultKind::Drop | FaultKind::Delay | FaultKind::Duplicate => {
                (&MESSAGE.spec, Some(PointKind::Send))
            }
            FaultKind::Throw | FaultKind::Slow => (&STEP.spec, Some(PointKind::Step)),
            _ => (&AFTER.spec, None),
        };
        let fault_points: Vec<_> = run
            .fault_points
            .iter()
            .filter(|fault_point| point.is_none_or(|point| point == fault_point.kind))
            .collect();
        let index = (!fault_points.is_empty()).then(|| rng.below(fault_points.len()))?;
        let fault_point = fault_points[index];
        let nth = fault_points[..=index]
            .iter()
            .filter(|other| (other.kind, other.name) == (fault_point.kind, fault_point.name));
        fault.set(key, Value::Text(fault_point.name.into()));
        fault.set(&NTH.spec, Value::List(vec![Value::Number(nth.count() as i64)]));
        if effect.stops_a_node() {
            // A node can also be stopped after another's step.
            let target = if rng.one_in(3) {
                node(rng)
            } else {
                Value::Text(run.cast().name(fault_point.node))
            };
            fault.set(&NODE.spec, target);
        }
        fault_point.at
    };
    let length = length(run, begins, rng) as i64;
    match kind {
        FaultKind::Drop | FaultKind::Throw => {}
        FaultKind::Clock if rng.one_in(2) => fault.set(&BY.spec, Value::Duration(-length)),
        FaultKind::Delay | FaultKind::Duplicate | FaultKind::Slow | FaultKind::Clock => {
            fault.set(&BY.spec, Value::Duration(length));
        }
        _ => fault.set(&FOR.spec, Value::Duration(length)),
    }
    Some(fault)
}
