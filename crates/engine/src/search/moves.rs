//! The faults that a search can add around one turn, and how they are written into a scenario.

use crate::cast::{Cast, NodeId, Role};
use crate::kernel::{Blow, Ending, Errand, Opening, Point, Recorder, Visit, World, fault_entry};
use crate::scenario::fault::{AT, BETWEEN, BY, FAULTS, FOR, FaultKind, KIND, NODE};
use crate::scenario::{Entry, Scenario, Value};
use crate::time::{LONGEST, Millis};
use crate::trace::OpeningId;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Opening(OpeningId),
    /// With the far side of a partition.
    Instant(Millis, NodeId, Option<NodeId>),
}

/// One added fault.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Move {
    pub place: Place,
    pub blow: Blow,
    /// How many turns the run had taken when it was added.
    pub turn: u32,
}

impl Move {
    pub fn play(self, world: &mut World) {
        match self.place {
            Place::Opening(opening) => world.inject(opening, self.blow),
            Place::Instant(at, node, other) => world.inject_at(at, node, other, self.blow),
        }
    }

    pub fn lasting(self, length: i64) -> Self {
        Self { blow: self.blow.lasting(length), ..self }
    }

    /// Whether the turn that it was added to is still to be taken.
    pub fn is_due(self, world: &World) -> bool {
        self.turn == world.turns()
    }

    /// Whether `next` may be added to the same turn, so that each combination is tried in one order only.
    /// At one opening, only what holds things up can be followed by something else.
    fn allows(self, next: Self) -> bool {
        let holds_up = |blow: Blow| matches!(blow.kind, FaultKind::Delay | FaultKind::Slow);
        match (self.place, next.place) {
            (Place::Opening(one), Place::Opening(other)) if one == other => {
                holds_up(self.blow) && !holds_up(next.blow) && next.blow.kind != FaultKind::Drop
            }
            (Place::Opening(one), Place::Opening(other)) => one < other,
            _ => false,
        }
    }

    fn entry(self, openings: &[Opening], cast: &Cast) -> Entry {
        let (at, node, other) = match self.place {
            Place::Opening(opening) => return fault_entry(&openings[..=opening as usize], self.blow, cast),
            Place::Instant(at, node, other) => (at, node, other),
        };
        let name = |node| Value::Text(cast.name(node));
        let entry = Entry::default().with(&KIND, self.blow.kind.into());
        let entry = match other {
            Some(other) => entry.with(&BETWEEN, Value::List(vec![name(node), name(other)])),
            None => entry.with(&NODE, name(node)),
        };
        let entry = entry.with(&AT, Value::Duration(at as i64));
        match self.blow.lasts {
            Some(lasts) => entry.with(&FOR, Value::Duration(lasts as i64)),
            None => entry.with(&BY, Value::Duration(self.blow.by)),
        }
    }
}

/// The scenario of `root` with these faults written into it.
pub(super) fn scenario_with(root: &World, moves: &[Move]) -> Scenario {
    let (mut world, mut recorder) = (root.clone(), Recorder::openings_only());
    for added in moves {
        while world.turns() < added.turn {
            world.step(&mut recorder);
        }
        added.play(&mut world);
    }
    world.step(&mut recorder);
    let (mut scenario, openings) = (root.scenario().clone(), recorder.openings.unwrap_or_default());
    scenario.entries_mut(&FAULTS).extend(moves.iter().map(|added| added.entry(&openings, root.cast())));
    scenario
}

/// Takes turns, and lists the faults that could have been added to each.
pub(super) struct Scout {
    recorder: Recorder,
    /// Whether a fault can say `after` this. The answer takes a look at every routine.
    stoppable: Vec<((Point, Role, &'static str), bool)>,
    /// Of the last turn: the number of its first opening, and the node of each.
    first_opening: OpeningId,
    nodes: Vec<NodeId>,
}

impl Scout {
    pub fn new() -> Self {
        Self { recorder: Recorder::openings_only(), stoppable: Vec::new(), first_opening: 0, nodes: Vec::new() }
    }

    /// Adds to `moves`, earliest first, what can be played on the world as it was before the turn.
    /// `last` is the fault that was added last.
    pub fn step(
        &mut self,
        world: &mut World,
        blows: &[Blow],
        last: Option<Move>,
        moves: &mut Vec<Move>,
    ) -> Option<Ending> {
        let (turn, first_opening, at) = (world.turns(), world.next_opening(), world.next_at().unwrap_or(0));
        let rival = last.filter(|last| last.is_due(world));
        let mut offer = |place, blow| {
            let next = Move { place, blow, turn };
            if rival.is_none_or(|rival| rival.allows(next)) && !moves.contains(&next) {
                moves.push(next);
            }
        };
        let can_strike = |world: &World, at, node| at <= LONGEST && !world.is_struck_at(at, node);

        // An outage that begins while a node is idle does most harm if it begins just before the node is needed.
        if at > world.now() {
            for Visit { node, from, errand } in world.visits().flatten() {
                let is_needed = matches!(errand, Errand::Work | Errand::Call);
                for &blow in blows.iter().filter(|_| can_strike(world, at, node)) {
                    match blow.kind {
                        FaultKind::Partition if from.is_some_and(|from| from != node) => {
                            offer(Place::Instant(at, node, from), blow)
                        }
                        kind if is_needed && (kind == FaultKind::Clock || blow.stops_a_node()) => {
                            offer(Place::Instant(at, node, None), blow)
                        }
                        _ => {}
                    }
                }
            }
        }

        let visit = world.visits().next().flatten();
        let mut uncovered =
            visit.filter(|visit| visit.errand != Errand::Answer && can_strike(world, at + 1, visit.node));
        if let Some(ending) = world.step(&mut self.recorder) {
            moves.clear();
            return Some(ending);
        }
        let mut openings = self.recorder.openings.take().unwrap_or_default();
        self.first_opening = first_opening;
        self.nodes.clear();
        for (opening, number) in openings.drain(..).zip(first_opening..) {
            self.nodes.push(opening.node);
            let is_stoppable = self.is_stoppable(&opening);
            uncovered = uncovered.filter(|_| !is_stoppable);
            for &blow in blows {
                if if blow.stops_a_node() { is_stoppable } else { opening.admits(blow.kind) } {
                    offer(Place::Opening(number), blow);
                }
            }
        }
        self.recorder.openings = Some(openings);

        // No `after` can name a store's call or a timer's turn, so the outage begins a millisecond later.
        // What a timer leaves in memory is still there to lose before the next visit, but may be flushed by then.
        if let Some(Visit { node, errand, .. }) = uncovered {
            let cannot_wait = |blow: &&Blow| errand == Errand::Call || blow.kind == FaultKind::PowerLoss;
            let outages = blows.iter().filter(|blow| blow.stops_a_node()).filter(cannot_wait);
            outages.for_each(|&blow| offer(Place::Instant(at + 1, node, None), blow));
        }
        None
    }

    /// The node that a fault at this place strikes, for the openings of the last turn.
    pub fn node_at(&self, opening: OpeningId) -> NodeId {
        self.nodes[(opening - self.first_opening) as usize]
    }

    fn is_stoppable(&mut self, opening: &Opening) -> bool {
        let sort = (opening.point, opening.node.role, opening.name);
        let known = self.stoppable.iter().find(|(known, _)| *known == sort).map(|(_, answer)| *answer);
        known.unwrap_or_else(|| {
            let answer = opening.admits(FaultKind::Crash);
            self.stoppable.push((sort, answer));
            answer
        })
    }
}
