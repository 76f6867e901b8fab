//! The edits by which the reader acts as a Kafka client.

use halfwheel_shop::settings::kafka::*;
use halfwheel_sim::scenario::{Entry, Value};
use halfwheel_sim::time::Millis;
use halfwheel_systems::kafka::ProducerMethod;

use super::Session;
use super::edit::{Edited, SeekTarget, duration, next_instant};

const MAX_PARTITIONS_OFFERED: usize = 4;
/// The reader's consumer offsets are for a partition that is not drawn, so any number is a possible
/// one.
const CONSUMED: (&str, &str) = ("g", "in");

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

impl Session {
    /// Lists the calls on offer, each with its partition if it is a send. There are always two
    /// partitions, since a transaction is for spanning them.
    pub fn offered_calls(&self) -> Vec<(ProducerMethod, String)> {
        let mut partitions: Vec<String> =
            partition_names(&self.written).iter().map(|name| name.to_string()).collect();
        partitions.retain(|name| name != INPUT || !has_processor(&self.written));
        for spare in ["a", "b"].map(String::from) {
            if let (Err(place), ..2) = (partitions.binary_search(&spare), partitions.len()) {
                partitions.insert(place, spare);
            }
        }
        let mut calls = Vec::new();
        for &verb in ProducerMethod::ALL {
            match verb {
                ProducerMethod::Send => calls.extend(
                    partitions.drain(..).take(MAX_PARTITIONS_OFFERED).map(|name| (verb, name)),
                ),
                _ => calls.push((verb, String::new())),
            }
        }
        calls
    }

    /// The step at which the scenario's own calls have played out, and the reader can take over.
    pub fn handover(&self) -> usize {
        let last = self
            .written
            .entries(&CALLS)
            .iter()
            .map(|call| self.written.get_in(call, &CALL_AT))
            .max();
        last.map_or(0, |at| self.story().burst_end(self.story().step_at(at)))
    }

    /// Adds a call. It is made once what is happening at `step` has played out, so that the pace of
    /// the clicks does not matter.
    pub fn call(
        &self,
        producer: usize,
        (verb, partition): &(ProducerMethod, String),
        step: usize,
        now: Millis,
    ) -> Edited {
        let document = &self.written;
        let at = next_instant(now.max(self.story().beats[self.story().burst_end(step)].at));
        let caller = document
            .entries(&PRODUCERS)
            .get(producer)
            .map(|entry| document.get_in(entry, &PRODUCER_ID));
        let caller = caller.unwrap_or_default();
        let entry = Entry::default()
            .with(&CALL_AT, duration(at))
            .with(&CALLER, text(&caller))
            .with(&VERB, (*verb).into());
        let entry = match verb {
            ProducerMethod::Send => {
                let initial: String = caller.chars().take(1).collect();
                let value =
                    self.unused(&CALLS, &VALUE.spec, &|count| format!("{initial}{}", count + 1));
                entry.with(&PARTITION, text(partition)).with(&VALUE, value)
            }
            ProducerMethod::SendOffsets => {
                let furthest = document
                    .entries(&CALLS)
                    .iter()
                    .map(|call| document.get_in(call, &OFFSET))
                    .max();
                let offset = Value::Number((furthest.unwrap_or(0) as i64).saturating_add(1));
                entry
                    .with(&GROUP, text(CONSUMED.0))
                    .with(&PARTITION, text(CONSUMED.1))
                    .with(&OFFSET, offset)
            }
            _ => entry,
        };
        self.add(&CALLS, entry, SeekTarget::At(at))
    }

    /// Adds a producer that has the transactional id of another, or else one of its own.
    pub fn start_producer(&self, twin_of: Option<usize>, now: Millis) -> Edited {
        let name = |letters: &'static str| {
            move |count: usize| {
                letters
                    .get(count..=count)
                    .map_or_else(|| format!("{}{count}", &letters[..1]), String::from)
            }
        };
        let mut entry = Entry::default()
            .with(&PRODUCER_ID, self.unused(&PRODUCERS, &PRODUCER_ID.spec, &name("pqrs")));
        let id = match twin_of.and_then(|index| self.written.entries(&PRODUCERS).get(index)) {
            Some(original) => original.given(&TRANSACTIONAL_ID.spec).cloned(),
            None => Some(self.unused(&PRODUCERS, &TRANSACTIONAL_ID.spec, &name("tuvw"))),
        };
        if let Some(id) = id {
            entry.set(&TRANSACTIONAL_ID.spec, id);
        }
        self.add(&PRODUCERS, entry, SeekTarget::At(now))
    }
}
