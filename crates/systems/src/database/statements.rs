//! The statements that need no more than a table and a key.

use super::{Blocked, QueryResult, Row, Sql, Table, Tx};

/// `SELECT … WHERE id = ?`
#[derive(Hash)]
pub struct Read(pub &'static Table, pub u64);

impl Sql for Read {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult::found(self.1, tx.select(self.0, self.1)))
    }
}

/// `SELECT … WHERE id = ? FOR UPDATE`
#[derive(Hash)]
pub struct ReadForUpdate(pub &'static Table, pub u64);

impl Sql for ReadForUpdate {
    fn name(&self) -> &'static str {
        "select-for-update"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult::found(self.1, tx.select_for_update(self.0, self.1)?))
    }
}

/// `SELECT` with no condition.
#[derive(Hash)]
pub struct ReadAll(pub &'static Table);

impl Sql for ReadAll {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult { count: 0, rows: tx.select_range(self.0, 0..u64::MAX) })
    }
}

/// `INSERT` under a unique key. On a duplicate it changes nothing, and answers with the row that is
/// there.
#[derive(Hash)]
pub struct Insert(pub &'static Table, pub u64, pub Row);

impl Sql for Insert {
    fn name(&self) -> &'static str {
        "insert"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let existing = tx.insert(self.0, self.1, self.2)?;
        Ok(QueryResult { count: existing.is_none().into(), ..QueryResult::found(self.1, existing) })
    }
}

/// `DELETE … WHERE id = ?`. It answers with the row that it deleted.
#[derive(Hash)]
pub struct Delete(pub &'static Table, pub u64);

impl Sql for Delete {
    fn name(&self) -> &'static str {
        "delete"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let row = tx.select_for_update(self.0, self.1)?;
        if row.is_some() {
            tx.write(self.0, self.1, None)?;
        }
        Ok(QueryResult { count: row.is_some().into(), ..QueryResult::found(self.1, row) })
    }
}
