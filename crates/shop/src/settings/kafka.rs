//! The keys of `[kafka]` and `[ladder]`, and those of a Kafka scenario's producers, calls and
//! processor.

use halfwheel_sim::choices;
use halfwheel_sim::scenario::{Entry, List, Part, Refusal, Scenario, Setting, Shape, Spec, Value};
use halfwheel_sim::time::{MINUTE, Millis, SECOND};
use halfwheel_systems::kafka::{
    Acks, DEFAULT_SESSION_TIMEOUT, Name, OFFSETS_TOPIC, ProducerMethod,
};

use super::common::{KIND, Kind, MAX_INSTANCES};
use super::shop::{BROKER, BrokerProduct, DELAY, Delay, Publish, is_shop, publishes_by};
use super::stock::is_on_kafka;

/// The ladder's topics, from the longest delay to none. Each is also the name of the group that reads it.
pub(crate) const LADDER_TOPICS: [&str; 4] = ["delay-5m", "delay-30s", "delay-5s", "timeouts"];
/// The partitions that the processor reads and writes.
pub const INPUT: &str = "input";
pub(crate) const OUTPUT: &str = "output";

choices! {
    pub(crate) enum ProtocolName { V2 = "v2", Classic = "classic", Pulsar = "pulsar" }
}

choices! {
    pub(crate) enum Guarantee { ExactlyOnce = "exactly-once", AtLeastOnce = "at-least-once" }
}

choices! {
    pub(crate) enum CommitOrder { DbFirst = "db-first", KafkaFirst = "kafka-first" }
}

choices! {
    /// What a relay of the ladder does with a record that is not ready.
    pub(crate) enum LadderRelay { Pause = "pause", Sleep = "sleep", Republish = "republish" }
}

pub(crate) static PROTOCOL: Setting<ProtocolName> =
    Setting::choice("kafka.protocol", ProtocolName::NAMES)
        .real("transaction.version")
        .when(has_transactions)
        .or_else(|scenario| {
            if scenario.get(&BROKER) == BrokerProduct::Pulsar {
                ProtocolName::Pulsar
            } else {
                ProtocolName::V2
            }
            .into()
        });

pub(crate) static TRANSACTION_TIMEOUT: Setting<Millis> =
    Setting::period("kafka.transaction_timeout")
        .or(MINUTE)
        .real("transaction.timeout.ms")
        .when(has_transactions);

pub(crate) static ABORT_SCAN: Setting<Millis> = Setting::period("kafka.abort_scan")
    .or_else(|scenario| {
        Value::Duration(if scenario.get(&PROTOCOL) == ProtocolName::Pulsar {
            SECOND
        } else {
            10 * SECOND
        } as i64)
    })
    .real("transaction.abort.timed.out.transaction.cleanup.interval.ms")
    .when(has_transactions);

pub(crate) static REPLICAS: Setting<u32> = Setting::number("kafka.replicas", 1, 5)
    .or(1)
    .real("default.replication.factor")
    .when(|scenario| is_kafka(scenario) || has_consumers(scenario));

pub(crate) static COMMIT_ORDER: Setting<CommitOrder> =
    Setting::choice("kafka.commit_order", CommitOrder::NAMES)
        .when(|scenario| publishes_by(scenario, Publish::KafkaTransaction));

pub(crate) static MAX_POLL_INTERVAL: Setting<Millis> = Setting::period("kafka.max_poll_interval")
    .or(5 * MINUTE)
    .real("max.poll.interval.ms")
    .when(has_consumers);

pub(crate) static MAX_POLL_RECORDS: Setting<u32> =
    Setting::number("kafka.max_poll_records", 1, 10_000)
        .or(500)
        .real("max.poll.records")
        .when(has_consumers);

pub(crate) static RETRY_INTERVAL: Setting<Millis> =
    Setting::duration("kafka.retry_interval").or(0).real("FixedBackOff").when(has_consumers);

pub(crate) static ACKS: Setting<Acks> =
    Setting::choice("kafka.acks", Acks::NAMES).real("acks").when(is_on_kafka);
pub(crate) static MIN_IN_SYNC: Setting<u32> = Setting::number("kafka.min_insync_replicas", 1, 5)
    .or(1)
    .real("min.insync.replicas")
    .when(|scenario| is_on_kafka(scenario) && scenario.get(&REPLICAS) > 1);
pub(crate) static SESSION_TIMEOUT: Setting<Millis> = Setting::new(
    "kafka.session_timeout",
    Shape::Duration { min: 6 * SECOND as i64, max: 30 * MINUTE as i64 },
)
.or(DEFAULT_SESSION_TIMEOUT)
.real("session.timeout.ms")
.when(has_consumers);
pub(crate) static DEAD_LETTER_TOPIC: Setting<bool> = Setting::flag("kafka.dead_letter_topic")
    .real("DeadLetterPublishingRecoverer")
    .when(has_consumers);

