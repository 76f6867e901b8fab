//! What a statement can do inside a transaction.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{ActivationId, State, Unkeyed};
use halfwheel_sim::time::Millis;

use super::table::{Lock, TableData};
use super::{Row, Table};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TxId {
    Session(ActivationId),
    /// A prepared transaction is on disk and belongs to no connection.
    Prepared(EntityId),
}

impl TxId {
    pub fn prepared(self) -> Option<EntityId> {
        if let Self::Prepared(entity) = self { Some(entity) } else { None }
    }
}

/// A table's position in its database, and a row's id.
pub(super) type RowKey = (usize, u64);

/// The statement needs a row that another transaction has locked. It runs again from its start once
/// that one has ended, so it must take its locks before it writes.
pub struct Blocked(pub(super) RowKey);

/// A statement, which the application writes in terms of a [`Tx`].
pub trait Sql: State {
    /// The name of the call, as it is drawn; its label has the text key `message.<name>`.
    fn name(&self) -> &'static str;

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked>;
}

#[derive(Clone, Default, Hash)]
pub struct QueryResult {
    /// How many rows the statement changed.
    pub count: u32,
    pub rows: Vec<(u64, Row)>,
}

impl QueryResult {
    pub fn changed(changed: bool) -> Self {
        Self { count: changed.into(), rows: Vec::new() }
    }

    pub fn found(id: u64, row: Option<Row>) -> Self {
        Self { count: 0, rows: row.map(|row| (id, row)).into_iter().collect() }
    }

    pub fn row(&self) -> Option<Row> {
        self.rows.first().map(|(_, row)| *row)
    }
}

/// The database as one transaction sees it while a statement runs.
pub struct Tx<'a> {
    pub(super) id: TxId,
    pub(super) tables: &'a mut [TableData],
    pub(super) held: &'a mut Vec<RowKey>,
    pub(super) others: &'a Map<TxId, Vec<RowKey>>,
    pub(super) true_time: Millis,
    /// The database's wall clock.
    pub now: i64,
}

pub(super) fn position_of(tables: &[TableData], table: &Table) -> Option<usize> {
    tables.iter().position(|known| std::ptr::eq(known.table, table))
}

impl Tx<'_> {
    fn position(&self, table: &Table) -> usize {
        position_of(self.tables, table).expect("the table was created")
    }

    pub fn has_table(&self, table: &Table) -> bool {
        position_of(self.tables, table).is_some()
    }

    /// A plain read sees committed rows and its own writes, and never waits.
    pub fn read(&self, table: &Table, id: u64) -> Option<Row> {
        let data = &self.tables[self.position(table)];
        match data.locks.get(&id) {
            Some(lock) if lock.holder == self.id => lock.row,
            _ => data.committed.get(&id).copied(),
        }
    }

    /// The committed rows whose ids are not below `first`.
    pub fn scan(&self, table: &Table, first: u64) -> impl Iterator<Item = (u64, Row)> {
        self.tables[self.position(table)].committed.iter_from(&first).copied()
    }

    /// The ids in a table's [`super::PartialIndex`] whose values are at most `max`.
    pub fn ids_up_to(&self, table: &Table, max: i64) -> impl Iterator<Item = u64> {
        let entries = self.tables[self.position(table)].index_entries.iter();
        entries.map_while(move |((value, id), ())| (*value <= max).then_some(*id))
    }

    pub fn is_locked_by_another(&self, table: &Table, id: u64) -> bool {
        self.tables[self.position(table)].locks.get(&id).is_some_and(|lock| lock.holder != self.id)
    }

    /// Locks an id, whether or not a row has it, and returns the row.
    pub fn lock(&mut self, table: &Table, id: u64) -> Result<Option<Row>, Blocked> {
        let row = self.read(table, id);
        self.write(table, id, row)?;
        Ok(row)
    }

    /// Locks and writes a row, or with `None` deletes it.
    pub fn write(&mut self, table: &Table, id: u64, row: Option<Row>) -> Result<(), Blocked> {
        let position = self.position(table);
        if self.is_locked_by_another(table, id) {
            return Err(Blocked((position, id)));
        }
        let lock = Lock { holder: self.id, row, written_at: Unkeyed(self.true_time) };
        let previous = self.tables[position].locks.insert(id, lock);
        if previous.is_none() {
            self.held.push((position, id));
        }
        Ok(())
    }

    /// Waits for any open insert of the same id. Returns the row that was in the way, if one was.
    pub fn insert(&mut self, table: &Table, id: u64, row: Row) -> Result<Option<Row>, Blocked> {
        match self.read(table, id) {
            None => self.write(table, id, Some(row)).map(|()| None),
            existing => Ok(existing),
        }
    }

    /// `UPDATE … WHERE`: a row that is not committed yet is not found, and one that is locked is
    /// waited for and then tested again. `change` returns `None` for a row that does not match.
    pub fn update(
        &mut self,
        table: &Table,
        id: u64,
        change: &dyn Fn(Row) -> Option<Row>,
    ) -> Result<bool, Blocked> {
        let Some(changed) = self.read(table, id).and_then(change) else { return Ok(false) };
        self.write(table, id, Some(changed))?;
        Ok(true)
    }

    /// `XA RECOVER`: the entities whose transactions are prepared.
    pub fn prepared(&self) -> Vec<EntityId> {
        self.others.iter().filter_map(|(id, _)| id.prepared()).collect()
    }

    /// The next value of the table's auto-increment id, from 1.
    pub fn next_id(&mut self, table: &Table) -> u64 {
        let data = &mut self.tables[self.position(table)];
        data.last_id += 1;
        data.last_id
    }
}

/// `SELECT … WHERE id = ?`
#[derive(Hash)]
pub struct Read(pub &'static Table, pub u64);

impl Sql for Read {
    fn name(&self) -> &'static str {
        "select"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        Ok(QueryResult::found(self.1, tx.read(self.0, self.1)))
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
        Ok(QueryResult { count: 0, rows: tx.scan(self.0, 0).collect() })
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
        let row = tx.read(self.0, self.1);
        if row.is_some() {
            tx.write(self.0, self.1, None)?;
        }
        Ok(QueryResult { count: row.is_some().into(), ..QueryResult::found(self.1, row) })
    }
}
