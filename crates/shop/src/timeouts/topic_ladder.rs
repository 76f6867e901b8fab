//! `delay = "topic-ladder"`: Kafka has no delayed messages, so an order climbs down topics with
//! fixed delays.
//!
//! Each topic has a relay, a consumer inside the timeout service. It waits until the record at the
//! head has served that topic's delay, and forwards it to the next topic that fits, or at last to
//! `timeouts`.

use halfwheel_sim::kernel::{Ctx, Finished, Input, Loss, Node, Peek, Routine, Scope, Step};
use halfwheel_sim::scenario::Scenario;
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view::{Body, NodeView, Panel};
use halfwheel_systems::Message;
use halfwheel_systems::kafka::{
    Acks, Consumer, ConsumerConfig, Isolation, Leader, LeaderConfig, PUBLISH, Partition,
    PauseUntil, Payload, ProducerRecord, Subscription,
};

use super::{ON_TIMEOUT, STORE, arm_step, install_service};
use crate::model::{FaultNames, Shop};
use crate::settings::kafka::{
    LADDER_RELAY, LADDER_TOPICS, LadderRelay, MAX_POLL_RECORDS, REPUBLISH_EVERY, SESSION_TIMEOUT,
};
use crate::{OrderPlan, brokers, role, settings};

/// Each topic with its delay.
const RUNGS: [(&str, Millis); 4] = [
    (LADDER_TOPICS[0], 5 * MINUTE),
    (LADDER_TOPICS[1], 30 * SECOND),
    (LADDER_TOPICS[2], 5 * SECOND),
    (LADDER_TOPICS[3], 0),
];
/// What the story says of a write to each topic. The keys differ, so that only hops on one topic
/// fold into a repeat.
const TOLD_AS: [&str; 4] = ["ladder.to-5m", "ladder.to-30s", "ladder.to-5s", "ladder.due"];
const MIN_DELAY: Millis = RUNGS[2].1;

/// The body of a message on the ladder. Times are by wall clocks.
#[derive(Clone, Copy, Hash)]
struct LadderTimes {
    due: i64,
    /// When the message may leave the topic that it is in.
    ready: i64,
}

fn times(scope: &Scope) -> LadderTimes {
    *scope.var::<Message>().body().expect("every message on the ladder has its times")
}

fn subscription(topic: &'static str, scenario: &Scenario) -> Subscription {
    Subscription {
        group: topic,
        topic,
        partitions: 1,
        isolation: Isolation::ReadUncommitted,
        consumers: role::TIMEOUTS,
        max_poll_records: scenario.get(&MAX_POLL_RECORDS),
        session_timeout: scenario.get(&SESSION_TIMEOUT),
        is_static: false,
        dead_letters: brokers::kafka::DEAD_LETTERS,
        is_replayable: false,
        // Faults that name `deliver` and `ack` mean the stock service's.
        deliver_name: "records",
        commit_name: "commit-offsets",
    }
}

#[derive(Clone, Hash)]
struct Consumers(Vec<Consumer>);

pub fn install(shop: &mut Shop) {
    let scenario = shop.scenario;
    let instances = scenario.get(&settings::timeouts::INSTANCES);
    let mut leader = Leader::new(LeaderConfig {
        topics_title: "panel.kafka-ladder",
        names_partitions: false,
        badge: |message| message.body::<LadderTimes>().map(|times| Arg::Instant(times.ready)),
        ..brokers::kafka::leader_config(scenario)
    });
    for (topic, _) in RUNGS {
        leader = leader.coordinating(subscription(topic, scenario), instances);
    }
    brokers::kafka::add_replicated(scenario, &mut shop.blueprint, role::DELAY_STORE, leader)
        .system = "kafka";
    let relay = match scenario.get(&LADDER_RELAY) {
        LadderRelay::Pause => &PAUSING,
        LadderRelay::Sleep => &SLEEPING,
        LadderRelay::Republish => &REPUBLISHING,
    };
    let consumers = RUNGS.map(|(topic, delay)| {
        let listener = if delay > 0 { relay } else { &ON_TIMEOUT };
        Consumer::new(brokers::kafka::consumer_config(
            STORE,
            subscription(topic, scenario),
            listener,
            scenario,
        ))
    });
    install_service(shop, &ARM, |_| Consumers(consumers.to_vec()));
}

