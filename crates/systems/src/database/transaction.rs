//! What a statement can do inside a transaction.

use std::ops::Range;

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{State, Unkeyed};
use halfwheel_sim::time::Millis;

use super::change_log::ChangeLog;
use super::locks::{LockRequest, Locks, Mode, RowKey, TxId};
use super::table::{Lock, TableData};
use super::{Blocked, Row, Table};

/// What a transaction's plain reads see in place of the rows that others have committed since its
/// first.
pub(super) type Snapshot = Map<RowKey, Option<Row>>;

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
    pub(super) locks: &'a mut Locks,
    pub(super) snapshots: &'a mut Map<TxId, Snapshot>,
    pub(super) log: &'a ChangeLog,
    pub(super) is_mysql: bool,
    /// Whether the transaction goes on after this statement.
    pub(super) stays_open: bool,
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

    /// A plain `SELECT`, which never waits. On MySQL it sees the transaction's snapshot.
    pub fn select(&mut self, table: &Table, id: u64) -> Option<Row> {
        self.take_snapshot();
        let position = self.position(table);
        let latest = self.read(table, id);
        let is_own_write = latest.as_ref() != self.tables[position].committed.get(&id);
        let older = self.snapshots.get(&self.id).and_then(|snapshot| snapshot.get(&(position, id)));
        older.filter(|_| !is_own_write).map_or(latest, |older| *older)
    }

    /// A plain `SELECT` of the committed rows in a range of ids.
    pub fn select_range(&mut self, table: &Table, ids: Range<u64>) -> Vec<(u64, Row)> {
        self.take_snapshot();
        let position = self.position(table);
        let mut rows: Vec<_> =
            self.scan(table, ids.start).take_while(|(id, _)| *id < ids.end).collect();
        let changed = self.snapshots.get(&self.id).into_iter().flat_map(Map::iter);
        for &((_, id), older) in
            changed.filter(|((table, id), _)| *table == position && ids.contains(id))
        {
            rows.retain(|(latest, _)| *latest != id);
            if let Some(older) = older {
                rows.insert(rows.partition_point(|(before, _)| *before < id), (id, older));
            }
        }
        rows
    }

    /// A plain `SELECT` of a whole table, which sees the transaction's own writes too.
    pub fn select_all(&mut self, table: &Table) -> Vec<(u64, Row)> {
        let mut rows = self.select_range(table, 0..u64::MAX);
        let data = &self.tables[self.position(table)];
        for (id, lock) in
            data.locks.iter().filter(|(id, lock)| lock.holder == self.id && data.is_changed(*id))
        {
            rows.retain(|(other, _)| other != id);
            if let Some(row) = lock.row {
                rows.insert(rows.partition_point(|(before, _)| before < id), (*id, row));
            }
        }
        rows
    }

    /// InnoDB takes the snapshot at the first plain read, not at `BEGIN`.
    fn take_snapshot(&mut self) {
        if self.is_mysql && self.stays_open {
            self.snapshots.get_or_default(self.id);
        }
    }

    /// `SELECT … FOR UPDATE`, and the way that `UPDATE` and `DELETE` find their row. PostgreSQL does
    /// not see an insert that is still open. InnoDB waits for one, and locks the gap of an absent key.
    pub fn select_for_update(&mut self, table: &Table, id: u64) -> Result<Option<Row>, Blocked> {
        let position = self.position(table);
        if self.read(table, id).is_some() || (self.is_mysql && self.is_locked_by_another(table, id))
        {
            return self.lock(table, id);
        }
        if self.is_mysql {
            self.locks.lock_gap(self.tables, self.id, (position, id));
        }
        Ok(None)
    }

    /// The latest committed row or the transaction's own write, as a statement that writes sees it.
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
        let data = &self.tables[position];
        let is_new = !data.committed.contains(&id) && !data.locks.contains(&id);
        self.require((position, id), if is_new { Mode::Insert } else { Mode::Exclusive })?;
        let lock = Lock { holder: self.id, row, written_at: Unkeyed(self.true_time) };
        let previous = self.tables[position].locks.insert(id, lock);
        if previous.is_none() {
            self.locks.rows.get_or_default(self.id).push((position, id));
        }
        Ok(())
    }

    fn require(&self, key: RowKey, mode: Mode) -> Result<(), Blocked> {
        let request = LockRequest { key, mode };
        if self.locks.blockers(self.tables, self.id, request).is_empty() {
            Ok(())
        } else {
            Err(Blocked(request))
        }
    }

    /// Waits for any open write of the same id. Returns the row that was in the way, if one was. InnoDB
    /// keeps a shared lock on that row.
    pub fn insert(&mut self, table: &Table, id: u64, row: Row) -> Result<Option<Row>, Blocked> {
        let key = (self.position(table), id);
        let existing = self.read(table, id);
        let is_being_written =
            self.tables[key.0].locks.get(&id).is_some_and(|lock| lock.row != existing);
        if self.is_mysql || is_being_written {
            self.require(key, Mode::Shared)?;
        }
        if existing.is_none() {
            self.write(table, id, Some(row))?;
        } else if self.is_mysql {
            self.locks.share(self.id, key);
        }
        Ok(existing)
    }

    /// `UPDATE … WHERE`: a row that is locked is waited for and then tested again. `change` returns
    /// `None` for a row that does not match. InnoDB locks that row too, and PostgreSQL passes it by.
    pub fn update(
        &mut self,
        table: &Table,
        id: u64,
        change: &dyn Fn(Row) -> Option<Row>,
    ) -> Result<bool, Blocked> {
        let row =
            if self.is_mysql { self.select_for_update(table, id)? } else { self.read(table, id) };
        let Some(changed) = row.and_then(change) else { return Ok(false) };
        self.write(table, id, Some(changed))?;
        Ok(true)
    }

    /// The rows inserted into a table by the commits from `position` on, in commit order. Each comes
    /// with the position after its commit.
    pub fn logged_inserts(&self, table: &Table, position: u32) -> impl Iterator<Item = (u64, Row)> {
        self.log.inserts(self.position(table), position)
    }

    /// `XA RECOVER`: the entities whose transactions are prepared.
    pub fn prepared(&self) -> Vec<EntityId> {
        self.locks.rows.iter().filter_map(|(id, _)| id.prepared()).collect()
    }

    /// The next value of the table's auto-increment id, from 1.
    pub fn next_id(&mut self, table: &Table) -> u64 {
        let data = &mut self.tables[self.position(table)];
        data.last_id += 1;
        data.last_id
    }
}
