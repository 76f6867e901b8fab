//! What the shop's own code reports to the checker.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::choices;
use halfwheel_sim::kernel::{ActivationId, Ctx, Scope};

use super::tables::OrderStatus;

/// Something that happened to an order. The judge is shown `(EntityId, Fact)`.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The stock service's code was handed it.
    Delivered,
    /// For its consume log: what a routine of the stock service has made of it.
    Attempt(ActivationId, AttemptOutcome),
    Emailed,
    Checked,
    Discarded,
    /// The timeout service's code was handed it.
    Fired,
    /// It went to a dead-letter queue or a manual table.
    Parked,
    /// An operator has taken it from there.
    Replayed,
    /// The order service's request has returned or thrown.
    Answered,
    Status {
        before: OrderStatus,
        after: OrderStatus,
    },
    Deductions(i64),
    /// More stock was given back for it than it took.
    Surplus,
    /// A Cancel or a compensation was run for it.
    Undone,
    /// It was paid for after its cancellation.
    RefundDue,
}

impl Fact {
    pub fn of(self, order: EntityId, ctx: &mut Ctx) {
        ctx.notify_checker(&(order, self));
    }
}

choices! {
    pub enum AttemptOutcome {
        /// Still running, or cut off by a crash.
        Unfinished = "unfinished",
        Deducted = "deducted",
        /// Taken for a duplicate, rightly or not; or the order had been released.
        Skipped = "skipped",
        Failed = "failed",
        /// It failed, and went to the manual table.
        Parked = "parked",
    }
}

impl AttemptOutcome {
    /// `Unfinished` opens an entry, and any other closes the routine's latest.
    pub fn log(self, scope: &mut Scope) {
        Fact::Attempt(scope.id, self).of(scope.entity(), scope);
    }
}
