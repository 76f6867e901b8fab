//! The promises that scenarios make, as `docs/scenarios.md` defines them.

use halfwheel_sim::promise::Promise;

use crate::intern::intern;

pub const NO_GHOST: Promise = Promise::new(0, "no-ghost");
pub const NO_LOSS: Promise = Promise::new(1, "no-loss");
pub const NO_DUPLICATE: Promise = Promise::new(2, "no-duplicate");
pub const NO_SURPLUS: Promise = Promise::new(3, "no-surplus");
pub const STOCK_RETURNED: Promise = Promise::new(4, "stock-returned");
pub const UNPAID_CANCELLED: Promise = Promise::new(5, "unpaid-cancelled");
pub const PAID_KEPT: Promise = Promise::new(6, "paid-kept");
pub const NOT_EARLY: Promise = Promise::new(7, "not-early");
pub const NOT_LATE: Promise = Promise::new(8, "not-late");
pub const NOTHING_STUCK: Promise = Promise::new(9, "nothing-stuck");
pub const ATOMIC: Promise = Promise::new(10, "atomic");
pub const EXACTLY_ONCE: Promise = Promise::new(11, "exactly-once");

/// How many `@Guarantee` methods a reader's code may have.
pub const MAX_OWN: usize = 4;

/// The reader's promise at this index, which goes by the name of its method.
pub(crate) fn own(index: usize, name: &str) -> Promise {
    Promise::new((ALL.len() + index) as u8, intern(name))
}

pub fn is_own(promise: Promise) -> bool {
    usize::from(promise.position()) >= ALL.len()
}

pub const ALL: [Promise; 12] = [
    NO_GHOST,
    NO_LOSS,
    NO_DUPLICATE,
    NO_SURPLUS,
    STOCK_RETURNED,
    UNPAID_CANCELLED,
    PAID_KEPT,
    NOT_EARLY,
    NOT_LATE,
    NOTHING_STUCK,
    ATOMIC,
    EXACTLY_ONCE,
];
