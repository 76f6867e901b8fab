//! The listener container: it hands one record to the listener, and handles a failure as Spring
//! Kafka's `DefaultErrorHandler` does, by retrying in place and then sending to a dead-letter
//! topic.

use halfwheel_sim::kernel::{Routine, Scope, Step};

use super::consumer::{ConsumerRecord, restart_poll_timer};
use super::{ConsumerConfig, DEAD_LETTER, Event, PUBLISH, Partition, ProducerRecord};

/// How often the listener has failed on this record.
#[derive(Clone, Copy, Hash)]
struct Failures(u32);

pub(super) static LISTEN: Routine = Routine {
    name: "kafka-listen",
    steps: &[
        Step::plain("listen", |scope| scope.run(scope.var::<ConsumerConfig>().listener))
            .then(|scope| scope.finish())
            .catch("retry"),
        Step::plain("retry", retry).then(|scope| {
            if scope.var::<Failures>().0 <= scope.var::<ConsumerConfig>().retries {
                scope.goto("listen");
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
        // Fetching it again takes a round trip, and some time even with no latency, or an endless
        // retry would stop the clock.
        scope.sleep((config.retry_interval + 2 * scope.latency()).max(1));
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
    scope.set(ProducerRecord { name: DEAD_LETTER, label: DEAD_LETTER, partition, payload });
    scope.run(&PUBLISH);
}
