//! A recorded run, which can be looked at from any point.

use halfwheel_sim::cast::Cast;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{FaultEffect, FaultPoint, Recorder, World, fault_entry};
use halfwheel_sim::promise::{Promise, Standing};
use halfwheel_sim::scenario::fault::{FAULTS, NODE};
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::{Event, EventDetail, EventId, FaultPointId, Omitted};
use halfwheel_sim::view::Moment;

use crate::cost::Cost;
use crate::java::Inspection;
use crate::settings::common::{KIND, Kind};
use crate::settings::cost::MEASURE;
use crate::{Report, assembly, cost};

/// Beyond this many checkpoints every other one is dropped, so memory grows with the run's state
/// and not with its length.
const MAX_CHECKPOINTS: usize = 32;
/// A checkpoint holds a few hundred bytes for every order, so the largest shops keep fewer.
const MAX_ORDERS_IN_CHECKPOINTS: usize = 120_000;
/// Retries add to the state of each order, so a checkpoint counts once more for every this many
/// events before it.
const EVENTS_PER_EXTRA_WEIGHT: usize = 150_000;
/// Longer runs are not measured, since measuring compares the databases after every turn.
const MAX_TURNS_MEASURED: u32 = 10_000;
/// An estimate for the record's capacity, to save copying a long record as it grows.
const EVENTS_PER_ORDER: usize = 28;
const TURNS_PER_PROGRESS: u32 = 20_000;

/// Where a replay has got to, so that a later moment of the same run can go on from there.
#[derive(Clone, Default)]
pub struct Replay {
    world: Option<World>,
}

pub struct Run {
    pub events: Vec<Event>,
    /// The repeats of each event that were only counted. There are none in a short run.
    pub omitted: Map<EventId, Omitted>,
    /// The points at which a fault could be added. A very long run lacks the last ones.
    pub fault_points: Vec<FaultPoint>,
    pub report: Report,
    /// The run's cost, if the scenario sets `measure` and the run is short enough to measure.
    pub cost: Option<Cost>,
    /// Whether the run was too long to record whole. The report still covers all of it.
    pub events_cut: bool,
    /// Copies of the world in order of turns, from turn 0.
    checkpoints: Vec<World>,
    end: World,
}

fn max_checkpoints(orders: u32, world: &World) -> usize {
    let weight = orders.max(1) as usize * (1 + world.events() as usize / EVENTS_PER_EXTRA_WEIGHT);
    (MAX_ORDERS_IN_CHECKPOINTS / weight).clamp(1, MAX_CHECKPOINTS)
}

impl Run {
    pub fn new(scenario: &Scenario) -> Self {
        Self::with_progress(scenario, &|_| {})
    }

    /// Like [`Self::new`], and now and then tells `progress` how many events a long run has had.
    pub fn with_progress(scenario: &Scenario, progress: &dyn Fn(u64)) -> Self {
        let mut world = assembly::world(scenario);
        // The cost of a checkpoint grows with the number of orders, and each order brings some
        // turns and events.
        let orders =
            if scenario.get(&KIND) == Kind::Shop { world.cast().entities.len() } else { 0 };
        let mut recorder = Recorder::everything(orders as usize * EVENTS_PER_ORDER);
        let mut checkpoints = Vec::new();
        // A large shop keeps few checkpoints, so most of those that it took early on would only be
        // dropped again.
        let mut spacing =
            orders.max(64) * (MAX_CHECKPOINTS / max_checkpoints(orders, &world)).pow(2) as u32;
        let ending = loop {
            if world.turns().is_multiple_of(spacing) && !recorder.is_cut() {
                checkpoints.push(world.clone());
                while checkpoints.len() > max_checkpoints(orders, &world) {
                    spacing *= 2;
                    checkpoints.retain(|kept: &World| kept.turns().is_multiple_of(spacing));
                }
            }
            if let Some(ending) = world.step(&mut recorder) {
                break ending;
            }
            if world.turns().is_multiple_of(TURNS_PER_PROGRESS) {
                progress(world.events().into());
            }
        };
        let events_cut = recorder.is_cut();
        let omitted = recorder.take_omitted();
        let events = recorder.events.unwrap_or_default();
        let fault_points = recorder.fault_points.unwrap_or_default();
        let is_measured =
            orders > 0 && scenario.get(&MEASURE) && world.turns() <= MAX_TURNS_MEASURED;
        let cost = is_measured.then(|| cost::measure(scenario));
        Self {
            events,
            omitted,
            fault_points,
            cost,
            report: Report::of(&world, ending),
            events_cut,
            checkpoints,
            end: world,
        }
    }

    pub fn scenario(&self) -> &Scenario {
        self.end.scenario()
    }

