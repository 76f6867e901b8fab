//! A relational database at READ COMMITTED: open transactions, invisible uncommitted rows, row
//! locks and waits on a unique key. It knows no table; the application brings tables and
//! statements.

mod client;
mod server;
mod table;
mod transaction;

pub use client::{TransactionEnd, commit, execute, execute_and_commit, query, submit};
pub use server::{Database, Event};
pub use table::{PartialIndex, Row, RowChange, Table};
pub use transaction::{Blocked, Delete, Insert, QueryResult, Read, ReadAll, Sql, Tx};
