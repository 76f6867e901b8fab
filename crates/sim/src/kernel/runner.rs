//! Runs routines. This module alone handles waits, replies, exceptions and the fault points of
//! steps.

use std::sync::Arc;

use super::agenda::{Phase, Task};
use super::fault::InjectedFault;
use super::routine::{Activation, Frame, Next, Stage, WaitId};
use super::{
    ActivationId, Ctx, Data, Exception, FaultPoint, Finished, KernelEvent, Locals, Node, PointKind,
    Routine, Scope, State, Step,
};
use crate::scenario::fault::FaultKind;
use crate::time::Millis;
use crate::trace::CodeLine;

/// Why a routine has stopped running for now.
enum Halt {
    Waiting,
    /// A step has taken effect, and these faults are applied before the next.
    Faulted(Vec<InjectedFault>),
    Ended(&'static Routine, Option<Exception>),
}

/// Where a routine finds itself after following a step's choice.
enum Arrival {
    NewStep,
    /// The routine is at a step whose [`Scope::run`] has returned, and which has only now taken
    /// effect.
    BackInCaller,
    End(Option<Exception>),
}

impl Ctx<'_> {
    /// Starts a routine for the current entity. It runs in this turn, once the handler has
    /// returned.
    pub fn start(&mut self, routine: &'static Routine, locals: Locals) -> ActivationId {
        let node = self.me;
        let started = self.now();
        let activation = Activation {
            stack: vec![Frame::at_start(routine)],
            entity: self.entity,
            locals,
            ..Activation::default()
        };
        let host = self.machine.host_mut(node);
        let rank = host
            .last_started
            .filter(|last| last.started == started)
            .map_or(0, |last| last.rank + 1);
        let id = ActivationId { node, started, rank };
        *host.last_started = Some(id);
        host.activations.insert(id, Some(Arc::new(activation)));
        self.ready.push_back((id, None, self.cause));
        id
    }

    /// Ends a routine's [`Scope::wait`], with `reply` for its step to read.
    pub fn wake(&mut self, id: ActivationId, reply: impl State) {
        if self.activation(id).is_some_and(|activation| activation.stage == Stage::Waiting) {
            self.ready.push_back((id, Some(Data::new(reply)), self.cause));
        }
    }

    /// Like [`Self::wake`], for a routine that others may have woken in this turn already.
    pub fn wake_once(&mut self, id: ActivationId) {
        if !self.ready.iter().any(|(woken, ..)| *woken == id) {
            self.wake(id, ());
        }
    }

    fn activation(&self, id: ActivationId) -> Option<&Activation> {
        self.machine.host(id.node).activations.get(&id)?.as_deref()
    }

    pub(super) fn current_wait(&self, id: ActivationId) -> Option<WaitId> {
        self.activation(id).map(|activation| WaitId { activation: id, number: activation.waits })
    }

    pub(super) fn is_awaited(&self, call: WaitId) -> bool {
        self.activation(call.activation).is_some_and(|activation| activation.waits == call.number)
    }

    /// Runs a routine until it waits or ends. `faults` are applied after its current step, or at
    /// once if that fails. Returns the faults that must now stop a node.
    pub(super) fn resume(
        &mut self,
        node: &mut dyn Node,
        id: ActivationId,
        wait_result: Result<Option<Data>, Exception>,
        faults: Vec<InjectedFault>,
    ) -> Vec<InjectedFault> {
        let Some(mut taken) =
            self.machine.host_mut(id.node).activations.get_mut(&id).and_then(Option::take)
        else {
            return faults;
        };
        let activation = Arc::make_mut(&mut taken);
        self.entity = activation.entity;
        let halt = Scope { ctx: self, node, activation, reply: None, is_rethrowing: false, id }
            .advance(wait_result, faults);
        let last_line = self.code.take();
        let activations = &mut self.machine.host_mut(id.node).activations;
        let Halt::Ended(routine, exception) = halt else {
            activations.insert(id, Some(taken));
            return if let Halt::Faulted(faults) = halt { faults } else { Vec::new() };
        };
        activations.remove(&id);
        let Activation { entity, locals, session, .. } = Arc::unwrap_or_clone(taken);
        if let Some(store) = session {
            self.schedule(
                self.machine.plan.timing.latency,
                Phase::Message,
                store,
                Task::Hangup(id),
            );
        }
        self.code = last_line;
        node.finished(&Finished { routine, entity, locals, exception }, self);
        self.code = None;
        Vec::new()
    }
}

impl Scope<'_, '_> {
    pub(super) fn begin_wait(
        &mut self,
        timeout: Option<Millis>,
        on_timeout: Option<Exception>,
    ) -> WaitId {
        self.activation.stage = Stage::Waiting;
        let call = WaitId { activation: self.id, number: self.activation.waits };
        let wake_up = |delay| {
            self.ctx.schedule(delay, Phase::Periodic, self.id.node, Task::Resume(call, on_timeout))
        };
        *self.activation.wake_up = timeout.map(wake_up);
        call
    }

    fn end_wait(&mut self) {
        self.activation.waits += 1;
        self.activation.calling = None;
        self.activation.reconnecting = None;
        if let Some(slot) = self.activation.wake_up.take() {
            self.ctx.machine.agenda.remove(slot);
        }
    }

