//! The listener container: it hands one record to the listener, and handles a failure as Spring
//! Kafka's `DefaultErrorHandler` does, by retrying in place and then skipping the record or sending it to
//! a dead-letter topic.

use halfwheel_sim::kernel::{Routine, Scope, Step};
use halfwheel_sim::time::Millis;

use super::consumer::{CommitMode, ConsumerRecord, Failed, restart_poll_timer};
use super::wire::Acks;
use super::{ConsumerConfig, DEAD_LETTER, Event, PUBLISH, Partition, ProducerRecord};

/// `fetch.max.wait.ms`. The next fetch is already waiting at the broker when a record fails, and the one
/// that brings the record again goes out only once that has returned.
const FETCH_WAIT: Millis = 500;

/// When the listener was last given the record.
#[derive(Clone, Copy, Hash)]
struct Fetched(Millis);

/// How often the listener has failed on this record.
#[derive(Clone, Copy, Hash)]
struct Failures(u32);

pub(super) static LISTEN: Routine = Routine {
    name: "kafka-listen",
    steps: &[
        Step::plain("listen", |scope| {
            scope.set(Fetched(scope.now()));
            scope.run(scope.var::<ConsumerConfig>().listener);
        })
        .then(|scope| scope.finish())
        .catch("retry"),
        Step::plain("retry", retry).then(|scope| {
            let ConsumerConfig { retries, has_dead_letter_topic, .. } = scope.var();
            if scope.var::<Failures>().0 <= retries {
                scope.goto("listen");
            } else if !has_dead_letter_topic {
                scope.emit(&Event::RecordSkipped { tries: retries + 1 });
                scope.finish();
            }
        }),
        Step::plain("dead-letter", publish_dead_letter)
            .then(report_dead_letter)
            .catch("start-over"),
        Step::plain("start-over", |scope| scope.set(Failures(0)))
            .then(|scope| scope.goto("listen")),
    ],
};

/// The handler seeks back and polls the record again, so everything behind it waits, but the poll
/// timer starts afresh.
fn retry(scope: &mut Scope) {
    scope.hang_up();
    let config = scope.var::<ConsumerConfig>();
    let failures = scope.locals().find().map_or(1, |Failures(before)| before + 1);
    scope.set(Failures(failures));
    if failures <= config.retries {
        let exception = scope.caught();
        scope.emit(&Event::RetriedInPlace { nth: failures, exception });
        restart_poll_timer(&config, scope);
        if failures == 1 && config.commit_mode == CommitMode::AfterBatch {
            let failed = Failed(config.subscription.group, scope.var());
            scope.after(0, failed);
        }
        let fetch_returns_in = (scope.var::<Fetched>().0 + FETCH_WAIT).saturating_sub(scope.now());
        // An endless retry that took no time would stop the clock.
        scope.sleep((config.retry_interval + 2 * scope.latency()).max(fetch_returns_in).max(1));
    }
}

fn report_dead_letter(scope: &mut Scope) {
    let group = scope.var::<ConsumerConfig>().subscription.group;
    scope.notify_checker(&Event::DeadLettered { group });
    scope.finish();
}

fn publish_dead_letter(scope: &mut Scope) {
    let config: ConsumerConfig = scope.var();
    let partition =
        Partition { name: config.subscription.dead_letters.into(), leader: config.broker };
    let payload = scope.var::<ConsumerRecord>().payload;
    scope.set(ProducerRecord {
        name: DEAD_LETTER,
        label: DEAD_LETTER,
        partition,
        payload,
        acks: Acks::All,
    });
    scope.run(&PUBLISH);
}
