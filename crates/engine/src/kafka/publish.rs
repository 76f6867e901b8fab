//! A send outside any transaction, which any node can make, and several at once.
//!
//! Each is its own idempotent producer. What comes of it is the same as with one that numbers them all: the
//! client's retries are written once, and a second send is a second record.

use super::wire::*;
use crate::cast::Role;
use crate::kernel::{Exception, Routine, Scope, Step};
use crate::time::Millis;

/// The local that [`PUBLISH`] takes.
#[derive(Clone, Hash)]
pub struct Outbound {
    /// Of the message.
    pub name: &'static str,
    /// How it is told, if it is.
    pub key: Option<&'static str>,
    pub partition: Partition,
    pub payload: Payload,
}

#[derive(Clone, Copy, Hash)]
struct Sending {
    /// Among those of this routine.
    number: u32,
    expires: Millis,
}

/// Returns once the leader has the record, or throws after `delivery.timeout.ms`.
pub static PUBLISH: Routine = Routine {
    name: "kafka-publish",
    role: Role::Orders,
    steps: &[
        Step::plain("send", |scope| {
            let number = scope.locals().find::<Sending>().map_or(0, |before| before.number + 1);
            scope.set(Sending { number, expires: scope.now() + DELIVERY_TIMEOUT });
            attempt(scope, scope.var::<Outbound>().key);
        })
        .then(|scope| scope.finish())
        .catch("retry"),
        Step::plain("retry", |scope| attempt(scope, Some("kafka.retry"))).then(|scope| scope.finish()).catch("expire"),
        Step::plain("expire", |scope| match scope.var::<Sending>().expires > scope.now() {
            true => scope.goto("retry"),
            false => scope.throw(Exception::TIMEOUT),
        }),
    ],
};

fn attempt(scope: &mut Scope, key: Option<&'static str>) {
    let (Outbound { name, partition, payload, .. }, Sending { number, expires }) = (scope.var(), scope.var());
    let session = Session { producer: ProducerId::Idempotent(scope.id, number), epoch: 0 };
    let (shown, batch) = (text(&partition.name), Batch { session, sequence: Some(0), ..Batch::bare(payload) });
    let mut message = Produce { partition, transactional_id: None, batch }.into_message();
    message.name = name;
    let timeout = REQUEST_TIMEOUT.min(expires.saturating_sub(scope.now()));
    let telling = scope.call_reconnecting(message, timeout).with("partition", shown);
    key.map(|key| telling.tell(key));
}
