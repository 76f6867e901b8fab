//! An instance of the timeout service: it takes orders from the feed, and leaves the waiting to a
//! mechanism.

use std::hash::{Hash, Hasher};

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::collections::Log;
use halfwheel_sim::kernel::{
    Ctx, Finished, Input, Locals, Loss, Node, Peek, Routine, Scope, Step, Unkeyed,
};
use halfwheel_sim::key::KeyWriter;
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, NodeView, Panel, TableRow, Tone};
use halfwheel_systems::Message;

use super::release::Sender;
use crate::model::Shop;
use crate::model::feed::FeedMessage;
use crate::settings::timeouts::INSTANCES;
use crate::{OrderPlan, role};

/// A mechanism's side of an instance: a wheel, a poller or a broker's consumer.
trait Mechanism: Node {
    fn copy(&self) -> Box<dyn Mechanism>;
}

impl<N: Node + Clone> Mechanism for N {
    fn copy(&self) -> Box<dyn Mechanism> {
        Box::new(self.clone())
    }
}

/// A timer that fired. Its instants are in simulated time, not by a node's wall clock.
#[derive(Clone, Copy, Hash)]
pub(super) struct Firing {
    pub order: EntityId,
    pub due: Millis,
    pub at: Millis,
}

impl Firing {
    pub fn lateness(self) -> i64 {
        self.at as i64 - self.due as i64
    }
}

pub(super) struct TimeoutService {
    arm: &'static Routine,
    mechanism: Box<dyn Mechanism>,
    releases: Sender,
    /// The firings so far, for display. The service never reads them, so a crash leaves them.
    pub firings: Unkeyed<Log<Firing>>,
}

impl Clone for TimeoutService {
    fn clone(&self) -> Self {
        Self {
            arm: self.arm,
            mechanism: (*self.mechanism).copy(),
            releases: self.releases.clone(),
            firings: self.firings.clone(),
        }
    }
}

impl Hash for TimeoutService {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut key = KeyWriter::default();
        (*self.mechanism).add_to_key(&mut key);
        hasher.write_u128(key.take_key());
        self.releases.hash(hasher);
    }
}

/// Adds every instance. `arm` is started for each order, with its [`OrderPlan`] and a [`Message`]
/// as locals, and has an [`arm_step`]. The mechanism gets every other input, and runs
/// [`super::ON_TIMEOUT`] for each timer that fires.
pub fn install_service<N: Node + Clone>(
    shop: &mut Shop,
    arm: &'static Routine,
    mechanism: impl Fn(NodeId) -> N,
) {
    for instance in 0..shop.scenario.get(&INSTANCES) {
        let service = TimeoutService {
            arm,
            mechanism: Box::new(mechanism(role::TIMEOUTS.instance(instance as u8))),
            releases: Sender::default(),
            firings: Unkeyed::default(),
        };
        shop.blueprint.add(role::TIMEOUTS, service);
    }
}

pub(super) fn release_sender<'s>(scope: &'s mut Scope) -> &'s mut Sender {
    &mut scope.node::<TimeoutService>().releases
}

/// The step `arm-timer`. If it is given another `then`, that must call [`armed`].
pub const fn arm_step(act: fn(&mut Scope)) -> Step {
    Step::new("arm-timer", act).then(armed)
}

/// Stops the feed from repeating the order.
pub fn armed(scope: &mut Scope) {
    FeedMessage::Armed.send(scope);
}

/// In an arming routine: the time until the order is due, which may be negative. It comes with the
/// order, so a mechanism that takes a relative delay owes nothing to this instance's clock.
pub fn remaining(scope: &Scope) -> i64 {
    scope.var::<OrderPlan>().due as i64 - scope.now() as i64
}

impl Node for TimeoutService {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        match input {
            Input::Message(message) if message.get::<FeedMessage>().is_some() => {
                let order = message.entity().expect("the feed brings an order");
                let plan = OrderPlan::within(order, ctx);
                ctx.expect_until(plan.due);
                ctx.start(self.arm, Locals::of(plan).and(Message::new(order)));
            }
            Input::Start => {
                FeedMessage::Listening.send(ctx);
                self.mechanism.handle(input, ctx);
            }
            _ => self.mechanism.handle(input, ctx),
        }
        self.releases.handle(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.mechanism.crash(loss);
        self.releases = Sender::default();
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        if finished.is(self.arm) && finished.exception.is_some() {
            FeedMessage::Failed.send(ctx);
        }
        self.mechanism.finished(finished, ctx);
        self.releases.finished(finished);
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        if Sender::owns(job) {
            self.releases.next_work_at(peek)
        } else {
            self.mechanism.next_work_at(job, peek)
        }
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        self.mechanism.show(view, peek);
        let columns = &["column.order", "column.due", "column.fired", "column.late"];
        let body = Body::table(columns, 0..self.firings.end(), |index| {
            let firing = *self.firings.get(index).expect("the index is inside the log");
            let Firing { order, due, at } = firing;
            let values = vec![
                order.into(),
                Arg::instant(due),
                Arg::instant(at),
                Arg::Duration(firing.lateness()),
            ];
            TableRow {
                entity: Some(order),
                values,
                tone: if at < due { Tone::Alert } else { Tone::Solid },
                action: None,
            }
        });
        if !self.firings.is_empty() {
            view.panels.push(Panel::stored("panel.firings", "", body));
        }
    }

    fn inner(&mut self) -> Option<&mut dyn Node> {
        Some(&mut *self.mechanism)
    }
}
