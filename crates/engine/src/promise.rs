//! What a design must keep, whatever fails.

use crate::cast::OrderId;
use crate::choices;
use crate::time::Millis;

choices! {
    pub enum Promise {
        NoGhost = "no-ghost",
        NoLoss = "no-loss",
        NoDuplicate = "no-duplicate",
        NoSurplus = "no-surplus",
        StockReturned = "stock-returned",
        UnpaidCancelled = "unpaid-cancelled",
        PaidKept = "paid-kept",
        NotEarly = "not-early",
        NotLate = "not-late",
        NothingStuck = "nothing-stuck",
        Atomic = "atomic",
        ExactlyOnce = "exactly-once",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breach {
    pub promise: Promise,
    pub order: Option<OrderId>,
    pub at: Millis,
}

/// How a promise stands at some moment, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Nothing in the run could have broken it.
    Untested,
    Holds,
    /// Kept only because a person has been asked to step in.
    Parked,
    /// It would be broken if the run ended now.
    Waiting,
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub promise: Promise,
    pub order: Option<OrderId>,
    pub standing: Standing,
}
