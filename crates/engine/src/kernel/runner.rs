//! Runs routines. It alone knows about waits, replies, exceptions and the places where faults strike a step.

use std::sync::Arc;

use super::agenda::{Phase, Task};
use super::fault::Strike;
use super::routine::{Activation, Call, Frame, Next, Stage};
use super::{ActivationId, Ctx, Data, Exception, Finished, Locals, Node, Opening, Point, Routine, Scope, State, Step};
use crate::scenario::fault::FaultKind;
use crate::time::Millis;
use crate::trace::{Arg, CodeLine};

/// Why a routine has stopped running for now.
enum Halt {
    Waiting,
    /// A step has taken effect, and these faults strike before the next.
    Struck(Vec<Strike>),
    Ended(&'static Routine, Option<Exception>),
}

/// Where a routine finds itself after following a step's choice.
enum Arrival {
    NewStep,
    /// At a step whose [`Scope::run`] has returned, and which has only now taken effect.
    BackInCaller,
    End(Option<Exception>),
}

impl Ctx<'_> {
    /// Starts a routine for the order in hand. It runs in this turn, once the handler has returned.
    pub fn start(&mut self, routine: &'static Routine, locals: Locals) -> ActivationId {
        let (node, started) = (self.me, self.now());
        let activation =
            Activation { stack: vec![Frame::at_start(routine)], order: self.order, locals, ..Activation::default() };
        let host = self.machine.host_mut(node);
        let rank = host.last_started.filter(|last| last.started == started).map_or(0, |last| last.rank + 1);
        let id = ActivationId { node, started, rank };
        *host.last_started = Some(id);
        host.activations.insert(id, Some(Arc::new(activation)));
        self.ready.push((id, None, self.cause));
        id
    }

    /// Ends a routine's [`Scope::wait`], with `reply` for its step to read.
    pub fn wake(&mut self, id: ActivationId, reply: impl State) {
        if self.activation(id).is_some_and(|activation| activation.stage == Stage::Waiting) {
            self.ready.push((id, Some(Data::new(reply)), self.cause));
        }
    }

    fn activation(&self, id: ActivationId) -> Option<&Activation> {
        self.machine.host(id.node).activations.get(&id)?.as_deref()
    }

    pub(super) fn current_wait(&self, id: ActivationId) -> Option<Call> {
        self.activation(id).map(|activation| Call { activation: id, number: activation.waits })
    }

    pub(super) fn is_awaited(&self, call: Call) -> bool {
        self.activation(call.activation).is_some_and(|activation| activation.waits == call.number)
    }

    /// Runs a routine until it waits or ends. `strikes` land after its current step, or at once if that fails.
    /// Returns the faults that must now stop a node.
    pub(super) fn resume(
        &mut self,
        node: &mut dyn Node,
        id: ActivationId,
        outcome: Result<Option<Data>, Exception>,
        strikes: Vec<Strike>,
    ) -> Vec<Strike> {
        let Some(mut shared) = self.machine.host_mut(id.node).activations.get_mut(&id).and_then(Option::take) else {
            return strikes;
        };
        let activation = Arc::make_mut(&mut shared);
        self.order = activation.order;
        let halt = Scope { ctx: self, node, activation, reply: None, id }.advance(outcome, strikes);
        let last_line = self.code.take();
        let activations = &mut self.machine.host_mut(id.node).activations;
        let Halt::Ended(routine, exception) = halt else {
            activations.insert(id, Some(shared));
            return if let Halt::Struck(strikes) = halt { strikes } else { Vec::new() };
        };
        activations.remove(&id);
        let Activation { order, locals, session, .. } = Arc::unwrap_or_clone(shared);
        if let Some(store) = session {
            self.schedule(self.machine.plan.latency, Phase::Message, store, Task::Hangup(id));
        }
        self.code = last_line;
        node.finished(&Finished { routine, order, locals, exception }, self);
        self.code = None;
        Vec::new()
    }
}

