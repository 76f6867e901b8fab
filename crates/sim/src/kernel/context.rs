//! Everything that a node can do in its turn.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use super::agenda::{Pending, Phase, Slot, Task};
use super::fault::InjectedFault;
use super::machine::{Machine, role_bit};
use super::{ActivationId, Data, FaultPoint, Recorder, State};
use crate::cast::{Cast, EntityId, NodeId, Role};
use crate::promise::Breach;
use crate::scenario::{FromValue, Scenario, Setting};
use crate::time::Millis;
use crate::trace::{
    CodeLine, Event, EventBuilder, EventDetail, EventNumber, FaultPointId, NodeStatus,
};

pub struct Ctx<'a> {
    pub me: NodeId,
    pub(super) machine: &'a mut Machine,
    pub(super) recorder: &'a mut Recorder,
    /// The current entity, which new events, messages, timers and routines are about.
    pub(super) entity: Option<EntityId>,
    pub(super) cause: Option<EventNumber>,
    pub(super) code: Option<CodeLine>,
    /// The recorded send that [`Self::annotate`] refers to.
    pub(super) last_sent: Option<EventNumber>,
    /// Routines to run in this turn, once the node's handler has returned.
    pub(super) ready: VecDeque<(ActivationId, Option<Data>, Option<EventNumber>)>,
}

impl<'a> Ctx<'a> {
    pub(super) fn new(machine: &'a mut Machine, recorder: &'a mut Recorder, me: NodeId) -> Self {
        Self {
            me,
            machine,
            recorder,
            entity: None,
            cause: None,
            code: None,
            last_sent: None,
            ready: VecDeque::new(),
        }
    }

    /// Monotonic time, which is also true time.
    pub fn now(&self) -> Millis {
        self.machine.now()
    }

    /// What this node's wall clock reads.
    pub fn wall(&self) -> i64 {
        self.now() as i64 + self.machine.host(self.me).clock_ahead
    }

    /// The true time at which this node's wall clock will read `wall`.
    pub fn when_wall_reads(&self, wall: i64) -> Millis {
        (self.now() as i64 + wall - self.wall()).max(0) as Millis
    }

    /// The settings that are in force for this node.
    pub fn scenario(&self) -> &Scenario {
        self.machine.plan.scenario_of(self.me.role)
    }

    /// How long a message takes from one node to another.
    pub fn latency(&self) -> Millis {
        self.machine.plan.timing.latency
    }

