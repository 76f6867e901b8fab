//! Faults as data: the points where one can be injected, the triggers that fire there, and how to
//! write a fault as a scenario entry.

use std::hash::{Hash, Hasher};

use super::{Entities, Unkeyed};
use crate::cast::{Cast, EntityId, NodeId};
use crate::scenario::fault::{
    AFTER, AT, BETWEEN, BY, FOR, FaultKind, KIND, MESSAGE, NODE, NTH, ORDER, STEP, TO, UNTIL,
    line_of_step,
};
use crate::scenario::{Entry, Scenario, Value};
use crate::time::{Millis, SECOND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointKind {
    /// A message is sent. A fault can drop, delay or duplicate it.
    Send,
    /// A step runs. A fault can make it throw or slow it as it starts, or crash or pause a node
    /// once it has taken effect.
    Step,
    /// A message is handled. A fault can then crash or pause the receiver.
    Handled,
}

/// A place in a run where a fault could be injected.
#[derive(Clone, Debug)]
pub struct FaultPoint {
    pub kind: PointKind,
    pub name: &'static str,
    /// See [`super::CallSite::aliases`].
    pub aliases: &'static [&'static str],
    /// The sender, the node that takes the step, or the receiver that handled the message.
    pub node: NodeId,
    pub to: Option<NodeId>,
    pub entities: Entities,
    pub at: Millis,
}

/// What a fault does, wherever it is injected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FaultEffect {
    pub kind: FaultKind,
    pub by: i64,
    /// How long an outage lasts. `None` is for ever.
    pub lasts: Option<Millis>,
}

impl FaultEffect {
    /// An effect that has the default `by` and lasts for ever.
    pub fn new(kind: FaultKind) -> Self {
        Self {
            kind,
            by: if kind == FaultKind::Duplicate { 0 } else { 5 * SECOND as i64 },
            lasts: None,
        }
    }

    pub fn has_length(self) -> bool {
        !matches!(self.kind, FaultKind::Drop | FaultKind::Throw)
    }

    /// The same effect with `length` as its `by` or its `for`, whichever the kind has. Only a
    /// clock's may be negative.
    pub fn lasting(self, length: i64) -> Self {
        if self.stops_a_node() || self.kind == FaultKind::Partition {
            Self { lasts: Some(length as Millis), ..self }
        } else {
            Self { by: length, ..self }
        }
    }

    pub fn stops_a_node(self) -> bool {
        matches!(
            self.kind,
            FaultKind::Crash | FaultKind::PowerLoss | FaultKind::DiskLoss | FaultKind::Pause
        )
    }
}

/// A fault effect with its target, ready to be applied to a node, a message or a step.
#[derive(Clone, Copy, Hash)]
pub(super) struct InjectedFault {
    pub effect: FaultEffect,
    pub target: NodeId,
    /// The far side of a partition.
    pub other: Option<NodeId>,
    /// The index of its `[[fault]]`; none for a planned stop, or if a search injected it.
    pub index: Unkeyed<Option<u32>>,
}

/// Selects the fault points that a trigger counts.
struct PointFilter {
    point: PointKind,
    name: String,
    node: Option<NodeId>,
    to: Option<NodeId>,
    entity: Option<EntityId>,
}

impl PointFilter {
    fn matches(&self, fault_point: &FaultPoint) -> bool {
        self.point == fault_point.kind
            && (self.name == fault_point.name || fault_point.aliases.contains(&&*self.name))
            && self.node.is_none_or(|node| node == fault_point.node)
            && self.to.is_none_or(|to| Some(to) == fault_point.to)
            && self.entity.is_none_or(|entity| fault_point.entities.as_slice().contains(&entity))
    }
}

/// A fault that waits for a matching fault point.
pub(super) struct FaultTrigger {
    index: u32,
    effect: FaultEffect,
    filter: PointFilter,
    /// Which matches fire the fault, counting from 1. An empty list means every match.
    nth: Vec<u32>,
    /// The node to stop; for other kinds, none.
    target: Option<NodeId>,
    /// The name of the action that ends the fault.
    until: Option<String>,
}

pub(super) enum CompiledFault {
    Timed(Millis, InjectedFault),
    Triggered(FaultTrigger),
}

