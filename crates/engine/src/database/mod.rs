//! A relational database at READ COMMITTED: open transactions, invisible uncommitted rows, row locks
//! and waits on a unique key. It knows no table; the application brings tables and statements.

mod client;
mod server;
mod table;
mod transaction;

pub use client::{End, commit, execute, execute_and_commit, query, submit};
pub use server::{COMMIT_REPLY, Database};
pub use table::{Change, Ordering, Row, Table};
pub use transaction::{Answer, Blocked, Delete, Insert, Read, ReadAll, Sql, Tx};