impl Node for Consumers {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        for consumer in self.0.iter_mut() {
            consumer.handle(input, ctx);
        }
    }

    fn crash(&mut self, loss: Loss) {
        for consumer in self.0.iter_mut() {
            consumer.crash(loss);
        }
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        for consumer in self.0.iter_mut() {
            consumer.finished(finished, ctx);
        }
    }

    fn next_work_at(&self, job: &'static str, peek: &Peek) -> Option<Millis> {
        self.0.iter().filter_map(|consumer| consumer.next_work_at(job, peek)).min()
    }

    fn show(&self, view: &mut NodeView, peek: &Peek) {
        let Some(store) = peek.node::<Leader>(STORE).filter(|_| peek.me.instance == 0) else {
            return;
        };
        let writes = RUNGS.iter().map(|(topic, _)| {
            store.log(&subscription(topic, peek.scenario()).partition(0)).high_watermark()
        });
        let figures = vec![("figure.ladder-writes", writes.sum::<u32>().into())];
        view.panels.push(Panel::stored("panel.ladder-traffic", "", Body::Figures(figures)));
    }
}

fn publish(scope: &mut Scope, topic: &'static str, message: Message, label: &'static str) {
    let partition =
        Partition { name: subscription(topic, scope.scenario()).partition(0), leader: STORE };
    scope.set(ProducerRecord {
        name: "forward",
        label,
        partition,
        payload: Payload::Message(message),
        acks: Acks::All,
    });
    scope.run(&PUBLISH);
}

/// What remains is rounded up to the shortest delay first, or 4:59.99 would take fifteen more hops
/// instead of one.
fn send_down(scope: &mut Scope, due: i64) {
    let remaining = ((due - scope.wall()).max(0) as Millis).next_multiple_of(MIN_DELAY);
    let rung =
        RUNGS.iter().position(|(_, delay)| *delay <= remaining).expect("the last has no delay");
    let (topic, delay) = RUNGS[rung];
    let times = LadderTimes { due, ready: scope.wall() + delay as i64 };
    publish(scope, topic, Message::new(scope.entity()).with_body(times), TOLD_AS[rung]);
}

/// How long the current record has yet to stay, if at all.
fn wait_left(scope: &Scope) -> Option<Millis> {
    (times(scope).ready - scope.wall()).try_into().ok().filter(|left| *left > 0)
}

pub(super) static ARM: Routine = Routine {
    name: "arm-ladder",
    steps: &[arm_step(|scope| send_down(scope, scope.var::<OrderPlan>().due as i64))],
};

const FORWARD: Step = Step::new("ladder-forward", |scope| send_down(scope, times(scope).due));

static PAUSING: Routine = Routine {
    name: "ladder-pause",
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

static SLEEPING: Routine = Routine {
    name: "ladder-sleep",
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

static REPUBLISHING: Routine = Routine {
    name: "ladder-republish",
    steps: &[
        Step::plain("wait", |scope| match wait_left(scope) {
            Some(_) => scope.sleep(scope.get(&REPUBLISH_EVERY)),
            None => scope.goto("ladder-forward"),
        }),
        Step::plain("republish", |scope| {
            publish(
                scope,
                scope.var::<ConsumerConfig>().subscription.topic,
                scope.var(),
                "ladder.republishes",
            );
        })
        .then(|scope| scope.finish()),
        FORWARD,
    ],
};

pub static NAMES: FaultNames = FaultNames {
    routines: &[
        (role::TIMEOUTS, &ARM),
        (role::TIMEOUTS, &PAUSING),
        (role::TIMEOUTS, &SLEEPING),
        (role::TIMEOUTS, &REPUBLISHING),
    ],
    ..FaultNames::NONE
};
