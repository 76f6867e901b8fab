//! A relational database: PostgreSQL at READ COMMITTED, or MySQL's InnoDB at REPEATABLE READ. It
//! knows no table; the application brings tables and statements.

mod change_log;
mod client;
mod config;
mod event;
mod locks;
mod server;
mod statements;
mod table;
mod transaction;
mod waits;

pub use client::{TransactionEnd, commit, execute, execute_and_commit, query, submit};
pub use config::{DEFAULT_LOCK_WAIT_TIMEOUT, DatabaseConfig, Product, ReplicaConfig};
pub use event::Event;
pub use locks::Blocked;
pub use server::Database;
pub use statements::{Delete, Insert, Read, ReadAll, ReadForUpdate};
pub use table::{PartialIndex, Row, RowChange, Table};
pub use transaction::{QueryResult, Sql, Tx};
pub use waits::{DEADLOCK, LOCK_TIMEOUT};
