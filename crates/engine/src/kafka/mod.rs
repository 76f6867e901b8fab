//! Apache Kafka 4.3.1: partitions, transactions and the Java client.
//!
//! In a Kafka scenario each partition has a leader of its own, so that each can fail alone.

mod client;
mod consumer;
mod coordinator;
mod fetch;
mod group;
mod judge;
mod leader;
mod log;
mod offsets;
mod panels;
mod processor;
mod producer;
mod publish;
mod report;
mod sender;
pub mod settings;
pub mod shop;
mod thrown;
mod transaction;
mod wire;

pub use report::{CallReport, EntryReport, InputReport, KafkaReport, OffsetReport, PartitionReport};
pub use thrown::{Class, Thrown};

use client::{Call, Client};
use leader::Leader;
use settings::*;
use wire::{Name, OFFSETS_TOPIC, OffsetCommit, Partition, Payload, Verdict};

use crate::cast::{Role, Roster};
use crate::kernel::Blueprint;
use crate::scenario::{Entry, Part, Scenario};

pub static PART: Part = Part {
    settings: &[
        &PROTOCOL.spec,
        &TRANSACTION_TIMEOUT.spec,
        &ABORT_SCAN.spec,
        &REPLICAS.spec,
        &COMMIT_ORDER.spec,
        &MAX_POLL_INTERVAL.spec,
        &MAX_POLL_RECORDS.spec,
        &RETRY_INTERVAL.spec,
        &ISOLATION.spec,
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
    messages: &[
        "init",
        "init-ack",
        "add-partition",
        "verify-partition",
        "partition-ack",
        "send",
        "send-ack",
        "send-offsets",
        "offsets-ack",
        "end",
        "end-ack",
        "marker",
        "marker-ack",
        "fetch",
        "records",
        "fetch-offset",
        "committed-offset",
        "commit-offsets",
        "deliver",
        "ack",
        "dead-letter",
        "forward",
    ],
    routines: &[
        &producer::CALL,
        &processor::EXACTLY_ONCE,
        &processor::AT_LEAST_ONCE,
        &shop::two_commits::DB_FIRST,
        &shop::two_commits::KAFKA_FIRST,
        &shop::ladder::ARM,
        &shop::ladder::PAUSING,
        &shop::ladder::SLEEPING,
        &shop::ladder::REPUBLISHING,
        &sender::SENDER,
        &leader::VERIFY,
        &coordinator::SERVE,
        &coordinator::MARK,
        &coordinator::COMPLETE,
    ],
    check,
    ..Part::EMPTY
};

pub(crate) fn blueprint(scenario: &Scenario) -> Blueprint {
    let mut blueprint = Blueprint::new(judge::KafkaJudge::new(scenario));
    let protocol = scenario.get(&PROTOCOL);
    blueprint.add(Role::Coordinator, coordinator::Coordinator::default()).system = protocol.system();
    for entry in scenario.entries(&PRODUCERS) {
        let client = Client::new(scenario.get_in(entry, &TRANSACTIONAL_ID).map(Name::from), protocol);
        blueprint.add(Role::Producer, producer::Producer::new(client)).name = scenario.get_in(entry, &PRODUCER_ID);
    }
    for index in 0..scenario.get(&INPUTS) {
        blueprint.cast.orders.add(Roster::letters(index as usize), None);
    }

    let partitions = add_leaders(scenario, &mut blueprint);
    let find = |name: &str| partitions.iter().find(|known| *known.name == *name).expect("it has a leader").clone();
    if has_processor(scenario) {
        let id = (scenario.get(&GUARANTEE) == Guarantee::ExactlyOnce).then(|| processor::NAME.into());
        let topology =
            processor::Topology { input: find(INPUT).leader, output: find(OUTPUT), offsets: find(OFFSETS_TOPIC) };
        blueprint.add(Role::Processor, processor::Processor::new(Client::new(id, protocol), topology));
    }
    for (index, entry) in scenario.entries(&CALLS).iter().enumerate() {
        let caller = Role::Producer.instance(caller_of(scenario, entry).expect("the scenario was checked") as u8);
        let scripted = producer::Scripted(index, read_call(scenario, entry, &find));
        blueprint.script(scenario.get_in(entry, &CALL_AT), caller, None, scripted);
    }
    blueprint
}

fn add_leaders(scenario: &Scenario, blueprint: &mut Blueprint) -> Vec<Partition> {
    let mut names = partition_names(scenario);
    let sends_offsets = |call| scenario.get_in(call, &VERB) == Verb::SendOffsets;
    if has_processor(scenario) || scenario.entries(&CALLS).iter().any(sends_offsets) {
        names.push(OFFSETS_TOPIC.into());
    }
    let add = |name: Name| {
        let inputs = blueprint.cast.orders.iter().filter(|_| *name == *INPUT).map(Payload::Order);
        let leader = Leader::default().hosting(&name, inputs, scenario);
        let short = if *name == *OFFSETS_TOPIC { "offsets" } else { &name };
        let taken = blueprint.cast.find(short).is_some();
        let member = blueprint.add(Role::Partition, leader);
        member.name = if taken { format!("partition-{short}") } else { short.into() };
        member.system = scenario.get(&PROTOCOL).system();
        Partition { name, leader: member.id }
    };
    names.into_iter().map(add).collect()
}

fn read_call(scenario: &Scenario, entry: &Entry, find: &dyn Fn(&str) -> Partition) -> Call {
    let name = |setting| Name::from(scenario.get_in::<String>(entry, setting));
    match scenario.get_in(entry, &VERB) {
        Verb::Init => Call::Init,
        Verb::Begin => Call::Begin,
        Verb::Send => Call::Send(find(&name(&PARTITION)), Payload::Value(name(&VALUE))),
        Verb::SendOffsets => {
            let offset = scenario.get_in(entry, &OFFSET);
            Call::SendOffsets(
                find(OFFSETS_TOPIC),
                OffsetCommit { group: name(&GROUP), partition: name(&PARTITION), offset },
            )
        }
        Verb::Commit => Call::End(Verdict::Commit),
        Verb::Abort => Call::End(Verdict::Abort),
    }
}
