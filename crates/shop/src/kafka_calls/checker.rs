//! Decides the promises of a Kafka scenario by what a `read_committed` reader would get.

use std::any::Any;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Checker, CheckerCtx, Peek, Unkeyed};
use halfwheel_sim::promise::{Finding, Promise, Standing};
use halfwheel_sim::scenario::Scenario;
use halfwheel_systems::kafka;
use halfwheel_systems::kafka::sender::SendReason;
use halfwheel_systems::kafka::{
    Batch, Isolation, Leader, OFFSETS_TOPIC, Outgoing, Payload, Replica, Session, Thrown,
    replicas_of,
};

use super::{CallReport, KafkaReport, PartitionReport};
use crate::settings::kafka::{CALLS, OUTPUT, has_processor};
use crate::{promise, role};

/// Tells the checker that a `[[call]]` has returned or thrown.
pub(super) struct Returned {
    pub index: usize,
    pub thrown: Option<Thrown>,
}

pub(super) struct SideEffect(pub EntityId);

/// Per transaction, its records and its offset commits. They are counted apart, since a retried
/// commit is written again.
#[derive(Clone, Default, Hash)]
struct Tally(Map<(Session, u32), [u32; 2]>);

impl Tally {
    fn count(&mut self, session: Session, transaction: Option<u32>, payload: &Payload) {
        if let Some(transaction) = transaction {
            self.0.get_or_default((session, transaction))
                [usize::from(matches!(payload, Payload::Offset(_)))] += 1;
        }
    }

    fn has_only_part_of(&self, whole: &Self) -> bool {
        let short = |part: &[u32; 2], all: &[u32; 2]| part[0] < all[0] || part[1] < all[1];
        self.0
            .iter()
            .any(|(transaction, part)| whole.0.get(transaction).is_some_and(|all| short(part, all)))
    }
}

#[derive(Clone, Hash)]
pub struct KafkaChecker {
    has_processor: bool,
    sent: Tally,
    calls: Unkeyed<Vec<CallReport>>,
    side_effects: Unkeyed<Map<EntityId, u32>>,
}

impl KafkaChecker {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            has_processor: has_processor(scenario),
            sent: Tally::default(),
            calls: Unkeyed(vec![CallReport::Unfinished; scenario.entries(&CALLS).len()]),
            side_effects: Unkeyed::default(),
        }
    }

    pub fn report(&self, peek: &Peek) -> KafkaReport {
        let roster = &peek.cast().entities;
        let named = partitions(peek).filter(|replica| *replica.name != *OFFSETS_TOPIC);
        let side_effects = |input| self.side_effects.get(&input).copied().unwrap_or(0);
        let inputs = roster.iter().zip(outputs(peek));
        KafkaReport {
            calls: self.calls.to_vec(),
            partitions: named.map(|replica| PartitionReport::of(replica, roster)).collect(),
            offsets: leaders(peek)
                .flat_map(|leader| leader.offsets.committed())
                .map(Into::into)
                .collect(),
            inputs: inputs
                .map(|(input, outputs)| super::InputReport {
                    id: roster.label(input),
                    outputs,
                    side_effects: side_effects(input),
                })
                .collect(),
        }
    }
}

fn leaders<'a>(peek: &Peek<'a>) -> impl Iterator<Item = &'a Leader> {
    peek.cast().instances(role::PARTITION).filter_map(|node| peek.node::<Leader>(node))
}

fn partitions<'a>(peek: &Peek<'a>) -> impl Iterator<Item = &'a Replica> {
    replicas_of(role::PARTITION, peek)
}

/// A batch that a producer sends for the first time.
fn new_batch(event: &dyn Any) -> Option<&Batch> {
    match event.downcast_ref()? {
        kafka::Event::RequestSent {
            request: Outgoing::Leader(produce),
            reason: SendReason::First,
        } => Some(&produce.batch),
        _ => None,
    }
}

/// How often each input is in the output.
fn outputs(peek: &Peek) -> Vec<u32> {
    let mut counts = vec![0; peek.cast().entities.len() as usize];
    for output in partitions(peek).filter(|replica| *replica.name == *OUTPUT) {
        let records = output.log.read(Isolation::ReadCommitted);
        for input in records.iter().filter_map(|(_, record)| record.payload.key()) {
            counts[input.index()] += 1;
        }
    }
    counts
}

impl Checker for KafkaChecker {
    fn promises(&self) -> Vec<Promise> {
        let of_processor = self.has_processor.then_some(promise::EXACTLY_ONCE);
        [promise::ATOMIC, promise::NOTHING_STUCK].into_iter().chain(of_processor).collect()
    }

    fn listens_to(&self, event: &dyn Any) -> bool {
        event.is::<Returned>() || event.is::<SideEffect>() || new_batch(event).is_some()
    }

    fn observe(&mut self, event: &dyn Any, ctx: &mut CheckerCtx) {
        if let Some(&Batch { session, transaction, ref records, .. }) = new_batch(event) {
            for payload in records.iter() {
                self.sent.count(session, transaction, payload);
            }
        } else if let Some(&Returned { index, thrown }) = event.downcast_ref() {
            self.calls[index] = thrown.map_or(CallReport::Returned, CallReport::Threw);
            ctx.progress();
        } else if let Some(&SideEffect(input)) = event.downcast_ref() {
            let count = self.side_effects.get_or_default(input);
            *count += 1;
            if *count == 1 {
                ctx.progress();
            }
        }
    }

    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>) {
        let mut wait = |promise, input| {
            findings.push(Finding {
                promise,
                entity: input,
                service: None,
                standing: Standing::Waiting,
            })
        };
        let mut readable = Tally::default();
        for (_, record) in
            partitions(peek).flat_map(|replica| replica.log.read(Isolation::ReadCommitted))
        {
            readable.count(record.session, record.transaction, &record.payload);
        }
        if readable.has_only_part_of(&self.sent) {
            wait(promise::ATOMIC, None);
        }
        if partitions(peek)
            .any(|replica| replica.log.last_stable_offset() < replica.log.high_watermark())
        {
            wait(promise::NOTHING_STUCK, None);
        }
        for (input, _) in
            peek.cast().entities.iter().zip(outputs(peek)).filter(|(_, count)| *count != 1)
        {
            wait(promise::EXACTLY_ONCE, Some(input));
        }
    }
}