pub(crate) static LADDER_RELAY: Setting<LadderRelay> =
    Setting::choice("ladder.relay", LadderRelay::NAMES).when(uses_ladder);

pub(crate) static REPUBLISH_EVERY: Setting<Millis> =
    Setting::period("ladder.republish_every").or(SECOND).when(|scenario| {
        uses_ladder(scenario) && scenario.get(&LADDER_RELAY) == LadderRelay::Republish
    });

pub static PRODUCERS: List = List { name: "producer", max_entries: MAX_INSTANCES as u32 };
pub static PRODUCER_ID: Setting<String> = Setting::text("producer.id").when(is_kafka);

pub static TRANSACTIONAL_ID: Setting<Option<String>> =
    Setting::text("producer.transactional_id").real("transactional.id").when(is_kafka);

pub static CALLS: List = List { name: "call", max_entries: 10_000 };
pub static CALL_AT: Setting<Millis> = Setting::duration("call.at").or(0).when(is_kafka);
pub static CALLER: Setting<String> = Setting::text("call.producer").when(is_kafka);

pub static VERB: Setting<ProducerMethod> =
    Setting::choice("call.do", ProducerMethod::NAMES).when(is_kafka);

pub static PARTITION: Setting<String> = Setting::text("call.partition").when(is_kafka);
pub static VALUE: Setting<String> = Setting::text("call.value").when(is_kafka);
pub static GROUP: Setting<String> = Setting::text("call.group").real("group.id").when(is_kafka);
pub static OFFSET: Setting<u64> = Setting::number("call.offset", 0, i64::MAX).when(is_kafka);

pub(crate) static INPUTS: Setting<u32> =
    Setting::number("processor.inputs", 0, 1_000).or(0).when(is_kafka);

pub(crate) static GUARANTEE: Setting<Guarantee> =
    Setting::choice("processor.guarantee", Guarantee::NAMES)
        .real("processing.guarantee")
        .when(has_processor);

pub(crate) static TRANSFORM_TAKES: Setting<Millis> =
    Setting::duration("processor.takes").or(SECOND).when(has_processor);

pub(super) static PART: Part = Part {
    settings: &[
        &PROTOCOL.spec,
        &TRANSACTION_TIMEOUT.spec,
        &ABORT_SCAN.spec,
        &REPLICAS.spec,
        &ACKS.spec,
        &MIN_IN_SYNC.spec,
        &COMMIT_ORDER.spec,
        &MAX_POLL_INTERVAL.spec,
        &MAX_POLL_RECORDS.spec,
        &RETRY_INTERVAL.spec,
        &DEAD_LETTER_TOPIC.spec,
        &SESSION_TIMEOUT.spec,
        &LADDER_RELAY.spec,
        &REPUBLISH_EVERY.spec,
        &PRODUCER_ID.spec,
        &TRANSACTIONAL_ID.spec,
        &CALL_AT.spec,
        &CALLER.spec,
        &VERB.spec,
        &GROUP.spec,
        &PARTITION.spec,
        &VALUE.spec,
        &OFFSET.spec,
        &INPUTS.spec,
        &GUARANTEE.spec,
        &TRANSFORM_TAKES.spec,
    ],
    lists: &[&PRODUCERS, &CALLS],
    check,
};

pub fn is_kafka(scenario: &Scenario) -> bool {
    scenario.get(&KIND) == Kind::Kafka
}

pub fn is_pulsar(scenario: &Scenario) -> bool {
    is_kafka(scenario) && scenario.get(&PROTOCOL) == ProtocolName::Pulsar
}

pub(super) fn uses_ladder(scenario: &Scenario) -> bool {
    is_shop(scenario) && scenario.get(&DELAY) == Delay::TopicLadder
}

pub fn has_processor(scenario: &Scenario) -> bool {
    is_kafka(scenario) && scenario.get(&INPUTS) > 0
}

/// The index in `[[producer]]` of the producer that makes a call.
pub(crate) fn caller_of(scenario: &Scenario, call: &Entry) -> Option<usize> {
    let id = call.given(&CALLER.spec);
    scenario.entries(&PRODUCERS).iter().position(|producer| producer.given(&PRODUCER_ID.spec) == id)
}

