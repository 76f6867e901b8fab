//! The observer that decides whether promises are kept. No node can see it.

use std::any::Any;

use super::{Peek, State};
use crate::cast::OrderId;
use crate::promise::{Finding, Promise};
use crate::report::Details;
use crate::time::Millis;

pub trait Judge: State {
    /// The promises that this scenario makes.
    fn promises(&self) -> Vec<Promise>;

    /// Whether the run so far has had anything that could break this promise, such as a payment for `paid-kept`.
    fn has_tested(&self, _promise: Promise) -> bool {
        true
    }

    /// Takes in something that happened; see [`super::Ctx::witness`].
    fn witness(&mut self, fact: &dyn Any, court: &mut Court);

    /// Lists what is waiting or parked now. What still waits when the run finishes is broken.
    fn assess(&self, peek: &Peek, findings: &mut Vec<Finding>);

    fn details(&self, peek: &Peek) -> Details;
}

/// What a judge can do about a fact.
pub struct Court {
    pub now: Millis,
    pub(super) breaches: Vec<(Promise, Option<OrderId>)>,
    pub(super) progress: bool,
}

impl Court {
    /// Only the first breach of a promise for an order counts.
    pub fn breach(&mut self, promise: Promise, order: Option<OrderId>) {
        self.breaches.push((promise, order));
    }

    /// An order has changed, so `settle` counts from now.
    pub fn progress(&mut self) {
        self.progress = true;
    }
}
