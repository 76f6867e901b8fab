//! Calls to a database from a step of a routine. Each replies with an [`Answer`].

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Answer, Blocked, Sql, Tx};
use crate::cast::{NodeId, OrderId};
use crate::kernel::{KeyWriter, Message, Scope};
use crate::trace::Telling;

/// What becomes of the transaction once the statement has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    StayOpen,
    Commit,
    /// Rolls back instead if the statement changed no row.
    CommitIfChanged,
    /// `PREPARE TRANSACTION`, under the order's name. It keeps its locks through any crash.
    Prepare(OrderId),
    /// `COMMIT PREPARED` or `ROLLBACK PREPARED`. The answer counts 0 if there is no such transaction.
    FinishPrepared {
        order: OrderId,
        commit: bool,
    },
}

#[derive(Clone)]
pub(super) struct Request {
    pub sql: Arc<dyn Sql>,
    pub end: End,
}

impl Hash for Request {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut key = KeyWriter::default();
        (*self.sql).add_to_key(&mut key);
        (key.take_key(), self.end).hash(hasher);
    }
}

impl Request {
    fn to(self, database: NodeId) -> Message {
        Message::new(self.sql.name(), database, self).over_connection()
    }
}

/// A bare name is a statement that does nothing, for a call that only ends a transaction.
impl Sql for &'static str {
    fn name(&self) -> &'static str {
        self
    }

    fn run(&self, _: &mut Tx) -> Result<Answer, Blocked> {
        Ok(Answer::default())
    }
}

pub fn submit<'s>(scope: &'s mut Scope, database: NodeId, sql: Arc<dyn Sql>, end: End) -> Telling<'s> {
    let request = Request { sql, end }.to(database);
    if end != End::StayOpen {
        return scope.last_call(request);
    }
    scope.hold_session(database);
    scope.call(request, None)
}

/// Runs a statement in the routine's transaction, which it opens if need be. To roll back, [`Scope::hang_up`].
pub fn execute<'s>(scope: &'s mut Scope, database: NodeId, sql: impl Sql) -> Telling<'s> {
    submit(scope, database, Arc::new(sql), End::StayOpen)
}

/// Runs a statement and commits, along with anything that the routine has open there.
pub fn execute_and_commit<'s>(scope: &'s mut Scope, database: NodeId, sql: impl Sql) -> Telling<'s> {
    submit(scope, database, Arc::new(sql), End::Commit)
}

pub fn commit<'s>(scope: &'s mut Scope, database: NodeId) -> Telling<'s> {
    execute_and_commit(scope, database, "db-commit")
}

/// Runs a statement that writes nothing, leaving any open transaction as it is.
pub fn query<'s>(scope: &'s mut Scope, database: NodeId, sql: impl Sql) -> Telling<'s> {
    scope.call(Request { sql: Arc::new(sql), end: End::StayOpen }.to(database).read_only(), None)
}
