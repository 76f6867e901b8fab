//! RabbitMQ's queues and Pulsar's subscriptions.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{Blueprint, Locals, Routine, Step};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::pulsar::{Tracker, TrackerConfig};
use halfwheel_systems::queue::{
    Binding, Broker, Consumer, DelayStore, Delaying, Destination, Event, QueueConfig,
};
use halfwheel_systems::rabbitmq::{DelayedExchange, TtlConfig, TtlQueues};
use halfwheel_systems::{Message, pulsar, queue, rabbitmq};

use crate::support::{
    ARTICLES, App, COMMENTS, Journal, LISTENER, POISON, Roles, blueprint, message, run, start_at,
};

type Product = fn(Binding) -> QueueConfig;

const PRODUCTS: [Product; 2] = [rabbitmq::quorum_queue, pulsar::shared_subscription];

/// The search index reads both topics, and the mailer only the comments.
fn queues(product: Product, roles: &Roles) -> [QueueConfig; 2] {
    let queue = |group, consumers, topics| {
        let broker = roles.server.first();
        let binding = Binding {
            broker,
            topics,
            queue: group,
            dead_letter_queue: "dlq",
            group,
            consumers,
            members: 1,
            threads: 1,
        };
        QueueConfig { max_retries: Some(2), ..product(binding) }
    };
    [queue("search", roles.search, &[ARTICLES, COMMENTS]), queue("mail", roles.mail, &[COMMENTS])]
}

fn site(product: Product) -> (Blueprint, Roles) {
    let (mut blueprint, roles) = blueprint::<Event>();
    let queues = queues(product, &roles);
    blueprint.add(roles.site, App);
    blueprint.add(roles.server, Broker::new(&queues));
    for config in queues {
        blueprint.add(config.binding.consumers, Consumer::new(config, 0, &LISTENER));
    }
    (blueprint, roles)
}

static CALL: Routine = Routine {
    name: "call",
    steps: &[Step::plain("call", |scope| _ = scope.call(scope.var(), Some(SECOND)))],
};

fn send(
    blueprint: &mut Blueprint,
    roles: &Roles,
    at: Millis,
    topic: &'static str,
    message: Message,
) {
    let key = message.key.0;
    let request =
        queue::publish(Destination { broker: roles.server.first(), topic }, message, true);
    start_at(blueprint, at, roles.site.first(), key, &CALL, Locals::of(request));
}

#[test]
fn a_message_is_copied_to_each_queue_that_is_bound_to_its_topic() {
    for product in PRODUCTS {
        let (mut blueprint, roles) = site(product);
        send(&mut blueprint, &roles, 0, ARTICLES, message(0, "on wheels").with_tag("draft"));
        send(&mut blueprint, &roles, 100, COMMENTS, message(1, "first"));
        let journal = run::<Event>(blueprint);
        assert_eq!(journal.bodies("search"), ["on wheels", "first"]);
        assert_eq!(journal.bodies("mail"), ["first"]);
        assert_eq!(journal.received[0].message.tag(), Some("draft"));
    }
}

#[test]
fn one_queues_ack_does_not_settle_anothers_copy_when_the_broker_restarts() {
    for product in PRODUCTS {
        let (mut blueprint, roles) = site(product);
        blueprint.stop(roles.mail.first(), SECOND, Some(MINUTE));
        send(&mut blueprint, &roles, 2 * SECOND, COMMENTS, message(0, "first"));
        blueprint.stop(roles.server.first(), 5 * SECOND, Some(SECOND));
        let journal = run::<Event>(blueprint);
        assert_eq!(journal.bodies("search"), ["first"]);
        assert_eq!(journal.bodies("mail"), ["first"]);
    }
}

#[test]
fn only_the_queue_whose_consumer_fails_redelivers_and_dead_letters() {
    for product in PRODUCTS {
        let (mut blueprint, roles) = site(product);
        send(&mut blueprint, &roles, 0, COMMENTS, message(4, POISON));
        let journal = run::<Event>(blueprint);
        assert_eq!(journal.bodies("search"), [POISON]);
        assert_eq!(journal.bodies("mail"), [POISON; 3]);
        let last = journal.events.last();
        assert!(matches!(
            last,
            Some((Some(EntityId(4)), Event::DeadLettered { group: "mail", deliveries: 3, .. }))
        ));
    }
}

/// Sends an article to wait 30 s, and then a comment to wait 10 s.
fn delay_two<S: DelayStore>(store: S, product: Product) -> Journal<Event> {
    let (mut blueprint, roles) = blueprint::<Event>();
    let queues = queues(product, &roles);
    blueprint.add(roles.site, App);
    blueprint.add(roles.server, Delaying::new(store, &queues));
    for config in queues {
        let consumer =
            Consumer::new(config, 0, &LISTENER).finding_broker_by(Delaying::<S>::find_broker);
        blueprint.add(config.binding.consumers, consumer);
    }
    for (key, topic, millis) in [(0, ARTICLES, 30_000), (1, COMMENTS, 10_000)] {
        let to = Destination { broker: roles.server.first(), topic };
        let request = queue::publish_later(to, message(key, topic), millis);
        start_at(&mut blueprint, 0, roles.site.first(), key, &CALL, Locals::of(request));
    }
    run(blueprint)
}

#[test]
fn a_short_delay_overtakes_a_long_one_except_in_a_single_ttl_queue() {
    let on_time = [("search", 10), ("mail", 10), ("search", 30)];
    assert_eq!(delay_two(DelayedExchange::default(), rabbitmq::quorum_queue).arrivals(), on_time);
    let tracker =
        Tracker::new(TrackerConfig { tick: SECOND, is_strict: true, is_exclusive: false });
    let next_tick = on_time.map(|(reader, second)| (reader, second + 1));
    assert_eq!(delay_two(tracker, pulsar::shared_subscription).arrivals(), next_tick);

    let one_queue =
        TtlQueues::new(TtlConfig { has_queue_per_delay: false, has_quorum_target: false });
    let blocked = delay_two(one_queue, rabbitmq::classic_queue);
    assert_eq!(blocked.arrivals(), [("search", 30), ("search", 30), ("mail", 30)]);
}