impl Scope<'_, '_> {
    pub(super) fn begin_wait(&mut self, timeout: Option<Millis>, on_timeout: Option<Exception>) -> Call {
        self.activation.stage = Stage::Waiting;
        let call = Call { activation: self.id, number: self.activation.waits };
        let wake_up = |delay| self.ctx.schedule(delay, Phase::Periodic, self.id.node, Task::Resume(call, on_timeout));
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

    fn advance(&mut self, outcome: Result<Option<Data>, Exception>, mut strikes: Vec<Strike>) -> Halt {
        let root = self.activation.stack[0].routine;
        let mut stage = std::mem::take(&mut self.activation.stage);
        self.end_wait();
        match outcome {
            Ok(reply) => self.reply = reply,
            Err(exception) => self.throw(exception),
        }
        loop {
            if stage == Stage::Starting {
                stage = match self.follow_next() {
                    Arrival::NewStep => self.open_step(),
                    Arrival::BackInCaller => Stage::Waiting,
                    Arrival::End(exception) => return Halt::Ended(root, exception),
                };
                if self.activation.stage != Stage::Starting {
                    return Halt::Waiting;
                }
            }
            let step = self.current_step();
            match stage {
                Stage::Opened { throws: true } => self.throw(Exception::FAULT),
                Stage::Opened { throws: false } => (step.act)(self),
                _ => {}
            }
            if self.activation.stage == Stage::Waiting {
                return Halt::Waiting;
            }
            if !matches!(self.activation.next, Next::Run(_)) {
                strikes.append(&mut self.close_step(step));
            }
            stage = Stage::Starting;
            if !strikes.is_empty() {
                // If the node lives through this, or is only paused, it goes on from here.
                let call = Call { activation: self.id, number: self.activation.waits };
                self.ctx.schedule(0, Phase::Fault, self.id.node, Task::Resume(call, None));
                return Halt::Struck(strikes);
            }
        }
    }

    fn current_step(&mut self) -> &'static Step {
        let step = self.frame().step();
        if self.ctx.recorder.is_recording() {
            let routine = &self.frame().routine.name;
            let outermost = (&self.activation.stack[0].routine.name, &self.activation.stack[0].step().name);
            self.ctx.code = Some(CodeLine { routine, step: &step.name, outermost, opening: *self.activation.opening });
        }
        step
    }

    fn frame(&mut self) -> &mut Frame {
        self.activation.stack.last_mut().expect("a running routine has a frame")
    }

    /// Lets faults at the step that is starting. If one slows it, the routine is left waiting.
    fn open_step(&mut self) -> Stage {
        let step = self.current_step();
        if !step.strikable {
            return Stage::Opened { throws: false };
        }
        let (node, orders, at) = (self.id.node, self.activation.order.into(), self.now());
        let (opening, strikes) =
            self.ctx.pass(Opening { point: Point::Step, name: step.name, node, to: None, orders, at });
        *self.activation.opening = Some(opening);
        self.current_step();
        let (mut delay, mut throws) = (0, false);
        for strike in strikes {
            match strike.blow.kind {
                FaultKind::Slow => delay += strike.blow.by as Millis,
                FaultKind::Throw => throws = true,
                _ => {
                    self.frame().doom.push(strike);
                    continue;
                }
            }
            self.ctx.record_strike(&strike);
        }
        if delay > 0 {
            self.sleep(delay);
            self.activation.stage = Stage::Opened { throws };
        }
        Stage::Opened { throws }
    }

    /// Reads the step's outcome, and returns the faults that were waiting for it to take effect.
    fn close_step(&mut self, step: &Step) -> Vec<Strike> {
        if !matches!(self.activation.next, Next::Throw(_)) {
            (step.then)(self);
        }
        self.reply = None;
        let doom = std::mem::take(&mut self.frame().doom);
        match self.activation.next {
            Next::Throw(exception) => {
                self.ctx.note("step.threw").with("step", step.name).with("why", Arg::Word(exception.0));
                return Vec::new();
            }
            Next::Enter => self.activation.next = Next::Following,
            _ => {}
        }
        doom
    }

    /// Moves to the step that the last one chose.
    fn follow_next(&mut self) -> Arrival {
        let stack = &mut self.activation.stack;
        let mut next = std::mem::take(&mut self.activation.next);
        while let Some(frame) = stack.last_mut() {
            match next {
                Next::Enter => {}
                Next::Following if frame.position + 1 < frame.routine.steps.len() => frame.position += 1,
                Next::Goto(step) => frame.position = frame.routine.position(step),
                Next::Run(routine) => stack.push(Frame::at_start(routine)),
                Next::Following | Next::Return => {
                    stack.pop();
                    return if stack.is_empty() { Arrival::End(None) } else { Arrival::BackInCaller };
                }
                Next::Throw(exception) => {
                    frame.doom.clear();
                    match frame.step().catch {
                        Some(step) => (self.activation.caught, next) = (Some(exception), Next::Goto(step)),
                        None => _ = stack.pop(),
                    }
                    continue;
                }
            }
            return Arrival::NewStep;
        }
        Arrival::End(if let Next::Throw(exception) = next { Some(exception) } else { None })
    }
}
