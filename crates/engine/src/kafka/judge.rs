//! Judges a Kafka scenario by what a `read_committed` reader would get.

use std::any::Any;

use super::fetch::Isolation;
use super::leader::{Hosted, Leader};
use super::report::{CallReport, KafkaReport, PartitionReport};
use super::settings::{CALLS, OUTPUT, has_processor};
use super::thrown::Thrown;
use super::wire::{Batch, OFFSETS_TOPIC, Payload, Session};
use crate::Scenario;
use crate::cast::{OrderId, Role};
use crate::collections::Map;
use crate::kernel::{Court, Judge, Peek, Unkeyed};
use crate::promise::{Finding, Promise, Standing};
use crate::report::Details;

/// A `[[call]]` is over.
pub struct Returned {
    pub index: usize,
    pub thrown: Option<Thrown>,
}

pub struct SideEffect(pub OrderId);

/// Per transaction, its records and its offset commits. They are counted apart, since a retried commit is written again.
#[derive(Clone, Default, Hash)]
struct Tally(Map<(Session, u32), [u32; 2]>);

impl Tally {
    fn count(&mut self, session: Session, transaction: Option<u32>, payload: &Payload) {
        if let Some(transaction) = transaction {
            self.0.get_or_default((session, transaction))[usize::from(matches!(payload, Payload::Offset(_)))] += 1;
        }
    }

    fn has_only_part_of(&self, whole: &Self) -> bool {
        let short = |part: &[u32; 2], all: &[u32; 2]| part[0] < all[0] || part[1] < all[1];
        self.0.iter().any(|(transaction, part)| whole.0.get(transaction).is_some_and(|all| short(part, all)))
    }
}

#[derive(Clone, Hash)]
pub struct KafkaJudge {
    has_processor: bool,
    sent: Tally,
    calls: Unkeyed<Vec<CallReport>>,
    side_effects: Unkeyed<Map<OrderId, u32>>,
}

impl KafkaJudge {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            has_processor: has_processor(scenario),
            sent: Tally::default(),
            calls: Unkeyed(vec![CallReport::Unfinished; scenario.entries(&CALLS).len()]),
            side_effects: Unkeyed::default(),
        }
    }
}

fn leaders<'a>(peek: &Peek<'a>) -> impl Iterator<Item = &'a Leader> {
    peek.cast().instances(Role::Partition).filter_map(|node| peek.node::<Leader>(node))
}

pub fn partitions<'a>(peek: &Peek<'a>) -> impl Iterator<Item = &'a Hosted> {
    leaders(peek).flat_map(|leader| &leader.partitions)
}

/// How often each input is in the output.
fn outputs(peek: &Peek) -> Vec<u32> {
    let mut counts = vec![0; peek.cast().orders.len() as usize];
    for output in partitions(peek).filter(|hosted| *hosted.name == *OUTPUT) {
        let records = output.log.read(Isolation::ReadCommitted);
        records.iter().filter_map(|(_, record)| record.payload.order()).for_each(|order| counts[order.index()] += 1);
    }
    counts
}

impl Judge for KafkaJudge {
    fn promises(&self) -> Vec<Promise> {
        let of_the_loop = self.has_processor.then_some(Promise::ExactlyOnce);
        [Promise::Atomic, Promise::NothingStuck].into_iter().chain(of_the_loop).collect()
    }

    fn witness(&mut self, fact: &dyn Any, court: &mut Court) {
        if let Some(&Batch { session, transaction, ref records, .. }) = fact.downcast_ref() {
            records.iter().for_each(|payload| self.sent.count(session, transaction, payload));
        } else if let Some(&Returned { index, thrown }) = fact.downcast_ref() {
            self.calls[index] = thrown.map_or(CallReport::Returned, CallReport::Threw);
            court.progress();
        } else if let Some(&SideEffect(order)) = fact.downcast_ref() {
            let count = self.side_effects.get_or_default(order);
            *count += 1;
            if *count == 1 {
                court.progress();
            }
        }
    }

    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>) {
        let mut wait = |promise, order| findings.push(Finding { promise, order, standing: Standing::Waiting });
        let mut readable = Tally::default();
        for (_, record) in partitions(peek).flat_map(|hosted| hosted.log.read(Isolation::ReadCommitted)) {
            readable.count(record.session, record.transaction, &record.payload);
        }
        if readable.has_only_part_of(&self.sent) {
            wait(Promise::Atomic, None);
        }
        if partitions(peek).any(|hosted| hosted.log.last_stable_offset() < hosted.log.high_watermark()) {
            wait(Promise::NothingStuck, None);
        }
        for (order, _) in peek.cast().orders.iter().zip(outputs(peek)).filter(|(_, count)| *count != 1) {
            wait(Promise::ExactlyOnce, Some(order));
        }
    }

    fn details(&self, peek: &Peek) -> Details {
        let orders = &peek.cast().orders;
        let named = partitions(peek).filter(|hosted| *hosted.name != *OFFSETS_TOPIC);
        let side_effects = |order| self.side_effects.get(&order).copied().unwrap_or(0);
        let inputs = orders.iter().zip(outputs(peek));
        Details::Kafka(KafkaReport {
            calls: self.calls.to_vec(),
            partitions: named.map(|hosted| PartitionReport::of(hosted, orders)).collect(),
            offsets: leaders(peek).flat_map(|leader| leader.offsets.committed()).map(Into::into).collect(),
            inputs: inputs
                .map(|(order, outputs)| super::InputReport {
                    id: orders.label(order),
                    outputs,
                    side_effects: side_effects(order),
                })
                .collect(),
        })
    }
}
