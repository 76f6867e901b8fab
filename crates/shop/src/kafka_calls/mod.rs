//! `kind = "kafka"`: producers that make the scenario's calls, and a consume-transform-produce
//! loop.
//!
//! Each partition has a leader of its own, so that each can fail alone.

mod checker;
mod processor;
mod producer;
mod report;

pub(crate) use checker::KafkaChecker;
use halfwheel_sim::cast::Roster;
use halfwheel_sim::kernel::Blueprint;
use halfwheel_sim::scenario::{Entry, Scenario};
use halfwheel_systems::Message;
use halfwheel_systems::kafka::{
    Call, Leader, Name, OFFSETS_TOPIC, OffsetCommit, Partition, Payload, ProducerMethod,
    TransactionResult,
};
pub use report::{CallReport, InputReport, KafkaReport, PartitionReport};

use crate::brokers::kafka::{add_coordinator, add_replicated, client, leader_config, protocol};
use crate::model::FaultNames;
use crate::role;
use crate::settings::kafka::{
    CALL_AT, CALLS, GROUP, GUARANTEE, Guarantee, INPUT, INPUTS, OFFSET, OUTPUT, PARTITION,
    PRODUCER_ID, PRODUCERS, TRANSACTIONAL_ID, VALUE, VERB, caller_of, has_processor,
    partition_names,
};

pub(crate) static NAMES: FaultNames = FaultNames {
    routines: &[
        (role::PRODUCER, &producer::CALL),
        (role::PROCESSOR, &processor::EXACTLY_ONCE),
        (role::PROCESSOR, &processor::AT_LEAST_ONCE),
    ],
    ..FaultNames::NONE
};

pub(crate) fn blueprint(scenario: &Scenario) -> Blueprint {
    let mut blueprint = role::blueprint(KafkaChecker::new(scenario));
    add_coordinator(scenario, &mut blueprint);
    for entry in scenario.entries(&PRODUCERS) {
        let client = client(scenario.get_in(entry, &TRANSACTIONAL_ID).map(Name::from), scenario);
        blueprint.add(role::PRODUCER, producer::Producer::new(client)).name =
            scenario.get_in(entry, &PRODUCER_ID);
    }
    for index in 0..scenario.get(&INPUTS) {
        blueprint.cast.entities.add(Roster::letters(index as usize), None);
    }

    let partitions = add_leaders(scenario, &mut blueprint);
    let find = |name: &str| {
        partitions.iter().find(|known| *known.name == *name).expect("it has a leader").clone()
    };
    if has_processor(scenario) {
        let id =
            (scenario.get(&GUARANTEE) == Guarantee::ExactlyOnce).then(|| processor::NAME.into());
        let topology = processor::Topology {
            input: find(INPUT).leader,
            output: find(OUTPUT),
            offsets: find(OFFSETS_TOPIC),
        };
        blueprint.add(
            role::PROCESSOR,
            processor::Processor::new(id.is_some(), client(id, scenario), topology),
        );
    }
    for (index, entry) in scenario.entries(&CALLS).iter().enumerate() {
        let caller = role::PRODUCER
            .instance(caller_of(scenario, entry).expect("the scenario was checked") as u8);
        let scripted = producer::Scripted(index, read_call(scenario, entry, &find));
        blueprint.script(scenario.get_in(entry, &CALL_AT), caller, None, scripted);
    }
    blueprint
}

fn add_leaders(scenario: &Scenario, blueprint: &mut Blueprint) -> Vec<Partition> {
    let mut names = partition_names(scenario);
    let sends_offsets = |call| scenario.get_in(call, &VERB) == ProducerMethod::SendOffsets;
    if has_processor(scenario) || scenario.entries(&CALLS).iter().any(sends_offsets) {
        names.push(OFFSETS_TOPIC.into());
    }
    let add = |name: Name| {
        let inputs = blueprint.cast.entities.iter().filter(|_| *name == *INPUT);
        let records = inputs.map(|input| Payload::Message(Message::new(input)));
        let leader = Leader::new(leader_config(scenario)).hosting(&name, records);
        let short = if *name == *OFFSETS_TOPIC { "offsets" } else { &name };
        let taken = blueprint.cast.find(short).is_some();
        let member = add_replicated(scenario, blueprint, role::PARTITION, leader);
        member.name = if taken { format!("partition-{short}") } else { short.into() };
        member.system = protocol(scenario).system;
        Partition { name, leader: member.id }
    };
    names.into_iter().map(add).collect()
}

fn read_call(scenario: &Scenario, entry: &Entry, find: &dyn Fn(&str) -> Partition) -> Call {
    let name = |setting| Name::from(scenario.get_in::<String>(entry, setting));
    match scenario.get_in(entry, &VERB) {
        ProducerMethod::Init => Call::Init,
        ProducerMethod::Begin => Call::Begin,
        ProducerMethod::Send => Call::Send(find(&name(&PARTITION)), Payload::Value(name(&VALUE))),
        ProducerMethod::SendOffsets => {
            let offset = scenario.get_in(entry, &OFFSET);
            Call::SendOffsets(
                find(OFFSETS_TOPIC),
                OffsetCommit { group: name(&GROUP), partition: name(&PARTITION), offset },
            )
        }
        ProducerMethod::Commit => Call::End(TransactionResult::Commit),
        ProducerMethod::Abort => Call::End(TransactionResult::Abort),
    }
}
