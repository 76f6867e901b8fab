//! Faults as data: where one can strike, which do, and how to write one down.

use std::hash::{Hash, Hasher};

use super::{Orders, Unkeyed};
use crate::cast::{Cast, NodeId, OrderId};
use crate::scenario::fault::{AFTER, AT, BETWEEN, BY, FOR, FaultKind, KIND, MESSAGE, NODE, NTH, ORDER, STEP, TO};
use crate::scenario::{Entry, Scenario, Value, part};
use crate::time::{Millis, SECOND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// Open to drop, delay and duplicate.
    Send,
    /// Open to throw and slow as it starts, and to a crash or pause once it has taken effect.
    Step,
    /// Open to a crash or pause of the receiver.
    Handled,
}

/// A place in a run where a fault could strike.
#[derive(Clone, Debug)]
pub struct Opening {
    pub point: Point,
    pub name: &'static str,
    /// The sender, the node that takes the step, or the receiver that handled the message.
    pub node: NodeId,
    pub to: Option<NodeId>,
    pub orders: Orders,
    pub at: Millis,
}

/// What a fault does, wherever it strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blow {
    pub kind: FaultKind,
    pub by: i64,
    /// `None` is for ever.
    pub lasts: Option<Millis>,
}

impl Blow {
    /// With the default `by`, for ever.
    pub fn new(kind: FaultKind) -> Self {
        Self { kind, by: if kind == FaultKind::Duplicate { 0 } else { 5 * SECOND as i64 }, lasts: None }
    }

    pub fn has_length(self) -> bool {
        !matches!(self.kind, FaultKind::Drop | FaultKind::Throw)
    }

    /// With this as its `by` or its `for`, whichever the kind has. Only a clock's may be negative.
    pub fn lasting(self, length: i64) -> Self {
        if self.stops_a_node() || self.kind == FaultKind::Partition {
            Self { lasts: Some(length as Millis), ..self }
        } else {
            Self { by: length, ..self }
        }
    }

    pub fn stops_a_node(self) -> bool {
        matches!(self.kind, FaultKind::Crash | FaultKind::PowerLoss | FaultKind::DiskLoss | FaultKind::Pause)
    }
}

/// A blow on its way to a node, a message or a step.
#[derive(Clone, Copy, Hash)]
pub(super) struct Strike {
    pub blow: Blow,
    pub victim: NodeId,
    /// The far side of a partition.
    pub other: Option<NodeId>,
    /// Which `[[fault]]` it is; none if a search injected it.
    pub index: Unkeyed<Option<u32>>,
}

/// The openings that a fault counts.
struct Filter {
    point: Point,
    name: String,
    node: Option<NodeId>,
    to: Option<NodeId>,
    order: Option<OrderId>,
}

impl Filter {
    fn matches(&self, opening: &Opening) -> bool {
        self.point == opening.point
            && self.name == opening.name
            && self.node.is_none_or(|node| node == opening.node)
            && self.to.is_none_or(|to| Some(to) == opening.to)
            && self.order.is_none_or(|order| opening.orders.as_slice().contains(&order))
    }
}

/// A fault that waits for an opening.
pub(super) struct Trap {
    index: u32,
    blow: Blow,
    filter: Filter,
    /// Empty means every one.
    nth: Vec<u32>,
    /// The node to stop; for other kinds, none.
    victim: Option<NodeId>,
}

pub(super) enum Fault {
    Timed(Millis, Strike),
    Trap(Trap),
}

impl Fault {
    /// `None` if it names a node or an order that this run lacks, and so can never strike.
    pub fn compile(scenario: &Scenario, entry: &Entry, index: u32, cast: &Cast) -> Option<Self> {
        let usual = Blow::new(scenario.get_in(entry, &KIND));
        let by = scenario.get_in(entry, &BY).filter(|_| BY.spec.applies_in(scenario, entry)).unwrap_or(usual.by);
        let blow = Blow { by, lasts: scenario.get_in(entry, &FOR), ..usual };
        let victim = optional(scenario.get_in(entry, &NODE), |name| cast.find(name))?;
        let (point, name, node) = if let Some(message) = scenario.get_in(entry, &MESSAGE) {
            (Point::Send, message, None)
        } else if let Some(step) = scenario.get_in(entry, &STEP) {
            (Point::Step, step, None)
        } else if let Some(after) = scenario.get_in(entry, &AFTER) {
            let (point, node) = meaning_of_after(&after, victim?);
            (point, after, node)
        } else {
            let (victim, other) = match &scenario.get_in(entry, &BETWEEN)[..] {
                [one, other] => (cast.find(one)?, Some(cast.find(other)?)),
                _ => (victim?, None),
            };
            let strike = Strike { blow, victim, other, index: Unkeyed(Some(index)) };
            return Some(Self::Timed(scenario.get_in(entry, &AT), strike));
        };
        let to = optional(scenario.get_in(entry, &TO), |name| cast.find(name))?;
        let order = optional(scenario.get_in(entry, &ORDER), |label| cast.orders.find(label))?;
        let filter = Filter { point, name, node, to, order };
        Some(Self::Trap(Trap { index, blow, filter, nth: scenario.get_in(entry, &NTH), victim }))
    }
}

