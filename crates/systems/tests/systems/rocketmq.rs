use std::sync::Arc;

use halfwheel_sim::action::Action;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Blueprint, Ctx, Finished, Input, Locals, Loss, Node, Routine, Step};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::rocketmq::{
    Broker, BrokerConfig, CheckAnswer, Cluster, Consumer, DeliveryKind, DeliveryTime, Event,
    GroupConfig, LocalTransactionState, TagFilter, TopicConfig, TransactionProducer, Version,
};
use halfwheel_systems::{Message, REPLAY, rocketmq};

use crate::support::{
    ARTICLES, App, COMMENTS, LISTENER, POISON, Roles, blueprint, message, run, start_at,
};

/// The search index reads both topics, and the mailer only the comments.
fn config(roles: &Roles) -> BrokerConfig {
    let group = |name, consumers, topics| GroupConfig {
        name,
        consumers,
        members: 1,
        topics,
        retry_topic: "%RETRY%",
        dead_letter_topic: "%DLQ%",
        max_retries: 2,
        threads: 1,
        consume_timeout: 900_000,
        is_orderly: false,
        tags: vec![TagFilter::default()],
    };
    BrokerConfig {
        topics: vec![
            TopicConfig { name: ARTICLES, queues: 1 },
            TopicConfig { name: COMMENTS, queues: 2 },
        ],
        groups: vec![
            group("search", roles.search, vec![ARTICLES, COMMENTS]),
            group("mail", roles.mail, vec![COMMENTS]),
        ],
        ..BrokerConfig::new(Cluster::single(roles.server.first()), Version::V5)
    }
}

fn install(config: BrokerConfig, blueprint: &mut Blueprint) {
    let config = Arc::new(config);
    Broker::install(&config, blueprint);
    for group in &config.groups {
        blueprint.add(group.consumers, Consumer::new(&config, group.consumers.first(), &LISTENER));
    }
}

fn site() -> (Blueprint, Roles) {
    let (mut blueprint, roles) = blueprint::<Event>();
    blueprint.add(roles.site, App);
    install(config(&roles), &mut blueprint);
    (blueprint, roles)
}

static SEND: Routine = Routine {
    name: "send",
    steps: &[Step::plain("send", |scope| {
        match scope.locals().find::<DeliveryTime>().copied() {
            Some(time) => rocketmq::send_later(scope, scope.var(), scope.var(), scope.var(), time),
            None => rocketmq::send(scope, scope.var(), scope.var(), scope.var()),
        };
    })],
};

fn locals(roles: &Roles, topic: &'static str, message: Message) -> Locals {
    Locals::of(Cluster::single(roles.server.first())).and(topic).and(message)
}

fn send(
    blueprint: &mut Blueprint,
    roles: &Roles,
    at: Millis,
    topic: &'static str,
    message: Message,
) {
    start_at(
        blueprint,
        at,
        roles.site.first(),
        message.key.0,
        &SEND,
        locals(roles, topic, message),
    );
}

#[test]
fn each_group_gets_the_topics_that_it_subscribes_to_with_key_tag_and_body() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, 0, ARTICLES, message(7, "on wheels").with_tag("draft"));
    send(&mut blueprint, &roles, 100, COMMENTS, message(8, "first"));
    send(&mut blueprint, &roles, 200, COMMENTS, message(9, "second"));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("search"), ["on wheels", "first", "second"]);
    assert_eq!(journal.bodies("mail"), ["first", "second"]);
    let article = &journal.received[0].message;
    assert_eq!((article.key, article.tag()), (EntityId(7), Some("draft")));
}

#[test]
fn a_group_that_was_down_resumes_from_its_own_offset() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, 0, COMMENTS, message(0, "before"));
    blueprint.stop(roles.mail.first(), 20 * SECOND, Some(40 * SECOND));
    send(&mut blueprint, &roles, 30 * SECOND, COMMENTS, message(1, "meanwhile"));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.arrivals(), [("search", 0), ("mail", 0), ("search", 30), ("mail", 60)]);
    assert_eq!(journal.bodies("mail"), ["before", "meanwhile"]);
}