    fn advance(
        &mut self,
        wait_result: Result<Option<Data>, Exception>,
        mut faults: Vec<InjectedFault>,
    ) -> Halt {
        let root = self.activation.stack[0].routine;
        let mut stage = std::mem::take(&mut self.activation.stage);
        self.end_wait();
        match wait_result {
            Ok(reply) => self.reply = reply,
            Err(exception) => self.throw(exception),
        }
        loop {
            if stage == Stage::Starting {
                stage = match self.follow_next() {
                    Arrival::NewStep => self.begin_step(),
                    Arrival::BackInCaller => Stage::Waiting,
                    Arrival::End(exception) => return Halt::Ended(root, exception),
                };
                if self.activation.stage != Stage::Starting {
                    return Halt::Waiting;
                }
            }
            let step = self.current_step();
            match stage {
                Stage::Acting { throws: true } => self.throw(Exception::FAULT),
                Stage::Acting { throws: false } => (step.act)(self),
                _ => {}
            }
            if self.activation.stage == Stage::Waiting {
                return Halt::Waiting;
            }
            if !matches!(self.activation.next, Next::Run(_)) {
                faults.append(&mut self.end_step(step));
            }
            stage = Stage::Starting;
            if !faults.is_empty() {
                // If the node lives through this, or is only paused, it goes on from here.
                let call = WaitId { activation: self.id, number: self.activation.waits };
                self.ctx.schedule(0, Phase::Fault, self.id.node, Task::Resume(call, None));
                return Halt::Faulted(faults);
            }
        }
    }

    pub(super) fn current_step(&mut self) -> &'static Step {
        let step = self.frame().step();
        if self.ctx.recorder.is_recording() {
            let routine = &self.frame().routine.name;
            let outermost =
                (&self.activation.stack[0].routine.name, &self.activation.stack[0].step().name);
            self.ctx.code = Some(CodeLine {
                routine,
                step: &step.name,
                outermost,
                fault_point: *self.activation.fault_point,
                line: *self.activation.line,
            });
        }
        step
    }

    fn frame(&mut self) -> &mut Frame {
        self.activation.stack.last_mut().expect("a running routine has a frame")
    }

    /// Fires the faults at the step that is starting. If one slows it, the routine is left waiting.
    fn begin_step(&mut self) -> Stage {
        let step = self.current_step();
        let site = self.activation.site_of(step);
        if !site.is_fault_point {
            return Stage::Acting { throws: false };
        }
        let node = self.id.node;
        let entities = self.activation.entity.into();
        let at = self.now();
        let (fault_point, faults) = self.ctx.reach_fault_point(FaultPoint {
            kind: PointKind::Step,
            name: site.name,
            aliases: site.aliases,
            node,
            to: None,
            entities,
            at,
        });
        *self.activation.fault_point = Some(fault_point);
        self.current_step();
        let mut delay = 0;
        let mut throws = false;
        for fault in faults {
            match fault.effect.kind {
                FaultKind::Slow => delay += fault.effect.by as Millis,
                FaultKind::Throw => throws = true,
                _ => {
                    self.frame().pending_faults.push(fault);
                    continue;
                }
            }
            self.ctx.record_fault(&fault);
        }
        if delay > 0 {
            self.sleep(delay);
            self.activation.stage = Stage::Acting { throws };
        }
        Stage::Acting { throws }
    }

    /// Reads the step's outcome, and returns the faults that were waiting for it to take effect.
    fn end_step(&mut self, step: &Step) -> Vec<InjectedFault> {
        if !matches!(self.activation.next, Next::Throw(_)) {
            (step.then)(self);
        }
        self.reply = None;
        let pending_faults = std::mem::take(&mut self.frame().pending_faults);
        match self.activation.next {
            Next::Throw(_) if std::mem::take(&mut self.is_rethrowing) => return Vec::new(),
            Next::Throw(exception) => {
                let step = self.activation.site_of(step).name;
                self.ctx.emit(&KernelEvent::StepThrew { step, exception });
                return Vec::new();
            }
            Next::Enter => self.activation.next = Next::Following,
            _ => {}
        }
        pending_faults
    }

    /// Moves to the step that the last one chose.
    fn follow_next(&mut self) -> Arrival {
        let stack = &mut self.activation.stack;
        let mut next = std::mem::take(&mut self.activation.next);
        while let Some(frame) = stack.last_mut() {
            match next {
                Next::Enter => {}
                Next::Following if frame.position + 1 < frame.routine.steps.len() => {
                    frame.position += 1
                }
                Next::Goto(step) => frame.position = frame.routine.position(step),
                Next::Run(routine) => stack.push(Frame::at_start(routine)),
                Next::Following | Next::Return => {
                    stack.pop();
                    return if stack.is_empty() {
                        Arrival::End(None)
                    } else {
                        Arrival::BackInCaller
                    };
                }
                Next::Throw(exception) => {
                    frame.pending_faults.clear();
                    match frame.step().catch {
                        Some(step) => {
                            self.activation.caught = Some(exception);
                            next = Next::Goto(step);
                        }
                        None => {
                            stack.pop();
                        }
                    }
                    continue;
                }
            }
            return Arrival::NewStep;
        }
        Arrival::End(if let Next::Throw(exception) = next { Some(exception) } else { None })
    }
}
