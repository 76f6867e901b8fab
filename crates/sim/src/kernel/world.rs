//! A whole simulation at one point of its run. One function, [`World::step`], serves reports,
//! playback and search.

use std::any::Any;

use super::agenda::{Pending, Phase, Slot, Task};
use super::machine::Machine;
use super::state::Shared;
use super::{Ctx, Node, Peek, Recorder};
use crate::cast::{Cast, NodeId, Role};
use crate::promise::{Breach, Finding, Promise, Standing};
use crate::scenario::Scenario;
use crate::time::Millis;
use crate::view::{Moment, NodeView};

/// The most events, or turns, that a run may take.
pub const MAX_EVENTS: u32 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing is pending.
    Quiet,
    /// Something goes on, but nothing has come of it for the length of `settle`.
    Settled,
    /// `until` stopped the run with work left.
    Until,
    /// The run reached [`MAX_EVENTS`].
    TooManyEvents,
    /// An interpreted program did something that the simulation does not allow.
    Refused,
}

impl Ending {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Quiet | Self::Settled)
    }
}

/// The nodes and the kernel's state. A clone shares every node with the original until it changes
/// that node.
#[derive(Clone)]
pub struct World {
    pub(super) nodes: Vec<Shared<dyn Node>>,
    pub(super) machine: Machine,
}

impl World {
    /// Takes one turn. Once there is none to take, it checks the promises about the end and says
    /// why the run ended; it must not be called again after that.
    pub fn step(&mut self, recorder: &mut Recorder) -> Option<Ending> {
        let (slot, pending) = match self.take_next() {
            Ok(next) => next,
            Err(ending) => {
                self.conclude(ending, recorder);
                recorder.end_turn();
                return Some(ending);
            }
        };
        self.machine.turns += 1;
        if slot.phase == Phase::Script {
            self.machine.forget_attempts();
        }
        self.machine.reached = self.machine.reached.max(slot);
        self.take_turn(slot.node, pending, recorder);
        recorder.end_turn();
        self.book_periodic_work();
        None
    }

    pub fn run(&mut self, recorder: &mut Recorder) -> Ending {
        loop {
            if let Some(ending) = self.step(recorder) {
                return ending;
            }
        }
    }

    pub(super) fn next_slot(&self) -> Option<Slot> {
        let Machine { plan, agenda, next_script, .. } = &self.machine;
        let Some(script) = plan.scripts.get(*next_script) else {
            return agenda.first().filter(|_| agenda.has_work());
        };
        let scripted = Slot { at: script.at, phase: Phase::Script, node: script.node, sequence: 0 };
        Some(agenda.first().map_or(scripted, |first| first.min(scripted)))
    }

    /// When the next turn is, if anything is pending.
    pub fn next_at(&self) -> Option<Millis> {
        self.next_slot().map(|slot| slot.at)
    }

    fn take_next(&mut self) -> Result<(Slot, Pending), Ending> {
        if self.machine.refusal.is_some() {
            return Err(Ending::Refused);
        }
        if self.machine.is_at_event_limit() {
            return Err(Ending::TooManyEvents);
        }
        let slot = self.next_slot().ok_or(Ending::Quiet)?;
        let Machine { plan, agenda, next_script, reached, horizon, .. } = &mut self.machine;
        let settled_at = *horizon + plan.timing.settle;
        let (limit, ending) = match plan.timing.until {
            Some(until) if until < settled_at => (until, Ending::Until),
            _ => (settled_at, Ending::Settled),
        };
        if slot.at > limit {
            reached.at = limit.max(reached.at);
            return Err(ending);
        }
        if slot.phase == Phase::Script {
            let script = &plan.scripts[*next_script];
            *next_script += 1;
            return Ok((
                slot,
                Pending::new(Task::Script(script.data.clone()), script.entity, None),
            ));
        }
        Ok((slot, agenda.remove(slot).expect("the first slot is booked")))
    }