#[test]
fn a_group_that_crashes_before_its_commit_is_the_only_one_to_get_a_repeat() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, 0, COMMENTS, message(0, "hello"));
    blueprint.stop(roles.mail.first(), SECOND, Some(SECOND));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("search"), ["hello"]);
    assert_eq!(journal.bodies("mail"), ["hello", "hello"]);
    let repeat = Event::Delivered { kind: DeliveryKind::Repeat, retries: 0 };
    assert_eq!(journal.events.iter().filter(|(_, event)| *event == repeat).count(), 1);
}

#[test]
fn retries_dead_letters_and_their_replay_stay_within_the_group_that_failed() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, 0, COMMENTS, message(3, POISON));
    blueprint.script(10 * MINUTE, roles.server.first(), None, Action::new(REPLAY));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("search"), [POISON]);
    assert_eq!(journal.bodies("mail"), [POISON; 6]);
    let key = Some(EntityId(3));
    assert!(journal.events.contains(&(key, Event::DeadLettered { group: "mail", deliveries: 3 })));
    assert!(journal.events.contains(&(key, Event::DeadLetterReplayed { group: "mail" })));
}

#[test]
fn a_replay_sends_on_each_distinct_message_of_a_key_once() {
    let (mut blueprint, roles) = site();
    for (at, body) in [(0, "poison 1"), (100, "poison 2"), (200, "poison 1")] {
        send(&mut blueprint, &roles, at, COMMENTS, message(3, body));
    }
    blueprint.script(10 * MINUTE, roles.server.first(), None, Action::new(REPLAY));
    let mut journal = run::<Event>(blueprint);
    journal.received.retain(|got| got.at / SECOND == 600);
    assert_eq!(journal.bodies("mail"), ["poison 2", "poison 1"]);
}

#[test]
fn a_delayed_message_reaches_every_group_of_its_own_topic_when_its_level_is_due() {
    let (mut blueprint, roles) = site();
    let delayed = locals(&roles, COMMENTS, message(0, "later")).and(DeliveryTime::Level(3));
    start_at(&mut blueprint, 0, roles.site.first(), 0, &SEND, delayed);
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.arrivals(), [("search", 10), ("mail", 10)]);
}

#[derive(Clone, Hash)]
struct TransactionalApp(TransactionProducer);

impl Node for TransactionalApp {
    fn handle(&mut self, input: Input, ctx: &mut Ctx) {
        App.handle(input, ctx);
        self.0.handle(input, ctx);
    }

    fn crash(&mut self, loss: Loss) {
        self.0.crash(loss);
    }

    fn finished(&mut self, finished: &Finished, ctx: &mut Ctx) {
        self.0.finished(finished, ctx);
    }
}

static SEND_HALF_ONLY: Routine = Routine {
    name: "send-half-only",
    steps: &[Step::plain("half", |scope| {
        _ = rocketmq::send_half(scope, scope.var(), scope.var(), scope.var())
    })],
};

/// Commits the messages with even keys, and rolls back the others.
static CHECK: Routine = Routine {
    name: "check",
    steps: &[Step::plain("check", |scope| {
        let is_even = scope.entity().0.is_multiple_of(2);
        let state =
            if is_even { LocalTransactionState::Commit } else { LocalTransactionState::Rollback };
        scope.set(CheckAnswer { state, reason: "parity" });
    })],
};

#[test]
fn half_messages_with_no_end_stay_hidden_until_the_check_back_settles_them() {
    let (mut blueprint, roles) = blueprint::<Event>();
    let mut config = config(&roles);
    config.transactions.producers = vec![roles.site];
    blueprint.add(
        roles.site,
        TransactionalApp(TransactionProducer::new(config.cluster, Version::V5, &CHECK, true, true)),
    );
    install(config, &mut blueprint);
    for (key, body) in [(0, "kept"), (1, "withdrawn")] {
        let half = locals(&roles, ARTICLES, message(key, body));
        start_at(&mut blueprint, 0, roles.site.first(), key, &SEND_HALF_ONLY, half);
    }
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("search"), ["kept"]);
    assert_eq!(journal.bodies("mail"), [""; 0]);
    assert_eq!(journal.received[0].at / SECOND, 30);
    assert!(journal.events.contains(&(Some(EntityId(1)), Event::RolledBack)));
}
