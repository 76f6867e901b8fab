//! Consumer groups.

use halfwheel_sim::cast::{EntityId, Role};
use halfwheel_sim::kernel::{Blueprint, Locals};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::kafka::{
    Consumer, ConsumerConfig, Event, Isolation, Leader, LeaderConfig, PUBLISH, Partition, Payload,
    ProducerRecord, Subscription,
};
use halfwheel_systems::{Message, kafka};

use crate::support::{
    ARTICLES, App, COMMENTS, LISTENER, POISON, Roles, blueprint, message, run, start_at,
};

fn subscription(group: &'static str, consumers: Role, topic: &'static str) -> Subscription {
    Subscription {
        group,
        topic,
        partitions: 2,
        isolation: Isolation::ReadUncommitted,
        consumers,
        max_poll_records: 500,
        session_timeout: 45_000,
        is_static: false,
        dead_letters: group,
        is_replayable: true,
        deliver_name: "deliver",
        commit_name: "ack",
    }
}

/// The search index and the mailer read the comments, and an archive reads the articles.
fn site() -> (Blueprint, Roles) {
    let (mut blueprint, roles) = blueprint::<Event>();
    let archive = blueprint.cast.declare_role("archive");
    let broker = roles.server.first();
    let mut leader = Leader::new(LeaderConfig::new(&kafka::V2, broker));
    for subscription in [
        subscription("search", roles.search, COMMENTS),
        subscription("mail", roles.mail, COMMENTS),
        subscription("archive", archive, ARTICLES),
    ] {
        leader = leader.coordinating(subscription, 1);
        let config = ConsumerConfig {
            broker,
            subscription,
            listener: &LISTENER,
            retries: 2,
            retry_interval: 0,
            max_poll_interval: 5 * MINUTE,
            commit_mode: kafka::CommitMode::AfterBatch,
            has_dead_letter_topic: true,
        };
        blueprint.add(subscription.consumers, Consumer::new(config));
    }
    blueprint.add(roles.server, leader);
    blueprint.add(roles.site, App);
    (blueprint, roles)
}

fn send(
    blueprint: &mut Blueprint,
    roles: &Roles,
    at: Millis,
    topic: &'static str,
    message: Message,
) {
    let key = message.key;
    let name = subscription("", roles.site, topic).partition_for(key);
    let partition = Partition { name, leader: roles.server.first() };
    let record = ProducerRecord {
        name: "send",
        label: "test",
        partition,
        payload: Payload::Message(message),
        acks: kafka::Acks::All,
    };
    start_at(blueprint, at, roles.site.first(), key.0, &PUBLISH, Locals::of(record));
}

#[test]
fn groups_on_one_topic_each_get_every_record_and_no_other_topics() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, SECOND, ARTICLES, message(0, "on wheels").with_tag("draft"));
    send(&mut blueprint, &roles, 2 * SECOND, COMMENTS, message(1, "first"));
    send(&mut blueprint, &roles, 3 * SECOND, COMMENTS, message(2, "second"));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("archive"), ["on wheels"]);
    assert_eq!(journal.bodies("search"), ["first", "second"]);
    assert_eq!(journal.bodies("mail"), ["first", "second"]);
    assert_eq!(journal.received[0].message.tag(), Some("draft"));
}

#[test]
fn a_group_that_was_down_resumes_from_its_own_offset() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, SECOND, COMMENTS, message(0, "before"));
    blueprint.stop(roles.mail.first(), 20 * SECOND, Some(2 * MINUTE));
    send(&mut blueprint, &roles, 30 * SECOND, COMMENTS, message(0, "meanwhile"));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.arrivals(), [("search", 1), ("mail", 1), ("search", 30), ("mail", 143)]);
    assert_eq!(journal.bodies("mail"), ["before", "meanwhile"]);
}

#[test]
fn only_the_group_that_fails_retries_and_dead_letters() {
    let (mut blueprint, roles) = site();
    send(&mut blueprint, &roles, SECOND, COMMENTS, message(5, POISON));
    let journal = run::<Event>(blueprint);
    assert_eq!(journal.bodies("search"), [POISON]);
    assert_eq!(journal.bodies("mail"), [POISON; 3]);
    let parked = journal.events.iter().filter_map(|(key, event)| match event {
        Event::DeadLettered { group } => Some((*key, *group)),
        _ => None,
    });
    assert_eq!(parked.collect::<Vec<_>>(), [(Some(EntityId(5)), "mail")]);
}
