//! What the shop keeps about a thread, beside its stack.

use halfwheel_java::Line;
use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::{ActivationId, Exception, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_systems::Message;
use halfwheel_systems::database::Row;

#[derive(Clone, Default, Hash)]
pub struct ThreadState {
    pub transaction: Option<Transaction>,
    /// Whether the statement under way belongs to `transaction`.
    pub is_statement_open: bool,
    /// Whether plain reads of `orders-db` go to its replica.
    pub reads_replica: bool,
    /// The released name that the thread's first call also goes by.
    pub first_step: Option<&'static [&'static str]>,
    /// What the shop last threw into the thread.
    pub exception: Option<Exception>,
    /// Whether the work before a deduction has been done.
    pub is_prepared: bool,
    /// The row that the last insert ran into.
    pub duplicate: Option<Row>,
    /// The message that the thread is handling, while it sends another.
    pub received: Option<Message>,
    /// Whether the thread has the node's batch of rows.
    pub has_rows: bool,
    pub is_parked: bool,
    pub has_cancelled: bool,
    /// How many random numbers it has drawn.
    pub draws: u32,
    /// The last instant at which it slept, parked or was started, and how often it has done so then.
    pub waits: Unkeyed<(Millis, u32)>,
    /// The routine whose entry in the consume log this thread's work belongs to.
    pub origin: Unkeyed<Option<ActivationId>>,
    /// Whether it has deducted, or left that to another thread.
    pub has_worked: Unkeyed<bool>,
    /// The line of the last return or exception.
    pub left_at: Unkeyed<Line>,
    /// The line of the last commit or rollback. The proxy's own return from there is not the code's.
    pub ended_at: Unkeyed<Line>,
}

/// A Spring transaction on the service's own database.
#[derive(Clone, Copy, Default, Hash)]
pub struct Transaction {
    pub has_writes: bool,
    /// Whether its commit has travelled with its last statement.
    pub is_committed: bool,
    pub failure: Option<TransactionFailure>,
    /// The order that it has inserted.
    pub placed: Option<EntityId>,
    pub has_paid: bool,
    pub has_cancelled: bool,
    pub has_deducted: bool,
    /// Whether the time that the order or the payment takes has passed.
    pub has_waited: bool,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum TransactionFailure {
    Disconnected,
    /// PostgreSQL refuses every statement after an error, and takes the commit for a rollback.
    Aborted,
}
