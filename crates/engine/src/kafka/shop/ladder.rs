//! `delay = "topic-ladder"`: Kafka has no delayed messages, so an order climbs down topics with fixed delays.
//!
//! Each topic has a relay, a consumer inside the timeout service. It waits until the record at the head has
//! served that topic's delay, and forwards it to the next topic that fits, or at last to `timeouts`.

use super::broker::leader_of;
use crate::cast::{NodeId, Role};
use crate::kafka::consumer::{Config, Consumer, PauseUntil, USUAL_RETRIES};
use crate::kafka::fetch::Isolation;
use crate::kafka::group::Subscription;
use crate::kafka::leader::Leader;
use crate::kafka::publish::{Outbound, PUBLISH};
use crate::kafka::settings::{LADDER_RELAY, REPUBLISH_EVERY, Relay};
use crate::kafka::wire::{Partition, Payload, Timeout};
use crate::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Routine, Scope, Step};
use crate::shop::orders::Plan;
use crate::shop::{Shop, timeouts};
use crate::time::{MINUTE, Millis, SECOND};
use crate::trace::Arg;
use crate::view::{Body, NodeView, Panel};

const STORE: NodeId = Role::DelayStore.first();

/// From the longest delay to none. Each is also the name of the group that reads it.
const RUNGS: [(&str, Millis); 4] =
    [("delay-5m", 5 * MINUTE), ("delay-30s", 30 * SECOND), ("delay-5s", 5 * SECOND), ("timeouts", 0)];
/// What the story says of a write to each. They differ, so that only hops on one topic fold into a repeat.
const TOLD_AS: [&str; 4] = ["ladder.to-5m", "ladder.to-30s", "ladder.to-5s", "ladder.due"];
const SHORTEST: Millis = RUNGS[2].1;

fn subscription(topic: &'static str) -> Subscription {
    Subscription {
        group: topic,
        topic,
        partitions: 1,
        isolation: Isolation::ReadUncommitted,
        consumers: Role::Timeouts,
    }
}

#[derive(Clone, Hash)]
struct Consumers(Vec<Consumer>);

pub fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let instances = scenario.get(&timeouts::settings::INSTANCES);
    let leader = leader_of(&RUNGS.map(|(topic, _)| subscription(topic)), instances, scenario);
    shop.blueprint.add(Role::DelayStore, leader).system = "kafka";
    let relay = match scenario.get(&LADDER_RELAY) {
        Relay::Pause => &PAUSING,
        Relay::Sleep => &SLEEPING,
        Relay::Republish => &REPUBLISHING,
    };
    let consumers = RUNGS.map(|(topic, delay)| {
        let (subscription, listener) =
            (subscription(topic), if delay > 0 { relay } else { timeouts::handler(scenario) });
        Consumer::new(Config { broker: STORE, subscription, listener, retries: USUAL_RETRIES, auto_commit: false })
    });
    timeouts::install_service(shop, &ARM, |_| Consumers(consumers.to_vec()));
}

impl Node for Consumers {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        self.0.iter_mut().for_each(|consumer| consumer.handle(input, ctx));
    }

    fn crash(&mut self, loss: Loss) {
        self.0.iter_mut().for_each(|consumer| consumer.crash(loss));
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.0.iter_mut().for_each(|consumer| consumer.finished(finished, ctx));
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        self.0.iter().filter_map(|consumer| consumer.next_work_at(job, peek)).min()
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let Some(store) = peek.node::<Leader>(STORE).filter(|_| peek.me.instance == 0) else { return };
        let writes = RUNGS.iter().map(|(topic, _)| store.log(&subscription(topic).partition(0)).high_watermark());
        let figures = vec![("figure.ladder-writes", writes.sum::<u32>().into())];
        view.panels.push(Panel::stored("panel.ladder-traffic", "", Body::Figures(figures)));
    }
}

fn publish(scope: &mut Scope, topic: &'static str, timeout: Timeout, key: &'static str) {
    let partition = Partition { name: subscription(topic).partition(0), leader: STORE };
    scope.set(Outbound { name: "forward", key: Some(key), partition, payload: Payload::Timeout(timeout) });
    scope.run(&PUBLISH);
}

/// What remains is rounded up to the shortest delay first, or 4:59.99 would take fifteen more hops instead of one.
fn send_down(scope: &mut Scope, due: i64) {
    let remaining = ((due - scope.wall()).max(0) as Millis).next_multiple_of(SHORTEST);
    let rung = RUNGS.iter().position(|(_, delay)| *delay <= remaining).expect("the last has no delay");
    let (topic, delay) = RUNGS[rung];
    let timeout = Timeout { order: scope.order(), due, ready: scope.wall() + delay as i64 };
    publish(scope, topic, timeout, TOLD_AS[rung]);
}

/// How long the record in hand has yet to stay, if at all.
fn wait_left(scope: &Scope) -> Option<Millis> {
    (scope.var::<Timeout>().ready - scope.wall()).try_into().ok().filter(|left| *left > 0)
}

pub static ARM: Routine = Routine {
    name: "arm-ladder",
    role: Role::Timeouts,
    steps: &[timeouts::arm_step(|scope| send_down(scope, scope.var::<Plan>().due as i64))],
};

const FORWARD: Step = Step::new("ladder-forward", |scope| send_down(scope, scope.var::<Timeout>().due));

pub static PAUSING: Routine = Routine {
    name: "ladder-pause",
    role: Role::Timeouts,
    steps: &[
        Step::plain("wait", |scope| {
            if let Some(left) = wait_left(scope) {
                scope.tell("ladder.pauses").with("left", Arg::duration(left));
                scope.set(PauseUntil(scope.now() + left));
                scope.finish();
            }
        }),
        FORWARD,
    ],
};

pub static SLEEPING: Routine = Routine {
    name: "ladder-sleep",
    role: Role::Timeouts,
    steps: &[
        Step::plain("wait", |scope| {
            if let Some(left) = wait_left(scope) {
                scope.tell("ladder.sleeps").with("left", Arg::duration(left));
                scope.sleep(left);
            }
        }),
        FORWARD,
    ],
};

pub static REPUBLISHING: Routine = Routine {
    name: "ladder-republish",
    role: Role::Timeouts,
    steps: &[
        Step::plain("wait", |scope| match wait_left(scope) {
            Some(_) => scope.sleep(scope.get(&REPUBLISH_EVERY)),
            None => scope.goto("ladder-forward"),
        }),
        Step::plain("republish", |scope| {
            publish(scope, scope.var::<Config>().subscription.topic, scope.var(), "ladder.republishes");
        })
        .then(|scope| scope.finish()),
        FORWARD,
    ],
};
