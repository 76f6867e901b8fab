//! An application that makes the scenario's `[[call]]`s, each after the one before it has returned.

use std::collections::VecDeque;

use halfwheel_sim::kernel::{Ctx, Finished, Input, Locals, Loss, Node, Peek, Routine, Scope, Step};
use halfwheel_sim::view::NodeView;
use halfwheel_systems::kafka::sender::{ClientHandle, call, conclude};
use halfwheel_systems::kafka::{
    Call, Client, ExceptionClass, ProducerMethod, Thrown, client_panel,
};

use super::checker::Returned;

/// A call, with its index among the `[[call]]`s.
#[derive(Clone, Hash)]
pub(super) struct Scripted(pub usize, pub Call);

#[derive(Clone, Hash)]
pub(super) struct Producer {
    client: Client,
    /// The calls that have yet to return. The first is running.
    calls: VecDeque<Scripted>,
}

impl Producer {
    pub fn new(client: Client) -> Self {
        Self { client, calls: VecDeque::new() }
    }

    fn start_first(&self, ctx: &mut Ctx) {
        let handle = ClientHandle {
            slot: 0,
            reach: |scope, _| {
                let (producer, ctx) = scope.split::<Self>();
                (&mut producer.client, ctx)
            },
        };
        if let Some(Scripted(_, call)) = self.calls.front() {
            ctx.start(&CALL, Locals::of(handle).and(call.clone()));
        }
    }
}

impl Node for Producer {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        let Input::Script(script) = input else { return };
        if let Some(scripted) = script.get::<Scripted>() {
            self.calls.push_back(scripted.clone());
            if self.calls.len() == 1 {
                self.start_first(ctx);
            }
        }
    }

    fn crash(&mut self, _: Loss) {
        self.client.replace();
        self.calls.clear();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(&CALL)
            && let Some(Scripted(index, _)) = self.calls.pop_front()
        {
            let thrown =
                finished.locals.find::<Thrown>().copied().unwrap_or(ExceptionClass::RUNTIME.into());
            ctx.notify_checker(&Returned { index, thrown: finished.exception.map(|_| thrown) });
            self.start_first(ctx);
        }
    }

    fn show(&self, view: &mut NodeView, _: &Peek) {
        view.panels.push(client_panel(&self.client));
    }
}

const fn method(name: &'static str) -> Step {
    Step::new(name, |scope| call(scope, scope.var())).then(|scope| {
        if conclude(scope) {
            scope.finish();
        }
    })
}

pub(super) static CALL: Routine = Routine {
    name: "kafka-producer",
    steps: &[
        Step::plain("choose", choose),
        method("kafka-init"),
        method("kafka-begin"),
        method("kafka-send"),
        method("kafka-offsets"),
        method("kafka-commit"),
        method("kafka-abort"),
    ],
};

fn choose(scope: &mut Scope) {
    scope.goto(match scope.var::<Call>().method() {
        ProducerMethod::Init => "kafka-init",
        ProducerMethod::Begin => "kafka-begin",
        ProducerMethod::Send => "kafka-send",
        ProducerMethod::SendOffsets => "kafka-offsets",
        ProducerMethod::Commit => "kafka-commit",
        ProducerMethod::Abort => "kafka-abort",
    });
}
