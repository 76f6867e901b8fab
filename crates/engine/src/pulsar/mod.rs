//! Pulsar with a shared subscription: acks, negative acks, redelivery and a dead-letter topic.
//!
//! One node stands for the broker and its bookies, which sync their journal before a send is answered.

pub mod tracker;

use crate::acked::{self, Rules, Words};
use crate::cast::Role;
use crate::kernel::{Exception, Routine, Step};
use crate::scenario::{Part, Scenario, Setting};
use crate::shop::brokers::Group;
use crate::shop::settings::{BROKER, Broker, uses_broker};
use crate::time::{MINUTE, Millis, SECOND};

/// `sendTimeout`
pub const SEND_TIMEOUT: Millis = 30 * SECOND;
const USUAL_NACK_DELAY: Millis = MINUTE;
const USUAL_RECEIVER_QUEUE: u32 = 1_000;

/// These settings are those of the stock service's subscription.
fn is_used(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER) == Broker::Pulsar
}

pub static NACK_DELAY: Setting<Millis> =
    Setting::period("pulsar.nack_delay").or(USUAL_NACK_DELAY).real("negativeAckRedeliveryDelay").when(is_used);
pub static RECEIVER_QUEUE: Setting<u32> = Setting::number("pulsar.receiver_queue", 1, 100_000)
    .or(USUAL_RECEIVER_QUEUE as u64)
    .real("receiverQueueSize")
    .when(is_used);

pub static PART: Part = Part { settings: &[&NACK_DELAY.spec, &RECEIVER_QUEUE.spec], routines: &[&SEND], ..Part::EMPTY };

static WORDS: Words = Words {
    system: "pulsar",
    queues: [("orders", "orders-stock-DLQ"), ("timeouts", "timeouts-timeouts-DLQ")],
    failed: "pulsar.negative-ack",
    dead_letter: "pulsar.dead-letter",
};

/// There is no `DeadLetterPolicy` unless the application sets one, so by default a message is retried for ever.
pub fn rules(scenario: &Scenario, group: Group) -> Rules {
    let is_stock = group.consumers == Role::Stock;
    Rules {
        group,
        words: &WORDS,
        window: if is_stock { scenario.get(&RECEIVER_QUEUE) } else { USUAL_RECEIVER_QUEUE },
        most_retries: group.max_retries(scenario),
        counts_closures: false,
        keeps_dead_letters: true,
        nack_delay: if is_stock { scenario.get(&NACK_DELAY) } else { USUAL_NACK_DELAY },
        has_channels: false,
        acks_itself: false,
        is_persistent: true,
    }
}

#[derive(Clone, Copy, Hash)]
struct Deadline(Millis);

/// The client keeps a message until it has a receipt, and sends it again on a new connection. Deduplication is off by default.
pub static SEND: Routine = Routine {
    name: "pulsar-send",
    role: Role::Orders,
    steps: &[
        Step::plain("begin", |scope| scope.set(Deadline(scope.now() + SEND_TIMEOUT))),
        Step::plain("send", |scope| {
            let left = scope.var::<Deadline>().0.saturating_sub(scope.now());
            let key = if left == SEND_TIMEOUT { "pulsar.send" } else { "pulsar.send-again" };
            scope.call_reconnecting(acked::publish(Role::Broker.first(), scope.var(), true), left).tell(key);
        })
        .then(|scope| scope.finish())
        .catch("reconnect"),
        Step::plain("reconnect", |scope| match scope.caught() {
            Some(Exception::DISCONNECTED) => scope.goto("send"),
            _ => scope.throw(Exception::TIMEOUT),
        }),
    ],
};
