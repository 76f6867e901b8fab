//! Tables and their rows.

use std::hash::{Hash, Hasher};

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::collections::Map;
use halfwheel_sim::kernel::{Ctx, Unkeyed};
use halfwheel_sim::time::Millis;
use halfwheel_sim::trace::Arg;
use halfwheel_sim::view;
use halfwheel_sim::view::{Body, MAX_SHOWN, Panel, Tone};

use super::transaction::TxId;

pub struct Table {
    pub name: &'static str,
    /// The text key of its panel's title.
    pub title: &'static str,
    pub columns: &'static [&'static str],
    /// A row's values as a person sees them, one for each column.
    pub show: fn(id: u64, row: &Row) -> Vec<Arg>,
    /// Lets the world outside the database see a commit: the judge, or a feed.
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
    /// Their meaning is the table's.
    pub values: [i64; 3],
}

impl Row {
    pub fn of(entity: EntityId, first_value: i64) -> Self {
        Self { entity: Some(entity), values: [first_value, 0, 0] }
    }

    pub fn entity(&self) -> EntityId {
        self.entity.expect("the row belongs to an order")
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
    /// In true time. Only a run that settles is judged by this, and the search remembers no such
    /// run.
    pub written_at: Unkeyed<Millis>,
}

#[derive(Clone, Hash)]
pub(super) struct Contents {
    pub table: &'static Table,
    pub committed: Map<u64, Row>,
    pub locks: Map<u64, Lock>,
    /// Ids are handed out at insert and never taken back.
    pub last_id: u64,
    pub ordering: Unkeyed<Option<PartialIndex>>,
    /// Values and ids. It follows from `committed`.
    pub ordered: Unkeyed<Map<(i64, u64), ()>>,
}

impl Contents {
    pub fn new(table: &'static Table, ordering: Option<PartialIndex>) -> Self {
        let ordering = Unkeyed(ordering.filter(|ordering| std::ptr::eq(ordering.table, table)));
        Self {
            table,
            committed: Map::default(),
            locks: Map::default(),
            last_id: 0,
            ordering,
            ordered: Unkeyed::default(),
        }
    }

    /// `None` deletes.
    pub fn commit(&mut self, id: u64, after: Option<Row>) -> RowChange {
        let before = match after {
            Some(row) => self.committed.insert(id, row),
            None => self.committed.remove(&id),
        };
        if let Some(PartialIndex { value, .. }) = *self.ordering {
            before.as_ref().and_then(value).map(|value| self.ordered.remove(&(value, id)));
            after.as_ref().and_then(value).map(|value| self.ordered.insert((value, id), ()));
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
