//! One turn: a node gets one input, its routines run, and the faults that were waiting for this strike.

use super::agenda::{Pending, Task};
use super::fault::Strike;
use super::machine::role_bit;
use super::message::Link;
use super::state::Shared;
use super::{Ctx, Input, Message, Node, Opening, Point, Recorder, World};
use crate::cast::NodeId;
use crate::trace::{Fate, LostTo, Status};

impl World {
    pub(super) fn take_turn(&mut self, me: NodeId, mut pending: Pending, recorder: &mut Recorder) {
        let index = self.machine.index(me);
        self.machine.touched |= role_bit(me.role);
        let mut ctx = Ctx::new(&mut self.machine, recorder, me);
        (ctx.order, ctx.cause) = (pending.order, *pending.cause);
        pending.task = match pending.task {
            Task::Strike(strike) => return deal(&mut self.nodes, &mut ctx, &[strike]),
            Task::Unpause => return ctx.unpause(),
            Task::Heal(other) => return ctx.heal(other),
            Task::Restart if ctx.restart() => Task::Start,
            Task::Deliver(message) => match ctx.land(message) {
                Some(message) => Task::Handle(message),
                None => return,
            },
            task => task,
        };
        match ctx.machine.hosts[index].status() {
            Status::Down => return,
            Status::Paused => return ctx.machine.hosts[index].backlog.push(pending),
            Status::Up => {}
        }
        let strikes = perform(self.nodes[index].edit(), &mut ctx, &pending.task);
        deal(&mut self.nodes, &mut ctx, &strikes);
        let mut next = 0;
        while let Some((id, reply, cause)) = ctx.ready.get(next).cloned() {
            next += 1;
            ctx.cause = cause;
            if ctx.machine.hosts[index].status() == Status::Up {
                let strikes = ctx.resume(self.nodes[index].edit(), id, Ok(reply), Vec::new());
                deal(&mut self.nodes, &mut ctx, &strikes);
            } else if let Some(call) = ctx.current_wait(id) {
                ctx.machine.hosts[index].backlog.push(Pending::new(Task::Continue(call, reply), None, cause));
            }
        }
    }
}

/// Gives a running node its input, and returns the faults that strike as a result.
fn perform(node: &mut dyn Node, ctx: &mut Ctx, task: &Task) -> Vec<Strike> {
    let input = match task {
        Task::Handle(message) => return receive(node, ctx, message),
        Task::Resume(call, exception) if ctx.is_awaited(*call) => {
            return ctx.resume(node, call.activation, exception.map_or(Ok(None), Err), Vec::new());
        }
        Task::Continue(call, reply) if ctx.is_awaited(*call) => {
            return ctx.resume(node, call.activation, Ok(reply.clone()), Vec::new());
        }
        Task::Start => Input::Start,
        Task::Lost(message) => Input::Lost(message),
        Task::Timer(data) => Input::Timer(data),
        Task::Tick(job) | Task::Alarm(job) => Input::Job(job),
        Task::Script(data) => Input::Script(data),
        Task::Hangup(id) => Input::Hangup(*id),
        Task::Peer(peer, change) => Input::Peer(*peer, *change),
        Task::ClockJumped(by) => Input::ClockJumped(*by),
        _ => return Vec::new(),
    };
    node.handle(input, ctx);
    Vec::new()
}

fn receive(node: &mut dyn Node, ctx: &mut Ctx, message: &Message) -> Vec<Strike> {
    let mut strikes = Vec::new();
    if message.link == Link::Network {
        let (name, orders) = (message.name, message.orders.clone());
        strikes = ctx.pass(Opening { point: Point::Handled, name, node: ctx.me, to: None, orders, at: ctx.now() }).1;
    }
    match message.answers.filter(|call| ctx.is_awaited(*call)) {
        Some(call) => ctx.resume(node, call.activation, Ok(Some(message.body.clone())), strikes),
        None => {
            if message.link == Link::Connection && message.answers.is_some() {
                ctx.settle_fate(message, Fate::Lost(LostTo::NobodyWaiting));
            }
            node.handle(Input::Message(message), ctx);
            strikes
        }
    }
}

/// Stops the nodes that these faults name.
fn deal(nodes: &mut [Shared<dyn Node>], ctx: &mut Ctx, strikes: &[Strike]) {
    for strike in strikes {
        let mut at_victim = Ctx::new(ctx.machine, ctx.recorder, strike.victim);
        (at_victim.order, at_victim.cause) = (ctx.order, ctx.cause);
        if let Some(loss) = at_victim.suffer(strike) {
            nodes[ctx.machine.index(strike.victim)].edit().crash(loss);
            if strike.victim == ctx.me {
                ctx.ready.clear();
            }
        }
    }
}