impl CompiledFault {
    /// Compiles one `[[fault]]`. Returns `None` if it names a node or an entity that this run
    /// lacks, and so can never fire.
    pub fn compile(scenario: &Scenario, entry: &Entry, index: u32, cast: &Cast) -> Option<Self> {
        let default = FaultEffect::new(scenario.get_in(entry, &KIND));
        let by = scenario
            .get_in(entry, &BY)
            .filter(|_| BY.spec.applies_in(scenario, entry))
            .unwrap_or(default.by);
        let effect = FaultEffect { by, lasts: scenario.get_in(entry, &FOR), ..default };
        let target = optional(scenario.get_in(entry, &NODE), |name| cast.find(name))?;
        let (point, name, node) = if let Some(message) = scenario.get_in(entry, &MESSAGE) {
            (PointKind::Send, message, None)
        } else if let Some(step) = scenario.get_in(entry, &STEP) {
            (PointKind::Step, step, target)
        } else if let Some(after) = scenario.get_in(entry, &AFTER) {
            let (point, node) = meaning_of_after(&after, target?, cast);
            (point, after, node)
        } else {
            let (target, other) = match &scenario.get_in(entry, &BETWEEN)[..] {
                [one, other] => (cast.find(one)?, Some(cast.find(other)?)),
                _ => (target?, None),
            };
            let fault = InjectedFault { effect, target, other, index: Unkeyed(Some(index)) };
            return Some(Self::Timed(scenario.get_in(entry, &AT), fault));
        };
        let to = optional(scenario.get_in(entry, &TO), |name| cast.find(name))?;
        let entity = optional(scenario.get_in(entry, &ORDER), |label| cast.entities.find(label))?;
        let filter = PointFilter { point, name, node, to, entity };
        Some(Self::Triggered(FaultTrigger {
            index,
            effect,
            filter,
            nth: scenario.get_in(entry, &NTH),
            target: target.filter(|_| effect.stops_a_node()),
            until: scenario.get_in(entry, &UNTIL),
        }))
    }
}

/// Looks up an optional name. Returns `Some(None)` if no name is given, and `None` if one is given
/// but not found.
fn optional<T>(name: Option<String>, find: impl FnOnce(&str) -> Option<T>) -> Option<Option<T>> {
    name.map_or(Some(None), |name| find(&name).map(Some))
}

/// What `after = name` means for a target. A step wins over a message of the same name. The target
/// counts its own steps; if its role never takes that step, it goes down when another node does.
fn meaning_of_after(name: &str, target: NodeId, cast: &Cast) -> (PointKind, Option<NodeId>) {
    if line_of_step(name).is_some() {
        return (PointKind::Step, cast.line_roles.contains(&target.role).then_some(target));
    }
    let mut matching_steps = cast.steps.iter().filter(|(step, _)| *step == name).peekable();
    if matching_steps.peek().is_none() {
        return (PointKind::Handled, Some(target));
    }
    (PointKind::Step, matching_steps.any(|(_, role)| *role == target.role).then_some(target))
}

impl FaultPoint {
    /// Whether a `[[fault]]` of this kind can name this point.
    pub fn admits(&self, kind: FaultKind, cast: &Cast) -> bool {
        match (self.kind, kind) {
            (PointKind::Send, FaultKind::Drop | FaultKind::Delay | FaultKind::Duplicate) => true,
            (PointKind::Step, FaultKind::Throw | FaultKind::Slow) => true,
            _ => {
                FaultEffect::new(kind).stops_a_node()
                    && meaning_of_after(self.name, self.node, cast) == (self.kind, Some(self.node))
            }
        }
    }
}

