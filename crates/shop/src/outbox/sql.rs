//! The statements that the order service and the relay run on the message table.

use halfwheel_sim::cast::EntityId;
use halfwheel_sim::kernel::Ctx;
use halfwheel_sim::time::Millis;
use halfwheel_systems::database::{Blocked, QueryResult, Row, Sql, Table, Tx};

use super::table;
use super::table::{
    BY_ORDER, CURSOR, FINISHED, NextAction, OUTBOX, OutboxRow, OutboxStatus, TO_SEND,
};
use crate::settings::outbox::{
    BACKOFF, BATCH, CONFIRM_WITHIN, KEEP, LEASE, MAX_RETRIES, selects_by_status, wants_receipts,
};

/// The back-off doubles this many times, and then stays.
const MAX_DOUBLINGS: u32 = 6;

/// The id is handed out now, although the row stays invisible until the commit.
#[derive(Hash)]
pub(super) struct Append(pub EntityId);

impl Sql for Append {
    fn name(&self) -> &'static str {
        "insert"
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let id = tx.next_id(&OUTBOX);
        tx.write(&BY_ORDER, self.0.key(), Some(Row::of(self.0, id as i64)))?;
        table::store(tx, id, Some(Row { entity: Some(self.0), values: OutboxRow::NEW.values() }))?;
        Ok(QueryResult::changed(true))
    }
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum RelayOperation {
    /// Reads the next batch.
    Scan,
    /// Takes a lease on the row with this id, if it is still due.
    Claim(u64),
    MarkSent(u64),
    RecordFailure(u64),
    Confirm(EntityId),
    /// Makes failed rows pending again.
    Replay(Option<EntityId>),
    CleanUp,
}

/// One of a relay's statements, with its parameters. Each but `Scan` answers with the rows that it
/// changed.
#[derive(Hash)]
pub(super) struct Statement {
    verb: RelayOperation,
    now: u64,
    by_status: bool,
    batch: usize,
    lease: Millis,
    backoff: Millis,
    max_retries: Option<u32>,
    confirm_within: Option<Millis>,
    keep: Option<Millis>,
}

impl Statement {
    pub fn new(verb: RelayOperation, ctx: &Ctx) -> Self {
        let by_status = selects_by_status(ctx.scenario());
        Self {
            verb,
            now: ctx.wall().max(0) as u64,
            by_status,
            batch: ctx.get(&BATCH) as usize,
            lease: ctx.get(&LEASE),
            backoff: ctx.get(&BACKOFF),
            max_retries: ctx.get(&MAX_RETRIES).filter(|_| by_status),
            confirm_within: wants_receipts(ctx.scenario()).then(|| ctx.get(&CONFIRM_WITHIN)),
            keep: ctx.get(&KEEP),
        }
    }

    fn due_in(&self, index: &Table, tx: &Tx) -> Vec<(u64, Row)> {
        let due = tx
            .scan(index, 0)
            .map(|(key, _)| table::split(key))
            .take_while(|(at, _)| *at <= self.now);
        due.take(self.batch).filter_map(|(_, id)| Some((id, tx.read(&OUTBOX, id)?))).collect()
    }

    fn scan(&self, tx: &Tx) -> Vec<(u64, Row)> {
        if self.by_status {
            return self.due_in(&TO_SEND, tx);
        }
        let beyond = tx.scan(&OUTBOX, table::last_id(tx.read(&CURSOR, 0)) + 1);
        beyond.take_while(|(_, row)| OutboxRow::of(row).is_due(self.now)).take(self.batch).collect()
    }

    /// What a row becomes, or `None` if it does not match.
    fn change(&self, record: OutboxRow) -> Option<OutboxRow> {
        let after = |wait: Millis| NextAction::SendAt(self.now + wait);
        let finished =
            self.keep.map_or(NextAction::Nothing, |keep| NextAction::DeleteAt(self.now + keep));
        let is_open = record.send_at().is_some();
        let retry_count = record.retry_count + 1;
        let retry = |next| match self.max_retries {
            Some(most) if retry_count > most => {
                OutboxRow { state: OutboxStatus::Failed, next: NextAction::Nothing, ..record }
            }
            _ => OutboxRow { retry_count, next, ..record },
        };
        match (self.verb, self.confirm_within) {
            (RelayOperation::Claim(_), _) => {
                record.is_due(self.now).then_some(OutboxRow { next: after(self.lease), ..record })
            }
            (RelayOperation::MarkSent(_), Some(wait)) if record.state == OutboxStatus::Sent => {
                Some(retry(after(wait)))
            }
            (RelayOperation::MarkSent(_), wait) => is_open.then_some(OutboxRow {
                state: OutboxStatus::Sent,
                next: wait.map_or(finished, after),
                ..record
            }),
            (RelayOperation::RecordFailure(_), _) => {
                is_open.then(|| retry(after(self.backoff << record.retry_count.min(MAX_DOUBLINGS))))
            }
            (RelayOperation::Confirm(_), _) => (record.state != OutboxStatus::Confirmed)
                .then_some(OutboxRow { state: OutboxStatus::Confirmed, next: finished, ..record }),
            (RelayOperation::Replay(_), _) => {
                (record.state == OutboxStatus::Failed).then_some(OutboxRow::NEW)
            }
            (RelayOperation::Scan | RelayOperation::CleanUp, _) => None,
        }
    }
}

impl Sql for Statement {
    fn name(&self) -> &'static str {
        match self.verb {
            RelayOperation::Scan => "select",
            RelayOperation::CleanUp => "delete",
            _ => "update",
        }
    }

    fn run(&self, tx: &mut Tx) -> Result<QueryResult, Blocked> {
        let ids = match self.verb {
            RelayOperation::Scan => return Ok(QueryResult { count: 0, rows: self.scan(tx) }),
            RelayOperation::CleanUp => {
                let rows = self.due_in(&FINISHED, tx);
                rows.iter().try_for_each(|(id, _)| table::store(tx, *id, None))?;
                return Ok(QueryResult { count: rows.len() as u32, rows });
            }
            RelayOperation::Claim(id)
            | RelayOperation::MarkSent(id)
            | RelayOperation::RecordFailure(id) => vec![id],
            RelayOperation::Confirm(order) | RelayOperation::Replay(Some(order)) => {
                vec![table::last_id(tx.read(&BY_ORDER, order.key()))]
            }
            RelayOperation::Replay(None) => tx.scan(&OUTBOX, 0).map(|(id, _)| id).collect(),
        };
        if let (RelayOperation::MarkSent(id), false) = (self.verb, self.by_status) {
            let last = table::last_id(tx.lock(&CURSOR, 0)?).max(id);
            tx.write(&CURSOR, 0, Some(Row { entity: None, values: [last as i64, 0, 0] }))?;
        }
        let mut rows = Vec::new();
        for id in ids {
            let changed =
                |row: Row| Some(Row { values: self.change(OutboxRow::of(&row))?.values(), ..row });
            if let Some(row) = tx.read(&OUTBOX, id).and_then(changed) {
                table::store(tx, id, Some(row))?;
                rows.push((id, row));
            }
        }
        Ok(QueryResult { count: rows.len() as u32, rows })
    }
}