    fn conclude(&mut self, ending: Ending, recorder: &mut Recorder) {
        if !ending.is_finished() {
            return;
        }
        let findings = self.assess(self.now());
        let mut ctx = Ctx::new(&mut self.machine, recorder, Role::OUTSIDE.first());
        let known = ctx.machine.breaches.len();
        let waiting = findings.into_iter().filter(|found| found.standing == Standing::Waiting);
        for Finding { promise, entity, service, .. } in waiting {
            let breach = Breach { promise, entity, service, at: ctx.now() };
            if !ctx.machine.breaches[..known].iter().any(|known| breach.is_repeat_of(known)) {
                ctx.record_breach(breach);
            }
        }
    }

    /// A view of the whole world as it stands, for writing a report.
    pub fn inspect(&self) -> Peek<'_> {
        self.peek(self.cast().nodes[0].id, self.now())
    }

    fn peek(&self, me: NodeId, now: Millis) -> Peek<'_> {
        Peek { world: self, me, now }
    }

    fn assess(&self, now: Millis) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.machine.checker.get().assess(&self.peek(self.cast().nodes[0].id, now), &mut findings);
        findings
    }

    /// The state of a node, if it is in the cast and is a `T`.
    pub fn node<T: Any>(&self, node: NodeId) -> Option<&T> {
        self.peek(node, self.now()).node(node)
    }

    /// The checker, if it is a `T`.
    pub fn checker<T: Any>(&self) -> Option<&T> {
        self.inspect().checker()
    }

    pub fn scenario(&self) -> &Scenario {
        &self.machine.plan.scenario
    }

    pub fn cast(&self) -> &Cast {
        &self.machine.plan.cast
    }

    pub fn now(&self) -> Millis {
        self.machine.now()
    }

    pub fn latency(&self) -> Millis {
        self.machine.plan.timing.latency
    }

    pub fn turns(&self) -> u32 {
        self.machine.turns
    }

    /// How many events there have been, recorded or not.
    pub fn events(&self) -> u32 {
        self.machine.events
    }

    pub fn promises(&self) -> Vec<Promise> {
        self.machine.checker.get().promises()
    }

    pub fn has_tested(&self, promise: Promise) -> bool {
        self.machine.checker.get().has_tested(promise)
    }

    /// The breaches so far, in order of time.
    pub fn breaches(&self) -> &[Breach] {
        &self.machine.breaches
    }

    /// How things look at `at`, which lies between this turn and the next.
    pub fn moment(&self, at: Millis) -> Moment {
        let at = at.max(self.now());
        let parts = self.cast().nodes.iter().zip(&self.nodes).zip(&self.machine.hosts);
        let nodes = parts.map(|((member, node), host)| {
            let status = host.status();
            let clock_ahead = host.clock_ahead;
            let mut view = NodeView {
                id: member.id,
                status,
                clock_ahead,
                title: None,
                routines: host.running_routines(),
                panels: Vec::new(),
                gauges: Vec::new(),
            };
            node.get().show(&mut view, &self.peek(member.id, at));
            view
        });
        let broken = |&Breach { promise, entity, service, .. }| Finding {
            promise,
            entity,
            service,
            standing: Standing::Broken,
        };
        let mut findings: Vec<Finding> = self.breaches().iter().map(broken).collect();
        findings.append(&mut self.assess(at));
        let worst = |promise| {
            findings
                .iter()
                .filter(|found| found.promise == promise)
                .map(|found| found.standing)
                .max()
        };
        let promises = self
            .promises()
            .into_iter()
            .map(|promise| (promise, worst(promise).unwrap_or(Standing::Holds)));
        Moment { at, nodes: nodes.collect(), promises: promises.collect(), findings }
    }

    /// The index of each `[[fault]]` that has not fired.
    pub fn unused_faults(&self) -> Vec<usize> {
        let unused = self.machine.faults.fired.iter().enumerate().filter(|(_, fired)| !**fired);
        unused.map(|(index, _)| index).collect()
    }
}
