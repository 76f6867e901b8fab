//! An instance of the timeout service: it takes orders from the feed, and leaves the waiting to a mechanism.

use std::hash::{Hash, Hasher};

use super::settings::INSTANCES;
use crate::cast::{OrderId, Role};
use crate::collections::Log;
use crate::kernel::{Ctx, Finished, Input, KeyWriter, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed};
use crate::shop::Shop;
use crate::shop::brokers::Letter;
use crate::shop::feed::News;
use crate::shop::orders::Plan;
use crate::shop::release::Sender;
use crate::time::Millis;
use crate::trace::Arg;
use crate::view::{Body, NodeView, Panel, Row, Tone};

/// A mechanism's side of an instance: a wheel, a poller or a broker's consumer.
trait Waiter: Node {
    fn copy(&self) -> Box<dyn Waiter>;
}

impl<N: Node + Clone> Waiter for N {
    fn copy(&self) -> Box<dyn Waiter> {
        Box::new(self.clone())
    }
}

/// In true time.
#[derive(Clone, Copy, Hash)]
pub(super) struct Firing {
    pub order: OrderId,
    pub due: Millis,
    pub at: Millis,
}

impl Firing {
    pub fn lateness(self) -> i64 {
        self.at as i64 - self.due as i64
    }
}

pub(super) struct Service {
    arm: &'static Routine,
    waiter: Box<dyn Waiter>,
    releases: Sender,
    /// For the reader. The service never looks at it, so a crash leaves it.
    pub firings: Unkeyed<Log<Firing>>,
}

impl Clone for Service {
    fn clone(&self) -> Self {
        Self {
            arm: self.arm,
            waiter: (*self.waiter).copy(),
            releases: self.releases.clone(),
            firings: self.firings.clone(),
        }
    }
}

impl Hash for Service {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut key = KeyWriter::default();
        (*self.waiter).add_to_key(&mut key);
        hasher.write_u128(key.take_key());
        self.releases.hash(hasher);
    }
}

/// Adds every instance. `arm` is started for each order, with its [`Plan`] and a [`Letter`] as locals,
/// and has an [`arm_step`]. The waiter gets every other input, and runs [`super::handler`] for each timer that fires.
pub fn install_service<N: Node + Clone>(shop: &mut Shop, arm: &'static Routine, waiter: impl Fn(u32) -> N) {
    for instance in 0..shop.scenario.get(&INSTANCES) {
        let service = Service {
            arm,
            waiter: Box::new(waiter(instance)),
            releases: Sender::default(),
            firings: Unkeyed::default(),
        };
        shop.blueprint.add(Role::Timeouts, service);
    }
}

pub(in crate::shop) fn release_sender<'s>(scope: &'s mut Scope) -> &'s mut Sender {
    &mut scope.node::<Service>().releases
}

/// The step `arm-timer`. If it is given another `then`, that must call [`armed`].
pub const fn arm_step(act: fn(&mut Scope)) -> Step {
    Step::new("arm-timer", act).then(armed)
}

/// Stops the feed from repeating the order.
pub fn armed(scope: &mut Scope) {
    News::Armed.send(scope);
}

/// In an arming routine: the time until the order is due, which may be negative. It comes with the
/// order, so a mechanism that takes a relative delay owes nothing to this instance's clock.
pub fn remaining(scope: &Scope) -> i64 {
    scope.var::<Plan>().due as i64 - scope.now() as i64
}

impl Node for Service {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Message(message) if message.get::<News>().is_some() => {
                let order = message.order().expect("the feed brings an order");
                let plan = Plan::within(order, ctx);
                ctx.expect_until(plan.due);
                ctx.start(self.arm, Locals::of(plan).and(Letter { order, id: 0 }));
            }
            Input::Start => {
                News::Listening.send(ctx);
                self.waiter.handle(input, ctx);
            }
            _ => self.waiter.handle(input, ctx),
        }
        self.releases.handle(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.waiter.crash(loss);
        self.releases = Sender::default();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(self.arm) && finished.exception.is_some() {
            News::Failed.send(ctx);
        }
        self.waiter.finished(finished, ctx);
        self.releases.finished(finished);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if Sender::owns(job) { self.releases.next_work_at(peek) } else { self.waiter.next_work_at(job, peek) }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.waiter.show(view, peek);
        let columns = &["column.order", "column.due", "column.fired", "column.late"];
        let body = Body::table(columns, 0..self.firings.end(), |index| {
            let firing = *self.firings.get(index).expect("the index is inside the log");
            let Firing { order, due, at } = firing;
            let values = vec![order.into(), Arg::instant(due), Arg::instant(at), Arg::Duration(firing.lateness())];
            Row { order: Some(order), values, tone: if at < due { Tone::Alert } else { Tone::Solid }, action: None }
        });
        if !self.firings.is_empty() {
            view.panels.push(Panel::stored("panel.firings", "", body));
        }
    }

    fn inner(&mut self) -> Option<&mut dyn Node> {
        Some(&mut *self.waiter)
    }
}
