//! One turn: a node gets one input, its routines run, and the faults that they trigger are applied.

use super::agenda::{Pending, Task};
use super::envelope::Transport;
use super::fault::InjectedFault;
use super::machine::role_bit;
use super::state::Shared;
use super::{Ctx, Envelope, FaultPoint, Input, Node, PointKind, Recorder, World};
use crate::action::Action;
use crate::cast::NodeId;
use crate::trace::{Fate, LostTo, NodeStatus};

impl World {
    pub(super) fn take_turn(&mut self, me: NodeId, mut pending: Pending, recorder: &mut Recorder) {
        let index = self.machine.index(me);
        self.machine.touched |= role_bit(me.role);
        let mut ctx = Ctx::new(&mut self.machine, recorder, me);
        ctx.entity = pending.entity;
        ctx.cause = *pending.cause;
        pending.task = match pending.task {
            Task::Fault(fault) => return apply_faults(&mut self.nodes, &mut ctx, &[fault]),
            Task::Unpause => return ctx.unpause(),
            Task::Heal(other) => return ctx.heal(other),
            Task::Restart => {
                let is_up = ctx.restart();
                if is_up { Task::Start } else { Task::Restart }
            }
            Task::Deliver(envelope) => match ctx.deliver(envelope) {
                Some(envelope) => Task::Handle(envelope),
                None => return,
            },
            task => task,
        };
        match ctx.machine.hosts[index].status() {
            NodeStatus::Down => return,
            NodeStatus::Paused => return ctx.machine.hosts[index].backlog.push(pending),
            NodeStatus::Up => {}
        }
        let faults = perform(self.nodes[index].edit(), &mut ctx, &pending.task);
        apply_faults(&mut self.nodes, &mut ctx, &faults);
        while let Some((id, reply, cause)) = ctx.ready.pop_front() {
            ctx.cause = cause;
            if ctx.machine.hosts[index].status() == NodeStatus::Up {
                let faults = ctx.resume(self.nodes[index].edit(), id, Ok(reply), Vec::new());
                apply_faults(&mut self.nodes, &mut ctx, &faults);
            } else if let Some(call) = ctx.current_wait(id) {
                ctx.machine.hosts[index].backlog.push(Pending::new(
                    Task::Continue(call, reply),
                    None,
                    cause,
                ));
            }
        }
    }
}

/// Gives a running node its input, and returns the faults that fire as a result.
fn perform(node: &mut dyn Node, ctx: &mut Ctx, task: &Task) -> Vec<InjectedFault> {
    let input = match task {
        Task::Handle(envelope) => return receive(node, ctx, envelope),
        Task::Resume(call, exception) if ctx.is_awaited(*call) => {
            return ctx.resume(node, call.activation, exception.map_or(Ok(None), Err), Vec::new());
        }
        Task::Continue(call, reply) if ctx.is_awaited(*call) => {
            return ctx.resume(node, call.activation, Ok(reply.clone()), Vec::new());
        }
        Task::Start => {
            node.handle(Input::Start, ctx);
            if let Some(program) = ctx.machine.plan.program.clone() {
                program.start(ctx);
            }
            return Vec::new();
        }
        Task::Tick(job)
            if let Some(program) = ctx.machine.owner_of_job(job, ctx.me.role).cloned() =>
        {
            program.run_job(job, ctx);
            return Vec::new();
        }
        Task::Lost(envelope) => Input::Lost(envelope),
        Task::Timer(data) => Input::Timer(data),
        Task::Tick(job) | Task::Alarm(job) => Input::Job(job),
        Task::Script(data) => {
            if let Some(action) = data.get::<Action>() {
                ctx.machine.faults.end_at(&ctx.machine.plan.triggers, action.name);
            }
            Input::Script(data)
        }
        Task::Hangup(id) => Input::Hangup(*id),
        Task::Peer(peer, change) => Input::Peer(*peer, *change),
        Task::ClockJumped(by) => Input::ClockJumped(*by),
        _ => return Vec::new(),
    };
    node.handle(input, ctx);
    Vec::new()
}

fn receive(node: &mut dyn Node, ctx: &mut Ctx, envelope: &Envelope) -> Vec<InjectedFault> {
    let mut faults = Vec::new();
    if envelope.transport == Transport::Network {
        let fault_point = FaultPoint {
            kind: PointKind::Handled,
            name: envelope.name,
            aliases: &[],
            node: ctx.me,
            to: None,
            entities: envelope.entities.clone(),
            at: ctx.now(),
        };
        (_, faults) = ctx.reach_fault_point(fault_point);
    }
    match envelope.answers.filter(|call| ctx.is_awaited(*call)) {
        Some(call) => {
            let reply = envelope.throws.map_or_else(|| Ok(Some(envelope.body.clone())), Err);
            ctx.resume(node, call.activation, reply, faults)
        }
        None => {
            if envelope.transport == Transport::Connection && envelope.answers.is_some() {
                ctx.set_fate(envelope, Fate::Lost(LostTo::NobodyWaiting));
            }
            node.handle(Input::Message(envelope), ctx);
            faults
        }
    }
}

/// Applies each fault to its target node.
fn apply_faults(nodes: &mut [Shared<dyn Node>], ctx: &mut Ctx, faults: &[InjectedFault]) {
    for fault in faults {
        let mut at_target = Ctx::new(ctx.machine, ctx.recorder, fault.target);
        at_target.entity = ctx.entity;
        at_target.cause = ctx.cause;
        if let Some(loss) = at_target.apply_fault(fault) {
            nodes[ctx.machine.index(fault.target)].edit().crash(loss);
            if fault.target == ctx.me {
                ctx.ready.clear();
            }
        }
    }
}
