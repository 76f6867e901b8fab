//! A send outside any transaction, which any node can make, and several at once.
//!
//! With `acks = all`, each send is its own idempotent producer. The outcome is the same as with one producer that
//! numbers them all: the client's retries are written once, and a second send is a second record.

use halfwheel_sim::kernel::{Exception, Routine, Scope, Step};
use halfwheel_sim::time::Millis;

use super::sender::MAX_BACKOFF;
use super::wire::{Acks, DELIVERY_TIMEOUT, ProducerId};
use super::{
    Batch, ErrorCode, Event, Partition, Payload, Produce, REQUEST_TIMEOUT, Response, Session,
};

/// The local that [`PUBLISH`] takes.
#[derive(Clone, Hash)]
pub struct ProducerRecord {
    /// The name of the request, by which faults know it.
    pub name: &'static str,
    /// The sender's own name for this send, which comes back in [`Event::Published`].
    pub label: &'static str,
    pub partition: Partition,
    pub payload: Payload,
    pub acks: Acks,
}

#[derive(Clone, Copy, Hash)]
struct Sending {
    /// The number of this send among those of its routine.
    number: u32,
    expires: Millis,
}

/// Returns once the record is acknowledged as its `acks` asks, or throws after `delivery.timeout.ms`.
pub static PUBLISH: Routine = Routine {
    name: "kafka-publish",
    steps: &[
        Step::plain("send", |scope| {
            let number = scope.locals().find::<Sending>().map_or(0, |before| before.number + 1);
            scope.set(Sending { number, expires: scope.now() + DELIVERY_TIMEOUT });
            attempt(scope, false);
        })
        .then(read_response)
        .catch("retry"),
        Step::plain("retry", |scope| attempt(scope, true)).then(read_response).catch("expire"),
        Step::plain("back-off", |scope| scope.sleep(MAX_BACKOFF)),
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
    let ProducerRecord { name, label, partition, payload, acks } = scope.var();
    let Sending { number, expires } = scope.var();
    let event = Event::Published { label, partition: partition.name.clone(), is_retry, acks };
    let mut batch = Batch::bare(payload);
    if acks == Acks::All {
        batch.session = Session { producer: ProducerId::Idempotent(scope.id, number), epoch: 0 };
        batch.sequence = Some(0);
    }
    let mut envelope =
        Produce { partition, transactional_id: None, batch, acks }.into_envelope(scope);
    envelope.name = name;
    let timeout = REQUEST_TIMEOUT.min(expires.saturating_sub(scope.now()));
    if acks != Acks::None {
        scope.call_reconnecting(envelope, timeout);
    } else if scope.is_refusing(envelope.to) {
        // The record stays in the client's buffer until there is a connection to write it to.
        return scope.wait_to_reconnect(envelope.to, timeout);
    } else {
        scope.send(envelope);
    }
    scope.annotate(&event);
}

fn read_response(scope: &mut Scope) {
    let is_refused = scope.var::<ProducerRecord>().acks != Acks::None
        && scope.reply::<Response>().is_err_and(ErrorCode::is_retriable);
    if is_refused { scope.goto("back-off") } else { scope.finish() }
}