/// The `[[fault]]` that injects `effect` at the last of `fault_points`, which are all those of the
/// run so far.
pub fn fault_entry(fault_points: &[FaultPoint], effect: FaultEffect, cast: &Cast) -> Entry {
    let fault_point = fault_points.last().expect("a fault needs a fault point");
    let node = effect.stops_a_node().then_some(fault_point.node);
    let entity = fault_point.entities.first();
    let filter = PointFilter {
        point: fault_point.kind,
        name: fault_point.name.into(),
        node,
        to: None,
        entity,
    };
    let nth = fault_points.iter().filter(|earlier| filter.matches(earlier)).count() as i64;

    let name = Value::Text(filter.name);
    let mut entry = Entry::default().with(&KIND, effect.kind.into());
    entry = match (node, fault_point.kind) {
        (Some(node), _) => entry.with(&NODE, Value::Text(cast.name(node))).with(&AFTER, name),
        (None, PointKind::Send) => entry.with(&MESSAGE, name),
        (None, _) => entry.with(&STEP, name),
    };
    if let Some(entity) = entity {
        entry.set(&ORDER.spec, Value::Text(cast.entities.label(entity)));
    }
    if nth > 1 {
        entry.set(&NTH.spec, Value::List(vec![Value::Number(nth)]));
    }
    if matches!(effect.kind, FaultKind::Delay | FaultKind::Duplicate | FaultKind::Slow) {
        entry.set(&BY.spec, Value::Duration(effect.by));
    }
    if let Some(lasts) = effect.lasts.filter(|_| node.is_some()) {
        entry.set(&FOR.spec, Value::Duration(lasts as i64));
    }
    entry
}

/// The match count of a trigger that an action has ended.
const ENDED: u32 = u32::MAX;

/// How far the faults of a run have got.
#[derive(Clone, Default)]
pub(super) struct FaultProgress {
    /// How many matches each trigger has had. A count stops at the last that matters, so that
    /// worlds can merge.
    match_counts: Vec<u32>,
    /// Whether each `[[fault]]` has fired.
    pub fired: Vec<bool>,
    /// How many fault points there have been, which is also the number of the next.
    pub fault_points: u32,
    /// The effects that a search has injected, each with the number of its fault point.
    pub injected: Vec<(u32, FaultEffect)>,
}

impl FaultProgress {
    pub fn new(faults: usize, triggers: usize) -> Self {
        Self { match_counts: vec![0; triggers], fired: vec![false; faults], ..Self::default() }
    }

    /// Counts a fault point, and returns the faults that fire there.
    pub fn fire(
        &mut self,
        triggers: &[FaultTrigger],
        fault_point: &FaultPoint,
    ) -> Vec<InjectedFault> {
        let fault = |effect, target: Option<NodeId>, index| InjectedFault {
            effect,
            target: target.unwrap_or(fault_point.node),
            other: None,
            index: Unkeyed(index),
        };
        let mut faults = Vec::new();
        for (trigger, count) in triggers.iter().zip(&mut self.match_counts) {
            let every = trigger.nth.is_empty() && *count != ENDED;
            if (every || trigger.nth.iter().any(|nth| nth > count))
                && trigger.filter.matches(fault_point)
            {
                *count += u32::from(!every);
                if every || trigger.nth.contains(count) {
                    faults.push(fault(trigger.effect, trigger.target, Some(trigger.index)));
                }
            }
        }
        let number = self.fault_points;
        self.fault_points += 1;
        faults.extend(
            self.injected
                .iter()
                .filter(|(at, _)| *at == number)
                .map(|(_, effect)| fault(*effect, None, None)),
        );
        self.injected.retain(|(at, _)| *at != number);
        faults
    }

    /// Ends the faults that last until this action.
    pub fn end_at(&mut self, triggers: &[FaultTrigger], action: &str) {
        for (trigger, count) in triggers.iter().zip(&mut self.match_counts) {
            if trigger.until.as_deref() == Some(action) {
                *count = ENDED;
            }
        }
    }

    /// Marks a fault as fired, and returns whether it extends the run. A fault with `nth = "all"`
    /// does so only once, or the retries that it causes would never settle.
    pub fn mark_fired(&mut self, triggers: &[FaultTrigger], fault: &InjectedFault) -> bool {
        let Some(index) = *fault.index else { return true };
        let has_fired_before = self.fired[index as usize];
        self.fired[index as usize] = true;
        !has_fired_before
            || triggers.iter().any(|trigger| trigger.index == index && !trigger.nth.is_empty())
    }
}

impl Hash for FaultProgress {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.match_counts, &self.fired, self.injected.len()).hash(hasher);
        for (at, effect) in &self.injected {
            (at - self.fault_points, effect).hash(hasher);
        }
    }
}
