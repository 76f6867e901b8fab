//! Which product a database is, and who follows its log.

use halfwheel_sim::cast::Role;
use halfwheel_sim::time::{Millis, SECOND};

use super::PartialIndex;

/// `innodb_lock_wait_timeout`
pub const DEFAULT_LOCK_WAIT_TIMEOUT: Millis = 50 * SECOND;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Product {
    /// Each statement sees the latest commits, only rows are locked, and a wait has no limit.
    #[default]
    PostgreSql,
    /// A transaction's plain reads see one snapshot, and a key that is absent locks its gap.
    MySql { lock_wait_timeout: Millis },
}

#[derive(Clone, Copy, Default)]
pub struct DatabaseConfig {
    pub product: Product,
    pub partial_index: Option<PartialIndex>,
    /// Whether the application reads the log of commits. A replica needs that log in any case.
    pub keeps_log: bool,
    pub replica: Option<ReplicaConfig>,
}

#[derive(Clone, Copy)]
pub struct ReplicaConfig {
    /// The replica is this role's only node.
    pub role: Role,
    /// How long after each commit it is sent to the replica.
    pub lag: Millis,
}

impl DatabaseConfig {
    pub(super) fn is_mysql(&self) -> bool {
        self.product != Product::PostgreSql
    }
}