/// The partitions that sends and the processor name, sorted. The list stops at one more than the
/// limit.
pub fn partition_names(scenario: &Scenario) -> Vec<Name> {
    let sends = scenario
        .entries(&CALLS)
        .iter()
        .filter(|call| scenario.get_in(call, &VERB) == ProducerMethod::Send);
    let of_processor =
        [INPUT, OUTPUT].into_iter().filter(|_| has_processor(scenario)).map(Name::from);
    let mut names: Vec<Name> = Vec::new();
    for name in of_processor.chain(sends.map(|call| scenario.get_in(call, &PARTITION).into())) {
        match names.binary_search(&name) {
            Err(index) if names.len() <= MAX_INSTANCES as usize => names.insert(index, name),
            _ => {}
        }
    }
    names
}

/// The keys that a call needs, beside `producer` and `do`.
fn required_keys(method: ProducerMethod) -> Vec<&'static Spec> {
    match method {
        ProducerMethod::Send => vec![&PARTITION.spec, &VALUE.spec],
        ProducerMethod::SendOffsets => vec![&GROUP.spec, &PARTITION.spec, &OFFSET.spec],
        _ => Vec::new(),
    }
}

fn has_consumers(scenario: &Scenario) -> bool {
    is_on_kafka(scenario) || uses_ladder(scenario)
}

fn has_transactions(scenario: &Scenario) -> bool {
    is_kafka(scenario) || publishes_by(scenario, Publish::KafkaTransaction)
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    if !is_kafka(scenario) {
        let stray = [(&PRODUCERS, &PRODUCER_ID.spec), (&CALLS, &VERB.spec)];
        if let Some((list, spec)) =
            stray.into_iter().find(|(list, _)| !scenario.entries(list).is_empty())
        {
            return Err(Refusal::new("problem.needs-kind-kafka", spec)
                .in_entry(0)
                .with("list", list.name));
        }
        if has_transactions(scenario) && scenario.get(&ACKS) != Acks::All {
            return Err(Refusal::new("problem.transactions-need-acks-all", &ACKS.spec));
        }
        if has_transactions(scenario)
            && scenario.keys.given(&PROTOCOL.spec) == Some(&ProtocolName::Pulsar.into())
        {
            return Err(Refusal::new("problem.pulsar-protocol-in-shop", &PROTOCOL.spec));
        }
        return Ok(());
    }
    check_producers(scenario)?;
    scenario.require(&CALLS, &CALLER.spec)?;
    scenario.require(&CALLS, &VERB.spec)?;
    for (index, call) in scenario.entries(&CALLS).iter().enumerate() {
        check_call(scenario, call).map_err(|refusal| refusal.in_entry(index))?;
    }
    if partition_names(scenario).len() > MAX_INSTANCES as usize {
        return Err(Refusal::new("problem.too-many-partitions", &PARTITION.spec)
            .with("most", MAX_INSTANCES));
    }
    Ok(())
}

fn check_producers(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&PRODUCERS, &PRODUCER_ID.spec)?;
    let producers = scenario.entries(&PRODUCERS);
    for (index, producer) in producers.iter().enumerate() {
        let repeats = |spec| {
            producer.given(spec).is_some_and(|id| {
                producers[..index].iter().any(|other| other.given(spec) == Some(id))
            })
        };
        if repeats(&PRODUCER_ID.spec) {
            return Err(Refusal::new("problem.same-producer-id", &PRODUCER_ID.spec).in_entry(index));
        }
        if scenario.get(&PROTOCOL) == ProtocolName::Pulsar && repeats(&TRANSACTIONAL_ID.spec) {
            return Err(Refusal::new("problem.pulsar-has-no-fencing", &TRANSACTIONAL_ID.spec)
                .in_entry(index));
        }
    }
    Ok(())
}

fn check_call(scenario: &Scenario, call: &Entry) -> Result<(), Refusal> {
    if caller_of(scenario, call).is_none() {
        return Err(Refusal::new("problem.unknown-producer", &CALLER.spec));
    }
    let method = scenario.get_in(call, &VERB);
    let needed = required_keys(method);
    for spec in [&PARTITION.spec, &VALUE.spec, &GROUP.spec, &OFFSET.spec] {
        let needs = needed.iter().any(|known| known.key == spec.key);
        if needs != call.given(spec).is_some() {
            let reason = if needs { "problem.call-needs-key" } else { "problem.call-stray-key" };
            return Err(Refusal::new(reason, spec)
                .with("call", method.name())
                .with("key", spec.name()));
        }
    }
    let partition = scenario.get_in(call, &PARTITION);
    if method == ProducerMethod::Send
        && (partition == OFFSETS_TOPIC || (partition == INPUT && has_processor(scenario)))
    {
        return Err(
            Refusal::new("problem.reserved-partition", &PARTITION.spec).with("name", partition)
        );
    }
    Ok(())
}
