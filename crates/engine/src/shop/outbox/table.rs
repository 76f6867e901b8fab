//! The message table, its indexes and the relay's cursor.

use crate::choices;
use crate::database::{Blocked, Row, Table, Tx};
use crate::shop::judge::Fact;
use crate::trace::Arg;

choices! {
    pub enum State { Pending = "PENDING", Sent = "SENT", Confirmed = "CONFIRMED", Failed = "FAILED" }
}

/// A row of [`OUTBOX`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Record {
    pub state: State,
    pub retry_count: u32,
    pub next: Next,
}

/// Instants are on a relay's wall clock.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    SendAt(u64),
    DeleteAt(u64),
    Nothing,
}

impl Record {
    pub const NEW: Self = Self { state: State::Pending, retry_count: 0, next: Next::SendAt(0) };

    pub fn of(row: &Row) -> Self {
        let [state, retry_count, next] = row.values;
        let next = match next {
            0 => Next::Nothing,
            1.. => Next::SendAt(next as u64 - 1),
            _ => Next::DeleteAt(!next as u64),
        };
        Self { state: State::ALL[state as usize], retry_count: retry_count as u32, next }
    }

    pub fn values(self) -> [i64; 3] {
        let next = match self.next {
            Next::Nothing => 0,
            Next::SendAt(at) => at as i64 + 1,
            Next::DeleteAt(at) => !(at as i64),
        };
        [self.state as i64, self.retry_count.into(), next]
    }

    pub fn send_at(self) -> Option<u64> {
        if let Next::SendAt(at) = self.next { Some(at) } else { None }
    }

    pub fn is_due(self, now: u64) -> bool {
        self.send_at().is_some_and(|at| at <= now)
    }

    fn index_entry(self, id: u64) -> Option<(&'static Table, u64)> {
        match self.next {
            Next::SendAt(at) => Some((&TO_SEND, at << ID_BITS | id)),
            Next::DeleteAt(at) => Some((&FINISHED, at << ID_BITS | id)),
            Next::Nothing => None,
        }
    }
}

pub(super) static OUTBOX: Table = Table {
    name: "outbox",
    title: "panel.outbox",
    columns: &["id", "order", "status", "retry_count", "next_retry"],
    show: |id, row| {
        let record = Record::of(row);
        let next = record.send_at().filter(|at| *at > 0).map_or(Arg::Name(""), Arg::instant);
        vec![id.into(), row.order().into(), record.state.name().into(), record.retry_count.into(), next]
    },
    on_commit: |change, ctx| {
        if let Some(row) = change.after.filter(|row| Record::of(row).state == State::Failed) {
            Fact::Parked.of(row.order(), ctx);
        }
    },
};

/// One row, which holds the highest id that has been marked.
pub(super) static CURSOR: Table = Table {
    name: "outbox_cursor",
    title: "panel.outbox-cursor",
    columns: &["last_id"],
    show: |_, row| vec![row.values[0].into()],
    on_commit: |_, _| {},
};

/// These two are keyed by time and then id, so that no scan reads the whole table.
pub(super) static TO_SEND: Table = Table::index("outbox");
pub(super) static FINISHED: Table = Table::index("outbox");
/// From an order to the id of its row.
pub(super) static BY_ORDER: Table = Table::index("outbox");

/// Each order takes one id, and there are at most 10,000.
const ID_BITS: u32 = 16;

/// The time and the id in a key of [`TO_SEND`] or [`FINISHED`].
pub(super) fn split(key: u64) -> (u64, u64) {
    (key >> ID_BITS, key % (1 << ID_BITS))
}

pub(super) fn last_id(cursor: Option<Row>) -> u64 {
    cursor.map_or(0, |row| row.values[0] as u64)
}

/// Writes or deletes a row of [`OUTBOX`], and keeps its indexes in step.
pub(super) fn store(tx: &mut Tx, id: u64, row: Option<Row>) -> Result<(), Blocked> {
    let entry = |row: Option<Row>| Record::of(&row?).index_entry(id);
    if let Some((index, key)) = entry(tx.lock(&OUTBOX, id)?) {
        tx.write(index, key, None)?;
    }
    if let Some((index, key)) = entry(row) {
        tx.write(index, key, Some(Row::default()))?;
    }
    tx.write(&OUTBOX, id, row)
}
