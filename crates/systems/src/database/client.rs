//! Calls to a database from a step of a routine. The reply to each is a [`QueryResult`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use halfwheel_sim::cast::{EntityId, NodeId};
use halfwheel_sim::kernel::{Envelope, Scope};
use halfwheel_sim::key::KeyWriter;
use halfwheel_sim::trace::EventBuilder;

use super::{Blocked, QueryResult, Sql, Tx};

/// What becomes of the transaction once the statement has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TransactionEnd {
    StayOpen,
    Commit,
    /// Commits if the statement changed a row, and otherwise rolls back.
    CommitIfChanged,
    /// `PREPARE TRANSACTION`, named after this entity. The transaction keeps its locks through any
    /// crash that spares the disk.
    Prepare(EntityId),
    /// `COMMIT PREPARED` or `ROLLBACK PREPARED`. The result's `count` is 0 if there is no such
    /// transaction.
    FinishPrepared {
        entity: EntityId,
        commit: bool,
    },
}

#[derive(Clone)]
pub(super) struct SqlRequest {
    pub sql: Arc<dyn Sql>,
    pub end: TransactionEnd,
    /// Whether the statement opens a transaction if the routine has none.
    pub opens: bool,
}

impl Hash for SqlRequest {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut key = KeyWriter::default();
        (*self.sql).add_to_key(&mut key);
        (key.take_key(), self.end, self.opens).hash(hasher);
    }
}

impl SqlRequest {
    fn into_envelope(self, database: NodeId) -> Envelope {
        Envelope::new(self.sql.name(), database, self).over_connection()
    }
}

/// A bare name is a statement that does nothing, for a call that only ends a transaction.
impl Sql for &'static str {
    fn name(&self) -> &'static str {
        self
    }

    fn run(&self, _: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult::default())
    }
}

/// Runs a statement in the routine's transaction, and then does with that transaction as `end`
/// says.
pub fn submit<'s>(
    scope: &'s mut Scope,
    database: NodeId,
    sql: Arc<dyn Sql>,
    end: TransactionEnd,
) -> EventBuilder<'s> {
    let request =
        SqlRequest { sql, end, opens: end == TransactionEnd::StayOpen }.into_envelope(database);
    if end != TransactionEnd::StayOpen {
        return scope.last_call(request);
    }
    scope.hold_session(database);
    scope.call(request, None)
}

/// Runs a statement in the routine's transaction, which it opens if need be. To roll back,
/// [`Scope::hang_up`].
pub fn execute<'s>(scope: &'s mut Scope, database: NodeId, sql: impl Sql) -> EventBuilder<'s> {
    submit(scope, database, Arc::new(sql), TransactionEnd::StayOpen)
}

/// Runs a statement and commits, along with anything that the routine has open there.
pub fn execute_and_commit<'s>(
    scope: &'s mut Scope,
    database: NodeId,
    sql: impl Sql,
) -> EventBuilder<'s> {
    submit(scope, database, Arc::new(sql), TransactionEnd::Commit)
}

pub fn commit<'s>(scope: &'s mut Scope, database: NodeId) -> EventBuilder<'s> {
    execute_and_commit(scope, database, "db-commit")
}

/// Runs a statement that writes nothing, leaving any open transaction as it is.
pub fn query<'s>(scope: &'s mut Scope, database: NodeId, sql: impl Sql) -> EventBuilder<'s> {
    let request = SqlRequest { sql: Arc::new(sql), end: TransactionEnd::StayOpen, opens: false };
    scope.call(request.into_envelope(database).read_only(), None)
}
