//! RabbitMQ 4.2 on one node: publisher confirms, acks, requeue, the delivery limit and a dead-letter exchange.

pub mod plugin;
pub mod ttl;

use crate::acked::{self, Rules, Words};
use crate::cast::Role;
use crate::choices;
use crate::kernel::{Routine, Step};
use crate::scenario::{Part, Refusal, Scenario, Setting};
use crate::shop::brokers::Group;
use crate::shop::settings::{BROKER, Broker, uses_broker};
use crate::shop::stock::MAX_RETRIES;
use crate::time::{Millis, SECOND};

choices! {
    pub enum QueueType { Quorum = "quorum", Classic = "classic" }
}

choices! {
    pub enum Ack { Manual = "manual", Auto = "auto" }
}

/// A quorum queue's `delivery-limit`.
const USUAL_RETRIES: u32 = 20;
/// A confirm has no deadline. This is what the application gives `waitForConfirmsOrDie`.
pub const CONFIRM_TIMEOUT: Millis = 5 * SECOND;

/// These settings are those of the stock service's queue.
fn is_used(scenario: &Scenario) -> bool {
    uses_broker(scenario) && scenario.get(&BROKER) == Broker::RabbitMq
}

fn is_classic(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&QUEUE_TYPE) == QueueType::Classic
}

pub fn acks_by_hand(scenario: &Scenario) -> bool {
    is_used(scenario) && scenario.get(&ACK) == Ack::Manual
}

/// A classic queue has no delivery limit of its own.
fn can_run_out_of_retries(scenario: &Scenario) -> bool {
    acks_by_hand(scenario) && (!is_classic(scenario) || scenario.get(&MAX_RETRIES).is_some())
}

pub static CONFIRMS: Setting<bool> = Setting::flag("rabbitmq.confirms").or(1).real("confirm.select").when(is_used);
pub static QUEUE_TYPE: Setting<QueueType> =
    Setting::choice("rabbitmq.queue_type", QueueType::NAMES).real("x-queue-type").when(is_used);
pub static PERSISTENT: Setting<bool> =
    Setting::flag("rabbitmq.persistent").or(1).real("delivery_mode").when(is_classic);
pub static ACK: Setting<Ack> = Setting::choice("rabbitmq.ack", Ack::NAMES).real("autoAck").when(is_used);
/// The default is Spring AMQP's. The bare client has no limit.
pub static PREFETCH: Setting<u32> =
    Setting::number("rabbitmq.prefetch", 1, 65_535).or(USUAL_PREFETCH as u64).real("basic.qos").when(acks_by_hand);
const USUAL_PREFETCH: u32 = 250;
pub static DEAD_LETTER_EXCHANGE: Setting<bool> =
    Setting::flag("rabbitmq.dead_letter_exchange").or(1).real("x-dead-letter-exchange").when(can_run_out_of_retries);

pub static PART: Part = Part {
    settings: &[
        &CONFIRMS.spec,
        &QUEUE_TYPE.spec,
        &PERSISTENT.spec,
        &ACK.spec,
        &PREFETCH.spec,
        &DEAD_LETTER_EXCHANGE.spec,
    ],
    messages: &["nack"],
    routines: &[&SEND],
    check,
    ..Part::EMPTY
};

/// With no retries the consumer rejects without requeueing, which needs no count.
fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if is_classic(scenario) && scenario.get(&MAX_RETRIES).is_some_and(|most| most > 0) {
        return Err(Refusal::new("problem.classic-queue-keeps-no-count", &MAX_RETRIES.spec));
    }
    Ok(())
}

static WORDS: Words = Words {
    system: "rabbitmq",
    queues: [("stock.queue", "stock.dlq"), ("timeouts.queue", "timeouts.dlq")],
    failed: "rabbitmq.nack",
    dead_letter: "rabbitmq.dead-letter",
};

/// Any queue but the stock service's is a quorum queue with the defaults.
pub fn rules(scenario: &Scenario, group: Group) -> Rules {
    let usual = Rules {
        group,
        words: &WORDS,
        window: USUAL_PREFETCH,
        most_retries: Some(USUAL_RETRIES),
        counts_closures: true,
        keeps_dead_letters: true,
        nack_delay: 0,
        has_channels: true,
        acks_itself: false,
        is_persistent: true,
    };
    if group.consumers != Role::Stock {
        return usual;
    }
    let is_classic = is_classic(scenario);
    Rules {
        window: scenario.get(&PREFETCH),
        most_retries: group.max_retries(scenario).or(usual.most_retries.filter(|_| !is_classic)),
        counts_closures: !is_classic,
        keeps_dead_letters: scenario.get(&DEAD_LETTER_EXCHANGE),
        acks_itself: !acks_by_hand(scenario),
        is_persistent: !is_classic || scenario.get(&PERSISTENT),
        ..usual
    }
}

pub static SEND: Routine = Routine {
    name: "rabbitmq-send",
    role: Role::Orders,
    steps: &[Step::plain("send", |scope| {
        let is_confirmed = scope.get(&CONFIRMS);
        let publish = acked::publish(Role::Broker.first(), scope.var(), is_confirmed);
        if is_confirmed {
            scope.call(publish, Some(CONFIRM_TIMEOUT)).tell("rabbitmq.publish");
        } else {
            scope.send(publish).tell("rabbitmq.publish-blind");
        }
    })],
};