    pub fn cast(&self) -> &Cast {
        self.end.cast()
    }

    pub fn event(&self, id: EventId) -> &Event {
        &self.events[id as usize]
    }

    /// The state after `turn` turns, as it looks at `at`. With `turn = u32::MAX`, after all that
    /// has happened by `at`. Each call replays from a checkpoint, so ask once per beat and not once
    /// per frame.
    pub fn moment(&self, turn: u32, at: Millis) -> Moment {
        self.moment_in(&mut Replay::default(), turn, at)
    }

    /// Like [`Self::moment`], and much cheaper if `replay` was last used for a little earlier.
    pub fn moment_in(&self, replay: &mut Replay, turn: u32, at: Millis) -> Moment {
        let mut moment = self.replay(replay, turn, at);
        for (promise, standing) in &mut moment.promises {
            if *standing == Standing::Holds && self.untested().any(|untested| untested == *promise)
            {
                *standing = Standing::Untested;
            }
        }
        moment
    }

    /// The promises that nothing in this run could have broken.
    pub fn untested(&self) -> impl Iterator<Item = Promise> {
        self.end
            .promises()
            .into_iter()
            .filter(|promise| !self.end.has_tested(*promise) && !self.report.breaks(*promise))
    }

    fn replay(&self, replay: &mut Replay, turn: u32, at: Millis) -> Moment {
        if turn >= self.end.turns() && at >= self.end.now() {
            return self.end.moment(at);
        }
        self.world_at(replay, turn, at).moment(at)
    }

    /// The variables in scope at an event's line of Java, each with its value. This replays a turn.
    pub fn variables(&self, id: EventId) -> Vec<(String, String)> {
        let event = self.event(id);
        let Some(line) = event.code.map(|code| code.line).filter(|line| *line > 0) else {
            return Vec::new();
        };
        let mut recorder = Recorder::inspections_only();
        self.world_at(&mut Replay::default(), event.turn - 1, event.at).step(&mut recorder);
        let seen = recorder.inspections.unwrap_or_default();
        let seen = seen
            .iter()
            .filter_map(|seen| seen.downcast_ref::<Inspection>())
            .filter(|seen| seen.line == line);
        let best = seen.max_by_key(|seen| (seen.node == event.node, seen.order == event.entity));
        best.map(|seen| seen.variables.clone()).unwrap_or_default()
    }

    fn world_at<'r>(&self, replay: &'r mut Replay, turn: u32, at: Millis) -> &'r mut World {
        let reached = |world: &World| world.turns() <= turn && world.now() <= at;
        let checkpoint = &self.checkpoints[self.checkpoints.partition_point(reached) - 1];
        let is_nearer = |world: &World| reached(world) && world.turns() >= checkpoint.turns();
        let nearer = replay.world.take().filter(is_nearer);
        let world = replay.world.insert(nearer.unwrap_or_else(|| checkpoint.clone()));
        while world.turns() < turn.min(self.end.turns())
            && world.next_at().is_some_and(|next| next <= at)
        {
            world.step(&mut Recorder::default());
        }
        world
    }

    /// The `[[fault]]` that injects `effect` at this fault point.
    pub fn fault_at(&self, fault_point: FaultPointId, effect: FaultEffect) -> Entry {
        fault_entry(&self.fault_points[..=fault_point as usize], effect, self.cast())
    }

    /// The beats that explain an event, such as a broken promise, ending with the event itself: its
    /// causes, the story of its order, and the faults that hit whole nodes before it. Of a beat
    /// that repeats, only the first and the last are kept.
    pub fn explain(&self, id: EventId) -> Vec<EventId> {
        let order = self.event(id).entity;
        let mut cause = Some(id);
        let mut chain = Vec::new();
        for earlier in (0..=id).rev() {
            let event = self.event(earlier);
            let is_cause = cause == Some(earlier);
            if is_cause {
                cause = event.cause;
            }
            let related = match event.what {
                EventDetail::Broken(_) => false,
                EventDetail::Fault { index } => {
                    event.entity.is_none() || event.entity == order || self.targets_node(index)
                }
                _ => order.is_some() && event.entity == order,
            };
            if event.is_told() && (is_cause || related) {
                let repeats =
                    |later: &EventId| event.key.is_some() && self.event(*later).key == event.key;
                if let Some((_, middle)) =
                    chain.iter().zip(0..).filter(|(later, _)| repeats(later)).nth(1)
                {
                    chain.remove(middle);
                }
                chain.push(earlier);
            }
        }
        chain.reverse();
        chain
    }

    fn targets_node(&self, fault: u32) -> bool {
        self.scenario().entries(&FAULTS)[fault as usize].given(&NODE.spec).is_some()
    }
}
