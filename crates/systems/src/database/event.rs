//! What a database reports.

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A statement waits for a row that another transaction has locked.
    Blocked { table: &'static str, client: NodeId },
    /// An insert waits because another transaction has locked the gap that its key falls in.
    BlockedByGap { table: &'static str },
    /// The reply that is being sent rolls back a transaction to end a deadlock.
    Deadlock,
    /// The reply that is being sent ends a statement's wait.
    LockTimedOut { timeout: Millis },
    /// The reply that is being sent is to a commit that changed something.
    Committed,
    /// The commits that are being sent to the replica were made this long ago.
    Replicated { lag: Millis },
}
