//! What the shop's own code reports to the checker.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::choices;
use halfwheel_sim::kernel::{ActivationId, Ctx, Scope};

use super::tables::OrderStatus;
use crate::role;

/// Something that happened to an order. The checker observes it as `(EntityId, Fact)`.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The order was handed to the stock service's code.
    Delivered,
    /// A routine of the stock service began or ended an attempt at the order. It goes into the
    /// consume log.
    Attempt(ActivationId, AttemptOutcome),
    Emailed,
    Checked,
    Discarded,
    /// The order was handed to the timeout service's code.
    Fired,
    /// The order's message went to a dead-letter queue or a manual table. The value is the service whose
    /// copy it was, by its index in `[[consumer]]`, or none for the stock service.
    Parked(Option<usize>),
    /// An operator has replayed the parked message.
    Replayed(Option<usize>),
    /// The order's message never left the outbox, so it is parked for every service.
    OutboxFailed,
    /// The `[[consumer]]` at this index has now applied the order this many times.
    Effects(usize, i64),
    /// The order service's request has returned or thrown.
    Answered,
    Status {
        before: OrderStatus,
        after: OrderStatus,
    },
    Deductions(i64),
    /// More stock was given back for the order than it took.
    Surplus,
    /// A Cancel or a compensation was run for the order.
    Undone,
    /// The order was paid for after its cancellation.
    RefundDue,
}

impl Fact {
    pub fn of(self, order: EntityId, ctx: &mut Ctx) {
        ctx.notify_checker(&(order, self));
    }
}

choices! {
    pub enum AttemptOutcome {
        /// The attempt is still running, or was cut off by a crash.
        Unfinished = "unfinished",
        Deducted = "deducted",
        /// The message was taken for a duplicate, rightly or not; or the order had been released.
        Skipped = "skipped",
        Failed = "failed",
        /// The attempt failed, and the message went to the manual table.
        Parked = "parked",
    }
}

impl AttemptOutcome {
    /// Records this outcome in the consume log, which is the stock service's alone. `Unfinished` opens an entry, and any other outcome
    /// closes the routine's latest.
    pub fn log(self, scope: &mut Scope) {
        if scope.me.role == role::STOCK {
            Fact::Attempt(scope.id, self).of(scope.entity(), scope);
        }
    }
}