    pub fn cast(&self) -> &Cast {
        &self.machine.plan.cast
    }

    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        self.scenario().get(setting)
    }

    /// What a load balancer knows: the first instance of a role that is running.
    pub fn first_up(&self, role: Role) -> Option<NodeId> {
        let with = |status| {
            self.cast().instances(role).find(|&node| self.machine.host(node).status() == status)
        };
        with(NodeStatus::Up).or_else(|| with(NodeStatus::Paused))
    }

    /// What service discovery knows: the primary of this node's role, or the node itself if no
    /// instance has called [`Self::become_primary`].
    pub fn primary(&self, node: NodeId) -> NodeId {
        self.machine.primary(node)
    }

    /// Whether a connection to this node is refused: its process is dead, and its host says so.
    pub fn is_refusing(&self, node: NodeId) -> bool {
        let host = self.machine.host(node);
        host.status() == NodeStatus::Down
            && host.powered_off_at.is_none()
            && !self.machine.is_partitioned(self.me, node)
    }

    /// When this node's host lost power, if it is off. As with [`super::PeerChange::Silent`], a node may
    /// only use it to work out when a timeout expires.
    pub fn powered_off_at(&self, node: NodeId) -> Option<Millis> {
        self.machine.host(node).powered_off_at
    }

    /// Sets the current entity. The events, messages, timers and routines that follow are about it.
    pub fn about(&mut self, entity: impl Into<Option<EntityId>>) -> &mut Self {
        let entity = entity.into();
        if self.entity.is_some_and(|before| Some(before) != entity) {
            self.cause = None;
        }
        self.entity = entity;
        self
    }

    /// Whether the run has reached its limit of events. If so it ends with this turn, and a long
    /// loop may as well stop.
    pub fn is_at_event_limit(&self) -> bool {
        self.machine.is_at_event_limit()
    }

    /// Records a beat of the story, for application code. A system uses [`Self::emit`].
    pub fn tell(&mut self, key: &'static str) -> EventBuilder<'_> {
        self.record_and_edit(EventDetail::Note { toward: None }).tell(key)
    }

    /// Records a detail, which folds into the beat that caused it.
    pub fn note(&mut self, key: &'static str) -> EventBuilder<'_> {
        self.record_and_edit(EventDetail::Note { toward: None }).note(key)
    }

    /// Hands `data` back as [`super::Input::Timer`], unless the node crashes first.
    pub fn after(&mut self, delay: Millis, data: impl State) {
        self.schedule(delay, Phase::Periodic, self.me, Task::Timer(Data::new(data)));
    }

    /// Sets, moves or clears a named one-shot timer, which comes as [`super::Input::Job`].
    pub fn alarm(&mut self, name: &'static str, at: Option<Millis>) {
        let alarms = &mut self.machine.host_mut(self.me).alarms;
        if let Some(index) = alarms.iter().position(|(known, _)| *known == name) {
            let (_, slot) = alarms.swap_remove(index);
            self.machine.agenda.remove(slot);
        }
        if let Some(at) = at {
            let pending = Pending::new(Task::Alarm(name), None, None);
            let slot =
                self.machine.agenda.add(at.max(self.now()), Phase::Periodic, self.me, pending);
            self.machine.host_mut(self.me).alarms.push((name, slot));
        }
    }

    /// Asks for [`super::Input::Peer`] about the nodes of a role.
    pub fn watch(&mut self, role: Role) {
        self.machine.host_mut(self.me).watches |= role_bit(role);
    }

    /// Declares that a timer is due at this true time, so the run must not be taken as settled
    /// before then.
    pub fn expect_until(&mut self, deadline: Millis) {
        self.machine.expect_until(deadline);
    }

    /// Like [`Self::expect_until`], for a wait that a retry may ask for again and again. Of the
    /// waits with one `name` for the current entity, only one whose `attempt` is higher than any
    /// before counts. Otherwise an endless retry would never settle.
    pub fn expect_attempt(&mut self, name: &'static str, attempt: u32, deadline: Millis) {
        let key = (self.entity, self.me.role, name);
        if self.machine.attempts.get(&key).is_none_or(|highest| *highest < attempt) {
            Arc::make_mut(&mut self.machine.attempts).insert(key, attempt);
            self.expect_until(deadline);
        }
    }

    /// The checker, if it is a `T`. It may choose the words of the story, and never what a node
    /// does.
    pub fn checker<T: Any>(&self) -> Option<&T> {
        (self.machine.checker.get() as &dyn Any).downcast_ref()
    }

    pub(super) fn record_breach(&mut self, breach: Breach) {
        self.machine.breaches.push(breach);
        let entity_before = self.entity;
        let cause_before = self.cause;
        let event = self.about(breach.entity).record(EventDetail::Broken(breach.promise), true);
        if let Some(service) = breach.service {
            self.recorder.builder(event).with("service", service.first());
        }
        self.entity = entity_before;
        self.cause = cause_before;
    }

    pub(super) fn schedule(
        &mut self,
        delay: Millis,
        phase: Phase,
        node: NodeId,
        task: Task,
    ) -> Slot {
        self.machine.agenda.add(
            self.now() + delay,
            phase,
            node,
            Pending::new(task, self.entity, self.cause),
        )
    }

    /// Records an event, which becomes the cause of what follows in this turn.
    pub(super) fn record(&mut self, what: EventDetail, beat: bool) -> Option<EventNumber> {
        let number = self.machine.events;
        self.machine.events += 1;
        if !self.recorder.is_recording() {
            self.cause = None;
            return None;
        }
        let at = self.now();
        let turn = self.machine.turns;
        let node = self.me;
        let Self { entity, cause, code, .. } = *self;
        self.recorder.add(
            number,
            Event {
                at,
                turn,
                node,
                entity,
                cause,
                what,
                key: None,
                args: Vec::new(),
                beat,
                beat_if_lost: false,
                code,
            },
        );
        self.cause = Some(number);
        self.cause
    }

    fn record_and_edit(&mut self, what: EventDetail) -> EventBuilder<'_> {
        let event = self.record(what, false);
        self.recorder.builder(event)
    }

    /// Counts and records a fault point, and returns its number and the faults that fire there.
    pub(super) fn reach_fault_point(
        &mut self,
        fault_point: FaultPoint,
    ) -> (FaultPointId, Vec<InjectedFault>) {
        let id = self.machine.faults.fault_points;
        let faults = self.machine.faults.fire(&self.machine.plan.triggers, &fault_point);
        self.recorder.add_fault_point(fault_point);
        (id, faults)
    }

    pub(super) fn record_fault(&mut self, fault: &InjectedFault) {
        let extends_run = self.machine.faults.mark_fired(&self.machine.plan.triggers, fault);
        if extends_run {
            let wait = if fault.effect.stops_a_node() || fault.other.is_some() {
                fault.effect.lasts.unwrap_or(0)
            } else {
                fault.effect.by.max(0) as Millis
            };
            self.expect_until(self.now() + wait);
            self.machine.forget_attempts();
        }
        if let Some(index) = *fault.index {
            let event = self.record(EventDetail::Fault { index }, true);
            self.recorder.builder(event).on(fault.target);
        }
    }
}
