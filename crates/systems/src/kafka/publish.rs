//! A send outside any transaction, which any node can make, and several at once.
//!
//! Each send is its own idempotent producer. The outcome is the same as with one producer that
//! numbers them all: the client's retries are written once, and a second send is a second record.

use halfwheel_sim::kernel::{Exception, Routine, Scope, Step};
use halfwheel_sim::time::Millis;

use super::wire::{DELIVERY_TIMEOUT, ProducerId};
use super::{Batch, Event, Partition, Payload, Produce, REQUEST_TIMEOUT, Session};

/// The local that [`PUBLISH`] takes.
#[derive(Clone, Hash)]
pub struct ProducerRecord {
    /// The name of the request, by which faults know it.
    pub name: &'static str,
    /// The sender's own name for this send, which comes back in [`Event::Published`].
    pub label: &'static str,
    pub partition: Partition,
    pub payload: Payload,
}

#[derive(Clone, Copy, Hash)]
struct Sending {
    /// The number of this send among those of its routine.
    number: u32,
    expires: Millis,
}

/// Returns once the leader has the record, or throws after `delivery.timeout.ms`.
pub static PUBLISH: Routine = Routine {
    name: "kafka-publish",
    steps: &[
        Step::plain("send", |scope| {
            let number = scope.locals().find::<Sending>().map_or(0, |before| before.number + 1);
            scope.set(Sending { number, expires: scope.now() + DELIVERY_TIMEOUT });
            attempt(scope, false);
        })
        .then(|scope| scope.finish())
        .catch("retry"),
        Step::plain("retry", |scope| attempt(scope, true))
            .then(|scope| scope.finish())
            .catch("expire"),
        Step::plain("expire", |scope| {
            if scope.var::<Sending>().expires > scope.now() {
                scope.goto("retry");
            } else {
                scope.throw(Exception::TIMEOUT);
            }
        }),
    ],
};

fn attempt(scope: &mut Scope, is_retry: bool) {
    let ProducerRecord { name, label, partition, payload } = scope.var();
    let Sending { number, expires } = scope.var();
    let event = Event::Published { label, partition: partition.name.clone(), is_retry };
    let session = Session { producer: ProducerId::Idempotent(scope.id, number), epoch: 0 };
    let batch = Batch { session, sequence: Some(0), ..Batch::bare(payload) };
    let mut envelope = Produce { partition, transactional_id: None, batch }.into_envelope();
    envelope.name = name;
    let timeout = REQUEST_TIMEOUT.min(expires.saturating_sub(scope.now()));
    scope.call_reconnecting(envelope, timeout);
    scope.annotate(&event);
}