/// `Some(None)` if no name is given, and `None` if one is given but not found.
fn optional<T>(name: Option<String>, find: impl FnOnce(&str) -> Option<T>) -> Option<Option<T>> {
    name.map_or(Some(None), |name| find(&name).map(Some))
}

/// A step beats a message of the same name. The victim counts its own steps; if its role never takes
/// that step, it goes down when another node does, as in "the broker crashes after `local-commit`".
fn meaning_of_after(name: &str, victim: NodeId) -> (Point, Option<NodeId>) {
    let takers = || part::routines().filter(|routine| routine.fault_points().any(|step| step == name));
    if takers().next().is_none() {
        return (Point::Handled, Some(victim));
    }
    (Point::Step, takers().any(|routine| routine.role == victim.role).then_some(victim))
}

impl Opening {
    /// Whether a `[[fault]]` of this kind can name it.
    pub fn admits(&self, kind: FaultKind) -> bool {
        match (self.point, kind) {
            (Point::Send, FaultKind::Drop | FaultKind::Delay | FaultKind::Duplicate) => true,
            (Point::Step, FaultKind::Throw | FaultKind::Slow) => true,
            _ => {
                Blow::new(kind).stops_a_node()
                    && meaning_of_after(self.name, self.node) == (self.point, Some(self.node))
            }
        }
    }
}

/// The `[[fault]]` that deals `blow` at the last of `openings`, which are all those of the run so far.
pub fn fault_entry(openings: &[Opening], blow: Blow, cast: &Cast) -> Entry {
    let opening = openings.last().expect("a fault needs an opening");
    let node = blow.stops_a_node().then_some(opening.node);
    let order = opening.orders.first();
    let filter = Filter { point: opening.point, name: opening.name.into(), node, to: None, order };
    let nth = openings.iter().filter(|earlier| filter.matches(earlier)).count() as i64;

    let name = Value::Text(filter.name);
    let mut entry = Entry::default().with(&KIND, blow.kind.into());
    entry = match (node, opening.point) {
        (Some(node), _) => entry.with(&NODE, Value::Text(cast.name(node))).with(&AFTER, name),
        (None, Point::Send) => entry.with(&MESSAGE, name),
        (None, _) => entry.with(&STEP, name),
    };
    if let Some(order) = order {
        entry.set(&ORDER.spec, Value::Text(cast.orders.label(order)));
    }
    if nth > 1 {
        entry.set(&NTH.spec, Value::List(vec![Value::Number(nth)]));
    }
    if matches!(blow.kind, FaultKind::Delay | FaultKind::Duplicate | FaultKind::Slow) {
        entry.set(&BY.spec, Value::Duration(blow.by));
    }
    if let Some(lasts) = blow.lasts.filter(|_| node.is_some()) {
        entry.set(&FOR.spec, Value::Duration(lasts as i64));
    }
    entry
}

/// How far the faults of a run have got.
#[derive(Clone, Default)]
pub(super) struct FaultProgress {
    /// Per trap, its matches so far. It stops at the last that matters, so that worlds can merge.
    counted: Vec<u32>,
    /// Per `[[fault]]`.
    pub struck: Vec<bool>,
    /// Openings so far, which is also the number of the next.
    pub openings: u32,
    pub injected: Vec<(u32, Blow)>,
}

impl FaultProgress {
    pub fn new(faults: usize, traps: usize) -> Self {
        Self { counted: vec![0; traps], struck: vec![false; faults], ..Self::default() }
    }

    /// Counts an opening, and returns what strikes there.
    pub fn spring(&mut self, traps: &[Trap], opening: &Opening) -> Vec<Strike> {
        let strike = |blow, victim: Option<NodeId>, index| Strike {
            blow,
            victim: victim.unwrap_or(opening.node),
            other: None,
            index: Unkeyed(index),
        };
        let mut strikes = Vec::new();
        for (trap, count) in traps.iter().zip(&mut self.counted) {
            let every = trap.nth.is_empty();
            if (every || trap.nth.iter().any(|nth| nth > count)) && trap.filter.matches(opening) {
                *count += u32::from(!every);
                if every || trap.nth.contains(count) {
                    strikes.push(strike(trap.blow, trap.victim, Some(trap.index)));
                }
            }
        }
        let number = self.openings;
        self.openings += 1;
        strikes.extend(self.injected.iter().filter(|(at, _)| *at == number).map(|(_, blow)| strike(*blow, None, None)));
        self.injected.retain(|(at, _)| *at != number);
        strikes
    }

    /// Notes a strike, and says whether it is news: a fault with `nth = "all"` is so only once,
    /// or the retries that it causes would never settle.
    pub fn note(&mut self, traps: &[Trap], strike: &Strike) -> bool {
        let Some(index) = *strike.index else { return true };
        let again = std::mem::replace(&mut self.struck[index as usize], true);
        !again || traps.iter().any(|trap| trap.index == index && !trap.nth.is_empty())
    }
}

impl Hash for FaultProgress {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.counted, &self.struck, self.injected.len()).hash(hasher);
        self.injected.iter().for_each(|(at, blow)| (at - self.openings, blow).hash(hasher));
    }
}
