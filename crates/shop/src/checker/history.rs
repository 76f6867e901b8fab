//! What has happened to each order, for the report. Nothing in a run depends on it.

use std::sync::Arc;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::{ListHead, Lists};
use halfwheel_sim::kernel::ActivationId;
use halfwheel_sim::time::Millis;

use crate::model::facts::AttemptOutcome;
use crate::role;

/// An order's consume log stops here, so that an endless retry does not fill the report with it.
const MAX_ATTEMPTS: u32 = 1_000;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct OrderReport {
    pub id: String,
    pub status: &'static str,
    pub deliveries_ms: Vec<Millis>,
    pub deductions: i64,
    /// Units given back after its cancellation.
    pub returns: i64,
    /// How often each `[[consumer]]` has applied the order, by its id.
    #[serde(serialize_with = "as_map")]
    pub effects: Vec<(&'static str, i64)>,
    pub checks_ms: Vec<Millis>,
    pub discarded_ms: Option<Millis>,
    pub parked_ms: Option<Millis>,
    pub due_ms: Option<Millis>,
    pub fired_ms: Vec<Millis>,
    pub cancelled_ms: Option<Millis>,
    /// Whether a payment came after the cancellation.
    pub refund_due: bool,
    pub answered_ms: Option<Millis>,
    /// When the order's first deduction committed.
    pub deducted_ms: Option<Millis>,
    pub emails: u32,
    pub consume_log: Vec<Attempt>,
    /// When the order's row was committed.
    #[serde(skip)]
    pub stored_ms: Option<Millis>,
    /// Whether a service's work for the order still waits for a person.
    #[serde(skip)]
    pub is_parked: bool,
}

fn as_map<S: serde::Serializer>(pairs: &[(&str, i64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

#[derive(Clone, Default)]
pub(crate) struct OrderHistory {
    pub due_ms: Option<Millis>,
    pub discarded_ms: Option<Millis>,
    pub parked_ms: Option<Millis>,
    pub cancelled_ms: Option<Millis>,
    pub answered_ms: Option<Millis>,
    pub deducted_ms: Option<Millis>,
    pub emails: u32,
    pub stored_ms: Option<Millis>,
    pub was_paid: bool,
    pub refund_due: bool,
    times: [ListHead; 3],
    attempts: ListHead,
}

/// What can happen to an order any number of times.
#[derive(Clone, Copy)]
pub(super) enum Repeated {
    Delivery,
    Check,
    Firing,
}

/// The history of every order. Checkpoints of a run share all but the newest entries, however long
/// a retry goes on.
#[derive(Clone)]
pub(crate) struct History {
    orders: Vec<Arc<OrderHistory>>,
    times: Lists<Millis>,
    attempts: Lists<Attempt>,
}

impl History {
    pub fn new(due_times: impl Iterator<Item = Option<Millis>>) -> Self {
        let orders = due_times
            .map(|due_ms| Arc::new(OrderHistory { due_ms, ..OrderHistory::default() }))
            .collect();
        Self { orders, times: Lists::default(), attempts: Lists::default() }
    }

    pub fn of(&self, order: EntityId) -> &OrderHistory {
        &self.orders[order.index()]
    }

    pub(super) fn edit(&mut self, order: EntityId) -> &mut OrderHistory {
        Arc::make_mut(&mut self.orders[order.index()])
    }

    pub(super) fn add(&mut self, order: EntityId, what: Repeated, at: Millis) {
        let history = Arc::make_mut(&mut self.orders[order.index()]);
        self.times.push(&mut history.times[what as usize], at);
    }

    /// `Unfinished` opens an entry of the consume log, and any other outcome closes the routine's
    /// latest.
    pub(super) fn log_attempt(
        &mut self,
        order: EntityId,
        by: ActivationId,
        outcome: AttemptOutcome,
        at: Millis,
    ) {
        let list = &mut Arc::make_mut(&mut self.orders[order.index()]).attempts;
        if outcome == AttemptOutcome::Unfinished {
            if list.len() < MAX_ATTEMPTS {
                self.attempts.push(list, Attempt { at, outcome, by });
            }
            return;
        }
        // A routine that began after an entry cannot be its author, which ends the look-up at once
        // in a full log.
        let is_at_or_before = |attempt: &Attempt| attempt.by == by || attempt.at < by.started();
        if let Some(attempt) =
            self.attempts.find_last_mut(*list, is_at_or_before).filter(|attempt| attempt.by == by)
        {
            // A listener that returns has skipped its message only if it has done nothing else.
            if outcome != AttemptOutcome::Skipped || attempt.outcome == AttemptOutcome::Unfinished {
                attempt.outcome = outcome;
            }
        }
    }

    pub fn attempt_count(&self, order: EntityId) -> usize {
        self.of(order).attempts.len() as usize
    }

    pub fn attempts_newest_first(&self, order: EntityId) -> impl Iterator<Item = &Attempt> {
        self.attempts.newest_first(self.of(order).attempts)
    }

    /// The report of one order. The fields that the databases hold are left at their defaults.
    pub fn report(&self, order: EntityId) -> OrderReport {
        let history = self.of(order);
        let times = |what: Repeated| self.times.to_vec(history.times[what as usize]);
        OrderReport {
            deliveries_ms: times(Repeated::Delivery),
            checks_ms: times(Repeated::Check),
            fired_ms: times(Repeated::Firing),
            consume_log: self.attempts.to_vec(history.attempts),
            discarded_ms: history.discarded_ms,
            parked_ms: history.parked_ms,
            due_ms: history.due_ms,
            cancelled_ms: history.cancelled_ms,
            refund_due: history.refund_due,
            answered_ms: history.answered_ms,
            stored_ms: history.stored_ms,
            deducted_ms: history.deducted_ms,
            emails: history.emails,
            ..OrderReport::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub at: Millis,
    pub outcome: AttemptOutcome,
    pub(crate) by: ActivationId,
}

impl serde::Serialize for Attempt {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Attempt", 3)?;
        fields.serialize_field("at_ms", &self.at)?;
        fields.serialize_field("node", &role::default_name(self.by.node))?;
        fields.serialize_field("outcome", self.outcome.name())?;
        fields.end()
    }
}
