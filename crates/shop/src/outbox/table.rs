//! The message table, its indexes and the relay's cursor.

use halfwheel_sim::choices;
use halfwheel_sim::trace::Arg;
use halfwheel_systems::database::{Blocked, Row, Table, Tx};

use crate::model::facts::Fact;

choices! {
    pub enum OutboxStatus {
        Pending = "PENDING",
        Sent = "SENT",
        Confirmed = "CONFIRMED",
        Failed = "FAILED",
    }
}

/// A row of [`OUTBOX`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct OutboxRow {
    pub state: OutboxStatus,
    pub retry_count: u32,
    pub next: NextAction,
}

/// What a relay is to do next with a row. Instants are on a relay's wall clock.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NextAction {
    SendAt(u64),
    DeleteAt(u64),
    Nothing,
}

impl OutboxRow {
    pub const NEW: Self =
        Self { state: OutboxStatus::Pending, retry_count: 0, next: NextAction::SendAt(0) };

    pub fn of(row: &Row) -> Self {
        let [state, retry_count, next] = row.values;
        let next = match next {
            0 => NextAction::Nothing,
            1.. => NextAction::SendAt(next as u64 - 1),
            _ => NextAction::DeleteAt(!next as u64),
        };
        Self { state: OutboxStatus::ALL[state as usize], retry_count: retry_count as u32, next }
    }

    pub fn values(self) -> [i64; 3] {
        let next = match self.next {
            NextAction::Nothing => 0,
            NextAction::SendAt(at) => at as i64 + 1,
            NextAction::DeleteAt(at) => !(at as i64),
        };
        [self.state as i64, self.retry_count.into(), next]
    }

    pub fn send_at(self) -> Option<u64> {
        if let NextAction::SendAt(at) = self.next { Some(at) } else { None }
    }

    pub fn is_due(self, now: u64) -> bool {
        self.send_at().is_some_and(|at| at <= now)
    }

    fn index_entry(self, id: u64) -> Option<(&'static Table, u64)> {
        match self.next {
            NextAction::SendAt(at) => Some((&TO_SEND, at << ID_BITS | id)),
            NextAction::DeleteAt(at) => Some((&FINISHED, at << ID_BITS | id)),
            NextAction::Nothing => None,
        }
    }
}

pub(super) static OUTBOX: Table = Table {
    name: "outbox",
    title: "panel.outbox",
    columns: &["id", "order", "status", "retry_count", "next_retry"],
    show: |id, row| {
        let record = OutboxRow::of(row);
        let next = record.send_at().filter(|at| *at > 0).map_or(Arg::Name(""), Arg::instant);
        vec![
            id.into(),
            row.entity().into(),
            record.state.name().into(),
            record.retry_count.into(),
            next,
        ]
    },
    on_commit: |change, ctx| {
        if let Some(row) =
            change.after.filter(|row| OutboxRow::of(row).state == OutboxStatus::Failed)
        {
            Fact::OutboxFailed.of(row.entity(), ctx);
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

/// This index and [`FINISHED`] are keyed by time and then id, so that no scan reads the whole
/// table.
pub(super) static TO_SEND: Table = Table::index("outbox");
pub(super) static FINISHED: Table = Table::index("outbox");
/// The index from an order to the id of its row.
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
    let entry = |row: Option<Row>| OutboxRow::of(&row?).index_entry(id);
    if let Some((index, key)) = entry(tx.lock(&OUTBOX, id)?) {
        tx.write(index, key, None)?;
    }
    if let Some((index, key)) = entry(row) {
        tx.write(index, key, Some(Row::default()))?;
    }
    tx.write(&OUTBOX, id, row)
}
