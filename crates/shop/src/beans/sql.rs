//! How a mapper's statement reaches its database: in the thread's transaction, or by itself.

use std::sync::Arc;

use halfwheel_sim::cast::NodeId;
use halfwheel_sim::kernel::Exception;
use halfwheel_sim::trace::Arg;
use halfwheel_spring::built_in::Flag;
use halfwheel_systems::database::{self, DEADLOCK, LOCK_TIMEOUT, QueryResult, Sql, TransactionEnd};

use crate::java::tables::own_database;
use crate::java::{Call, Start, Transaction, TransactionFailure};
use crate::model::local::{BUG, DECLINED};
use crate::role;
use crate::settings::database::{is_mysql, reader};
use crate::stock::SOLD_OUT;

const ABORTED: Exception = Exception("exception.aborted");

/// The transaction that a statement on this database would be part of.
pub(super) fn transaction<'c>(call: &'c mut Call, database: NodeId) -> Option<&'c mut Transaction> {
    let is_own = database == own_database(call.scope.me.role);
    call.state.transaction.as_mut().filter(|transaction| is_own && !transaction.is_committed)
}

/// Begins a statement, unless the transaction that it would be part of has failed.
pub(super) fn start(call: &mut Call, database: NodeId, aliases: &'static [&'static str]) -> Start {
    call.state.is_statement_open = false;
    if call.scope.cast().position(database).is_none() {
        return Start::needs("stock-db");
    }
    match transaction(call, database).and_then(|transaction| transaction.failure) {
        Some(TransactionFailure::Disconnected) => {
            Start::Reply(call.throw("DataAccessResourceFailureException", Exception::DISCONNECTED))
        }
        Some(TransactionFailure::Aborted) => {
            call.tell_here("java.aborted").toward(database);
            Start::Reply(call.throw("UncategorizedSQLException", ABORTED))
        }
        None => call.leaves_as(aliases),
    }
}

/// Where a plain read of this database goes.
pub(super) fn source(call: &mut Call, database: NodeId) -> NodeId {
    let may_lag = call.state.reads_replica && database.role == role::ORDERS_DB;
    if may_lag && transaction(call, database).is_none() {
        reader(call.scope.scenario())
    } else {
        database
    }
}

pub(super) fn read(call: &mut Call, database: NodeId, sql: impl Sql) {
    call.state.is_statement_open = transaction(call, database).is_some();
    if call.state.is_statement_open {
        database::execute(call.scope, database, sql);
    } else {
        let source = source(call, database);
        database::query(call.scope, source, sql);
    }
}

pub(super) fn write(call: &mut Call, database: NodeId, sql: impl Sql) {
    let is_last = call.mark().flag == Some(Flag::Commits);
    submit(call, database, Arc::new(sql), TransactionEnd::Commit, is_last);
}

/// `end` is for a statement that has no transaction, or is the last of its own.
pub(super) fn submit(
    call: &mut Call,
    database: NodeId,
    sql: Arc<dyn Sql>,
    end: TransactionEnd,
    is_last: bool,
) {
    let stays_open = transaction(call, database).is_some_and(|transaction| {
        transaction.is_committed = is_last;
        !is_last
    });
    call.state.is_statement_open = stays_open;
    database::submit(
        call.scope,
        database,
        sql,
        if stays_open { TransactionEnd::StayOpen } else { end },
    );
}

/// The transaction that the statement under way has left open.
pub(super) fn open<'c>(call: &'c mut Call) -> Option<&'c mut Transaction> {
    call.state.transaction.as_mut().filter(|_| call.state.is_statement_open)
}

pub(super) fn result(call: &mut Call) -> QueryResult {
    let result: QueryResult = call.scope.reply();
    if let Some(transaction) = open(call) {
        transaction.has_writes |= result.count > 0;
    }
    result
}

/// Takes note that the database has answered a statement with an error.
pub(super) fn met_error(call: &mut Call) {
    let aborts = !is_mysql(call.scope.scenario());
    if let Some(transaction) = open(call).filter(|_| aborts) {
        transaction.failure = Some(TransactionFailure::Aborted);
    }
}

pub(super) fn failed(call: &mut Call, exception: Exception) -> &'static str {
    match exception {
        DEADLOCK => {
            met_error(call);
            // MySQL has rolled everything back, and the connection goes on in a new transaction.
            if let Some(transaction) = open(call) {
                *transaction =
                    Transaction { failure: transaction.failure, ..Transaction::default() };
            }
            "DeadlockLoserDataAccessException"
        }
        LOCK_TIMEOUT => {
            met_error(call);
            "CannotAcquireLockException"
        }
        SOLD_OUT => "SoldOutException",
        DECLINED => "OrderDeclinedException",
        BUG => "RuntimeException",
        _ => {
            if let Some(transaction) = open(call).filter(|_| exception == Exception::DISCONNECTED) {
                transaction.failure = Some(TransactionFailure::Disconnected);
            }
            tell_failure(call, exception);
            "DataAccessResourceFailureException"
        }
    }
}

/// An injected exception is told as a fault already.
pub(super) fn tell_failure(call: &mut Call, exception: Exception) {
    if !call.is_built_in() && exception != Exception::FAULT {
        call.tell_here("java.call-failed").with("why", Arg::Word(exception.0));
    }
}
