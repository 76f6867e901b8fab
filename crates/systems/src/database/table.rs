//! Tables and their rows.

use std::hash::{Hash, Hasher};

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view;
use halfwheel_sim::view::{Body, MAX_SHOWN, Panel, Tone};

use super::locks::TxId;

/// A table's definition, which the application declares as a `static`.
pub struct Table {
    pub name: &'static str,
    /// The text key of the title of the table's panel.
    pub title: &'static str,
    pub columns: &'static [&'static str],
    /// A row's values as a person sees them, one for each column.
    pub show: fn(id: u64, row: &Row) -> Vec<Arg>,
    /// Called for each row that a commit changes, so that a checker or a change feed can see it.
    pub on_commit: fn(&RowChange, &mut Ctx),
}

impl Table {
    /// An index of the table with this name. Statements keep it up themselves, and it has no panel.
    pub const fn index(name: &'static str) -> Self {
        Self { name, title: "", columns: &[], show: |_, _| Vec::new(), on_commit: |_, _| {} }
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub entity: Option<EntityId>,
    /// The row's columns, whose meaning is up to the table.
    pub values: [i64; 3],
}

impl Row {
    pub fn of(entity: EntityId, first_value: i64) -> Self {
        Self { entity: Some(entity), values: [first_value, 0, 0] }
    }

    pub fn entity(&self) -> EntityId {
        self.entity.expect("the row belongs to an entity")
    }
}

/// A partial index, which the database keeps up: the committed rows of a table for which `value`
/// gives one.
#[derive(Clone, Copy)]
pub struct PartialIndex {
    pub table: &'static Table,
    pub value: fn(&Row) -> Option<i64>,
}

/// A committed write.
pub struct RowChange {
    pub id: u64,
    pub before: Option<Row>,
    pub after: Option<Row>,
}

/// A row lock, with what its holder will commit.
#[derive(Clone, Hash)]
pub(super) struct Lock {
    pub holder: TxId,
    pub row: Option<Row>,
    /// The true time of the last write. It is left out of the search key: it is checked only in a
    /// run that settles, and the search remembers no such run.
    pub written_at: Unkeyed<Millis>,
}

/// A table's committed rows and its locks.
#[derive(Clone, Hash)]
pub(super) struct TableData {
    pub table: &'static Table,
    pub committed: Map<u64, Row>,
    pub locks: Map<u64, Lock>,
    /// The last auto-increment id. Ids are handed out at insert and never taken back.
    pub last_id: u64,
    pub partial_index: Unkeyed<Option<PartialIndex>>,
    /// The value and the id of each row in the partial index. They follow from `committed`.
    pub index_entries: Unkeyed<Map<(i64, u64), ()>>,
}

impl TableData {
    pub fn new(table: &'static Table, partial_index: Option<PartialIndex>) -> Self {
        let partial_index = Unkeyed(partial_index.filter(|index| std::ptr::eq(index.table, table)));
        Self {
            table,
            committed: Map::default(),
            locks: Map::default(),
            last_id: 0,
            partial_index,
            index_entries: Unkeyed::default(),
        }
    }

    /// Whether the holder of a row's lock has written something else than is committed.
    pub fn is_changed(&self, id: u64) -> bool {
        self.locks.get(&id).is_some_and(|lock| lock.row.as_ref() != self.committed.get(&id))
    }

    /// Commits a row's new contents, or with `None` its deletion.
    pub fn commit(&mut self, id: u64, after: Option<Row>) -> RowChange {
        let before = match after {
            Some(row) => self.committed.insert(id, row),
            None => self.committed.remove(&id),
        };
        if let Some(PartialIndex { value, .. }) = *self.partial_index {
            if let Some(old) = before.as_ref().and_then(value) {
                self.index_entries.remove(&(old, id));
            }
            if let Some(new) = after.as_ref().and_then(value) {
                self.index_entries.insert((new, id), ());
            }
        }
        RowChange { id, before, after }
    }

    /// The newest committed rows, and after them what open transactions would change.
    pub fn panel(&self) -> Panel {
        let row = |id: u64, row: &Row, tone| view::TableRow {
            entity: row.entity,
            values: (self.table.show)(id, row),
            tone,
            action: None,
        };
        let older = view::left_out(self.committed.len());
        let mut rows: Vec<_> = self
            .committed
            .iter()
            .skip(older)
            .map(|(id, kept)| row(*id, kept, Tone::Solid))
            .collect();
        for (id, lock) in self.locks.iter().take(MAX_SHOWN) {
            rows.extend(lock.row.map(|written| row(*id, &written, Tone::Tentative)));
        }
        let total = older + rows.len() + self.locks.len().saturating_sub(MAX_SHOWN);
        Panel::stored(
            self.table.title,
            self.table.name,
            Body::Table { columns: self.table.columns, rows, total },
        )
    }
}
